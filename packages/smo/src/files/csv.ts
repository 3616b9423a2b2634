import { checkOptions, demand } from "@svmface/checks";
import type { Rows } from "@svmface/kernel";
import type { Label } from "../model.js";
import {
  columnsOf,
  encodeTable,
  encodingOf,
  fitEncoding,
  lacksNumber,
  type Table,
  type TableColumns,
} from "../tables/encoding.js";
import { distinctWords, spellerFor } from "../tables/spelling.js";
import { endsInTotals, findColumn } from "./csv-columns.js";
import { findLayout, type LayoutOptions } from "./csv-layout.js";
import { chooseReader, type DecimalMark, numberReader } from "./csv-numbers.js";
import { splitCsv } from "./csv-rows.js";
import { quote, type Text } from "./text.js";

export interface CsvOptions extends LayoutOptions {
  /**
   * The model that the rows are for. Its columns are found by name, in any case and order, or by position if either table
   * has no header. They are encoded by its rules, and other columns are left out.
   */
  readonly model?: TableColumns & { readonly classes?: readonly Label[] };
  /** In place of `model`: the names of the columns to read, which must then be full of numbers. */
  readonly featureNames?: readonly string[];
  /** The decimal mark. By default the cells tell. */
  readonly decimal?: DecimalMark;
  /** Names or positions of columns that hold words even where these look like numbers, such as postcodes. */
  readonly words?: readonly (string | number)[];
}

export interface CsvData extends TableColumns {
  readonly vectors: Rows<Float64Array>;
  /** Empty if the table has no label column. */
  readonly labels: Label[];
}

/** Whether two strings of digits spell one number, as 01 and 1 do. They are codes, then. */
function areCodes(words: readonly string[]): boolean {
  const codes = [...new Set(words)].filter((word) => /^\d+$/.test(word));
  return new Set(codes.map(Number)).size < codes.length;
}

/** Numbers if all are, unless they are codes or the model's classes are words. */
function readLabels({ columns: [cells], toNumber, fail }: Table, classes: readonly Label[] = []): Label[] {
  const words = cells.map((cell) => String(cell).normalize());
  const numbers = words.map(toNumber);
  const numeric =
    (classes.length > 0 ? typeof classes[0] === "number" : !areCodes(words)) &&
    numbers.every((number, i) => !Number.isNaN(number) || lacksNumber(words[i]));
  const lacking =
    numeric && numbers.some(Number.isFinite) ? numbers.findIndex(Number.isNaN) : words.indexOf("");
  if (lacking >= 0) fail(lacking, 0, "a label");
  if (numeric && !numbers.some(Number.isNaN)) return numbers;
  return words.map(spellerFor(classes.length > 0 ? classes.map(String) : distinctWords(words)));
}

/**
 * Reads a table with one column of labels, which are numbers if all of them are. Columns of words are encoded and empty
 * cells are filled, by rules that `trainSvm` keeps in the model. docs/svm.md says how headers and numbers are recognised.
 * @throws If a cell does not suit its column or a row has the wrong length, naming the row; if the header, the label column
 * or the decimal mark is unclear; or if the bytes are not valid text.
 * @example
 * const model = await trainSvm(parseCsvData(trainingText, { label: "species" }), { scale: "standard" });
 * predict(model, parseCsvData(testText, { model }).vectors);
 */
export function parseCsvData(text: Text, options: CsvOptions = {}): CsvData {
  checkOptions(options, ["label", "optionalLabel", "header", "model", "featureNames", "decimal", "words"]);
  const { decimal, words = [] } = options;
  demand(decimal === undefined || decimal === "." || decimal === ",", "decimal", decimal, '"." or ","');
  const model = columnsOf(options.model ?? { featureNames: options.featureNames });
  const { rows: all, numbers, delimiter } = splitCsv(text);
  const { header, label, features } = findLayout(all, options, model);
  const skipped = header.length > 0 ? 1 : 0;
  const body = all.slice(skipped);
  const rows = endsInTotals(body) ? body.slice(0, -1) : body;

  const positions = label === undefined ? features : [...features, label];
  const columns = positions.map((j) => rows.map((row) => row[j] ?? ""));
  const describeCell = (i: number, j: number) =>
    `Row ${numbers[i + skipped]} of the CSV has ${quote(rows[i][j])} in column ${skipped ? quote(header[j]) : j + 1}`;
  const toNumber = decimal
    ? numberReader(decimal)
    : chooseReader(columns, delimiter, (i, column) => {
        throw new SyntaxError(
          `${describeCell(i, positions[column])}, which is ambiguous: its mark may group thousands, so say which is decimal with the option decimal.`,
        );
      });
  const tableOf = (start: number, end: number): Table => ({
    rows: rows.length,
    columns: columns.slice(start, end),
    toNumber,
    fail(i, column, expected) {
      throw new SyntaxError(`${describeCell(i, positions[start + column])}, where ${expected} should be.`);
    },
  });

  const table = tableOf(0, features.length);
  const wordColumns = words.map((column) => features.indexOf(findColumn(all[0], column)));
  const encoding = encodingOf(model) ?? fitEncoding(table, wordColumns);
  return {
    vectors: encodeTable(table, encoding),
    labels:
      label === undefined
        ? []
        : readLabels(tableOf(features.length, positions.length), options.model?.classes),
    ...columnsOf({
      featureNames: skipped ? features.map((j) => header[j] ?? "") : undefined,
      encoding: model.featureNames ? model.encoding : encoding,
      labelColumn: label === undefined ? undefined : (header[label] ?? label),
    }),
  };
}
