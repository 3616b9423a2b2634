// The part that each column of a CSV plays: in a table to train on, or in one that has to fit a model.
import { encodingOf, type TableColumns, widthOf } from "../tables/encoding.js";
import { findColumn, findNamed, findNamedLabel, findWordLabel, hasHeader, keyOf } from "./csv-columns.js";
import { quote } from "./text.js";

export interface LayoutOptions {
  /**
   * The label column's name, or its position from 0 (from the end if negative). By default it is the model's; or else the
   * one named label, class, target or y; or else the only one that holds words.
   */
  readonly label?: string | number;
  /** Whether a table in which no label column is found is read without labels. Default: if it is read for a model. */
  readonly optionalLabel?: boolean;
  /** Whether the first row holds the columns' names. By default its cells tell. */
  readonly header?: boolean;
}

export interface CsvLayout {
  /** Empty if there is none. */
  readonly header: readonly string[];
  readonly label?: number;
  /** −1 for a column that the model leaves out and the table lacks. */
  readonly features: readonly number[];
}

/** A data frame saves its index under an empty name, and calls it this once it has read that. */
const INDEX_NAME = /^(|Unnamed: 0)$/;

function isHeaded(
  all: readonly string[][],
  { label, header }: LayoutOptions,
  { featureNames }: TableColumns,
): boolean {
  if (header !== undefined) return header;
  return (
    typeof label === "string" ||
    (featureNames && !findNamed(all[0], featureNames).includes(-1)) ||
    hasHeader(all)
  );
}

function featuresByName(header: readonly string[], model: TableColumns, names: readonly string[]): number[] {
  const features = findNamed(header, names);
  const lacking = encodingOf(model)?.findIndex((rule, i) => features[i] < 0 && widthOf(rule) > 0) ?? -1;
  if (lacking < 0) return features;
  throw new RangeError(`The CSV lacks the column ${quote(names[lacking])}, which the model was trained on.`);
}

/** The label among the columns that are no features of the model. */
function findLabel(
  header: readonly string[],
  rows: readonly string[][],
  spare: number[],
  model: TableColumns,
  optional: boolean,
) {
  const { labelColumn } = model;
  const known = spare.find((j) =>
    header.length > 0 ? keyOf(header[j]) === keyOf(`${labelColumn}`) : j === labelColumn,
  );
  // Beside a model's features, a column of words is more likely to hold names than labels under another name.
  const mayGuess =
    !optional || header.length === 0 || (model.featureNames && labelColumn === undefined && !model.encoding);
  return (
    known ?? findNamedLabel(header, spare) ?? (mayGuess ? findWordLabel(header, rows, spare) : undefined)
  );
}

/** @param model Empty for a table to train on. */
export function findLayout(all: readonly string[][], options: LayoutOptions, model: TableColumns): CsvLayout {
  const [first] = all;
  const header = isHeaded(all, options, model) ? first : [];
  const rows = all.slice(header.length > 0 ? 1 : 0);
  const used = [...first.keys()].filter((j) =>
    header.length > 0 ? !INDEX_NAME.test(first[j]) : rows.some((row) => row[j]),
  );
  const given = options.label === undefined ? undefined : findColumn(first, options.label);
  const count = encodingOf(model)?.length;
  const { optionalLabel = count !== undefined } = options;

  if (header.length > 0 && model.featureNames) {
    const features = featuresByName(
      given === undefined ? header : header.with(given, ""),
      model,
      model.featureNames,
    );
    const spare = used.filter((j) => !features.includes(j));
    return { header, features, label: given ?? findLabel(header, rows, spare, model, true) };
  }
  // By position, a model's column may be empty throughout.
  const columns =
    count !== undefined && header.length === 0 && first.length <= count + 1 ? [...first.keys()] : used;
  const label =
    given ??
    (columns.length === count
      ? undefined
      : findLabel(header, rows, columns, model, optionalLabel && count === undefined));
  if (label === undefined && (!optionalLabel || columns.length - 1 === count))
    throw new SyntaxError(
      'It is not clear which column of the CSV holds the labels: call it "label", or give its name or position with the option label.',
    );
  const features = columns.filter((j) => j !== label);
  if (features.length === 0) throw new SyntaxError("The CSV has no column besides its labels.");
  if (count !== undefined && features.length !== count)
    throw new RangeError(
      `The CSV has ${features.length} columns of features, but the model was trained on ${count}.`,
    );
  return { header, features, label };
}
