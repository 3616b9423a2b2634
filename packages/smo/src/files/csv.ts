import { type Rows, wrapRows } from "@svmface/kernel";
import Papa from "papaparse";
import type { Label } from "../model.js";
import { quote, type Text, toNumber, toText } from "./text.js";

export interface CsvOptions {
  /**
   * The label column's name, or its position from 0 (from the end if negative). By default it is the one named label,
   * class, target or y, or else the only one that holds words.
   */
  readonly label?: string | number;
  /**
   * The columns to read, in this order: a model's `featureNames`. They are found by name, in any case, and other columns
   * are left out. A table with no header is read by position.
   */
  readonly featureNames?: readonly string[];
}

const LABEL_NAME = /^(labels?|class|target|y)$/i;
const isWord = (cell: string) => /\p{L}/u.test(cell) && Number.isNaN(toNumber(cell));

function findLabel(first: string[], last: string[], label: CsvOptions["label"]): number {
  const positions = [...first.keys()];
  if (label !== undefined) {
    const position =
      typeof label === "number"
        ? positions.at(label)
        : positions.find((j) => first[j].toLowerCase() === label.toLowerCase());
    if (position !== undefined) return position;
    throw new RangeError(
      `The CSV has no column ${JSON.stringify(label)}: its first row is ${quote(first.join(", "))}.`,
    );
  }
  const candidates = [
    positions.filter((j) => LABEL_NAME.test(first[j])),
    positions.filter((j) => isWord(last[j])),
  ];
  const only = candidates.find(({ length }) => length === 1);
  if (only) return only[0];
  throw new SyntaxError(
    'It is not clear which column of the CSV holds the labels: call it "label", or give its name or position.',
  );
}

const keyOf = (name: string) => name.normalize().toUpperCase();

/** The positions of the named columns. Those that share a name are taken in their order. */
function findFeatures(header: string[], names: readonly string[]): number[] {
  const places = new Map<string, number[]>();
  for (const [j, cell] of header.entries()) places.set(keyOf(cell), [...(places.get(keyOf(cell)) ?? []), j]);
  return names.map((name) => {
    const position = places.get(keyOf(name))?.shift();
    if (position !== undefined) return position;
    throw new RangeError(`The CSV lacks the column ${quote(name)}, which the model was trained on.`);
  });
}

/**
 * Reads a table of numbers with one column of labels, which are numbers if all of them are. The header is optional; a column
 * with an empty name, such as a data frame's index, is left out. With semicolons between cells, decimals may have commas.
 * `featureNames` are the header's names for the vectors' columns: keep them in the model, and pass them when reading test data.
 * @throws If a cell is no number or a row has the wrong length, naming the row; or if the label column is unclear, or a
 * named one is missing.
 */
export function parseCsvData(
  text: Text,
  options: CsvOptions = {},
): { vectors: Rows<Float64Array>; labels: Label[]; featureNames?: string[] } {
  const source = toText(text).replace(/\r\n?/g, "\n");
  if (source.includes("\0")) throw new SyntaxError("The CSV is not UTF-8 text.");
  const { data, errors, meta } = Papa.parse<string[]>(source, {
    skipEmptyLines: "greedy",
    // Not a bare #, with which a spreadsheet starts an error such as #DIV/0!.
    comments: "# ",
    transform: (cell) => cell.trim(),
  });
  const fault = errors.find(({ type }) => type === "Quotes");
  if (fault)
    throw new SyntaxError(`Row ${(fault.row ?? 0) + 1} of the CSV has a quotation mark out of place.`);
  if (data.length === 0) throw new SyntaxError("The CSV has no rows.");
  const [first] = data;
  const ragged = data.findIndex((row) => row.length !== first.length);
  if (ragged >= 0)
    throw new SyntaxError(
      `Row ${ragged + 1} of the CSV has ${data[ragged].length} cells, but row 1 has ${first.length}.`,
    );

  const label = findLabel(first, data[data.length - 1], options.label);
  const headed =
    typeof options.label === "string" ||
    first.some((cell, j) => (j === label ? LABEL_NAME.test(cell) : isWord(cell)));
  const rows = headed ? data.slice(1) : data;
  const features =
    headed && options.featureNames
      ? findFeatures(first.with(label, ""), options.featureNames)
      : [...first.keys()].filter(
          (j) => j !== label && (first[j] !== "" || (!headed && rows.some((row) => row[j]))),
        );
  if (features.length === 0) throw new SyntaxError("The CSV has no column besides its labels.");
  // Where both marks appear, one of them groups thousands, and a comma is then refused.
  const decimalComma =
    meta.delimiter === ";" && !rows.some((row) => features.some((j) => row[j].includes(".")));
  const read = (cell: string) => toNumber(decimalComma ? cell.replace(",", ".") : cell);
  const fail = (i: number, j: number, expected: string) => {
    const column = headed ? quote(first[j]) : j + 1;
    throw new SyntaxError(
      `Row ${i + (headed ? 2 : 1)} of the CSV has ${quote(rows[i][j])} in column ${column}, where ${expected} should be.`,
    );
  };

  const values = new Float64Array(rows.length * features.length);
  let filled = 0;
  rows.forEach((row, i) => {
    if (row[label] === "") fail(i, label, "a label");
    for (const j of features) {
      values[filled] = read(row[j]);
      if (Number.isNaN(values[filled++])) fail(i, j, "a finite number");
    }
  });
  const numbers = rows.map((row) => read(row[label]));
  return {
    vectors: wrapRows(values, features.length),
    labels: numbers.some(Number.isNaN) ? rows.map((row) => row[label]) : numbers,
    ...(headed && { featureNames: features.map((j) => first[j]) }),
  };
}
