// Tables in code: an array with one object for each row.
import { checkOptions, demand, describe } from "@svmface/checks";
import type { Rows } from "@svmface/kernel";
import { toNumber } from "../files/text.js";
import type { Label } from "../model.js";
import {
  type Cell,
  encodeTable,
  encodingOf,
  fitEncoding,
  type Table,
  type TableColumns,
  widthOf,
} from "./encoding.js";

/** A field holds a number, a string, a boolean or a date. It is empty if it is absent, null, NaN or "". */
export type Records = readonly object[];

export interface RecordData {
  readonly records: Records;
  /** The field that holds the labels. A one-class SVM needs none. */
  readonly label?: string;
  /** The fields to learn from. By default all others. */
  readonly featureNames?: readonly string[];
  /** Fields that hold words even where these look like numbers, such as postcodes. */
  readonly words?: readonly string[];
}

const isRecord = (row: unknown) =>
  typeof row === "object" && row !== null && !Array.isArray(row) && !ArrayBuffer.isView(row);

export const areRecords = (inputs: unknown): inputs is Records =>
  Array.isArray(inputs) && isRecord(inputs[0]);

function checkRecords(records: Records): void {
  demand(Array.isArray(records), "records", records, "an array of objects");
  const at = records.findIndex((row) => !isRecord(row));
  demand(at < 0, `Row ${at} of records`, records[at], "an object");
}

function demandField(records: Records, name: string): void {
  if (!records.some((record) => name in record))
    throw new RangeError(`No record has the field ${describe(name)}.`);
}

function toTable(records: Records, names: readonly string[]): Table {
  const fail = (row: number, column: number, expected: string): never => {
    const value = describe(Reflect.get(records[row], names[column]));
    throw new RangeError(
      `Row ${row} of records has ${value} in the field ${describe(names[column])}, where ${expected} should be.`,
    );
  };
  const cellAt = (row: number, column: number): Cell => {
    const value = Reflect.get(records[row], names[column]);
    if (value === undefined || value === null || Number.isNaN(value)) return "";
    if (typeof value === "string") return value.trim();
    if (typeof value === "boolean") return String(value);
    if (typeof value === "number" || typeof value === "bigint" || value instanceof Date) return Number(value);
    return fail(row, column, "a number or a word");
  };
  const columns = names.map((_, column) => records.map((_, row) => cellAt(row, column)));
  return { rows: records.length, columns, toNumber, fail };
}

/** The labels as they are, but for `true` and `false`, which become words. */
export function labelsOf<L extends Label>(
  records: Records,
  label: string | number | undefined,
): L[] | undefined {
  if (label === undefined) return undefined;
  checkRecords(records);
  demandField(records, String(label));
  const table = toTable(records, [String(label)]);
  const [labels] = table.columns;
  if (labels.includes("")) table.fail(labels.indexOf(""), 0, "a label");
  return labels as L[];
}

export function readRecords<L extends Label>(
  data: RecordData,
): TableColumns & { vectors: Rows; labels?: L[] } {
  checkOptions(data, ["records", "label", "featureNames", "words"]);
  const { records, label, words = [] } = data;
  checkRecords(records);
  demand(records.length > 0, "The number of records", 0, "at least 1");
  const labels = labelsOf<L>(records, label);
  const featureNames =
    data.featureNames ?? [...new Set(records.flatMap(Object.keys))].filter((name) => name !== label);
  for (const name of [...featureNames, ...words]) demandField(records, name);
  const table = toTable(records, featureNames);
  const encoding = fitEncoding(
    table,
    words.map((name) => featureNames.indexOf(name)),
  );
  return { vectors: encodeTable(table, encoding), labels, featureNames, encoding, labelColumn: label };
}

/** The records as rows for a model. */
export function encodeRecords(records: Records, model: TableColumns): Rows {
  const { featureNames } = model;
  const encoding = encodingOf(model);
  if (!featureNames || !encoding)
    throw new TypeError("The model's columns have no names, so it takes rows of numbers and not records.");
  checkRecords(records);
  // An empty field may be absent. But beside a field that the model has never seen, it is more likely misspelt.
  const known = new Set([...featureNames, model.labelColumn]);
  const absent = featureNames.find(
    (name, j) => widthOf(encoding[j]) > 0 && !records.some((record) => name in record),
  );
  const stranger = absent && records.flatMap(Object.keys).find((name) => !known.has(name));
  if (stranger)
    throw new RangeError(
      `No record has the field ${describe(absent)}, but one has ${describe(stranger)}: rename it, or set the former to null.`,
    );
  return encodeTable(toTable(records, featureNames), encoding);
}
