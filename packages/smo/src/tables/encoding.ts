// How a table's cells become numbers. A column of numbers stays one column, and an empty cell gets its median. A column
// of words becomes one column for each word, which is 1 where the cell holds that word and 0 elsewhere.
import type { Rows } from "@svmface/kernel";
import { zeroRows } from "@svmface/kernel/internal";
import { quote } from "../files/text.js";
import { sortLabels } from "../model.js";
import { distinctWords, spellerFor } from "./spelling.js";

/** For a column of numbers, what an empty cell stands for. For a column of words, its words; none if it is left out. */
export type ColumnRule = { readonly fill: number } | { readonly words: readonly string[] };

/** What a model knows about the table that it was trained on. */
export interface TableColumns {
  /** What the table's columns are called, apart from its labels. */
  readonly featureNames?: readonly string[];
  /** One rule for each of those columns. */
  readonly encoding?: readonly ColumnRule[];
  /** The name of the label column; or its position, in a table with no header. */
  readonly labelColumn?: string | number;
}

/** An empty string is an empty cell. */
export type Cell = number | string;

export interface Table {
  readonly rows: number;
  readonly columns: readonly (readonly Cell[])[];
  /** The number that some text spells, or NaN. */
  toNumber(text: string): number;
  /** Throws an error that names the cell. `expected` completes "where … should be". */
  fail(row: number, column: number, expected: string): never;
}

const NO_WORD = /^(|n\/?a|#n\/a|nan|null|\\n|\?)$/i;
const NO_NUMBER = /^(none|missing|[-–—.])$/i;
/** With a currency, a unit or marks between its digits. Taken as words, such numbers would lose their order. */
const DRESSED_NUMBER = /^[\p{Sc}\s(+−-]*\d[\d\s.,'’]*(%|\p{Sc}|\)|\s\p{L}{1,3})?$/u;
/** A column with more words than this, and fewer than two rows for each, holds names or free text. */
const FEW_WORDS = 20;

/** Whether a cell in a column of numbers is empty, or says so. */
export const lacksNumber = (cell: Cell): boolean =>
  typeof cell === "string" && (NO_WORD.test(cell) || NO_NUMBER.test(cell));

export const lacksWord = (cell: Cell): boolean => typeof cell === "string" && NO_WORD.test(cell);

const toWord = (cell: Cell) => String(cell).normalize();

export const widthOf = (rule: ColumnRule): number => ("fill" in rule ? 1 : rule.words.length);

const numberIn = (table: Table, cell: Cell) => (typeof cell === "number" ? cell : table.toNumber(cell));

/** Whether at least half of the filled cells are numbers, or are meant to be. */
export function holdsNumbers(table: Pick<Table, "toNumber">, cells: readonly Cell[]): boolean {
  let [numbers, words] = [0, 0];
  for (const cell of cells) {
    if (typeof cell === "number" || !Number.isNaN(table.toNumber(cell)) || DRESSED_NUMBER.test(cell))
      numbers++;
    else if (!lacksNumber(cell)) words++;
  }
  return numbers > 0 && numbers >= words;
}

function fitColumn(table: Table, cells: readonly Cell[], asWords: boolean): ColumnRule {
  if (!asWords && holdsNumbers(table, cells)) {
    const numbers = Float64Array.from(cells, (cell) => numberIn(table, cell))
      .filter(Number.isFinite)
      .sort();
    // With no plain number, any fill will do: encoding then names the first cell that is at fault.
    if (numbers.length === 0) return { fill: 0 };
    return { fill: (numbers[(numbers.length - 1) >> 1] + numbers[numbers.length >> 1]) / 2 };
  }
  const filled = cells.filter((cell) => !lacksWord(cell));
  const words = distinctWords(filled.map(toWord));
  return {
    words: !asWords && words.length > Math.max(FEW_WORDS, filled.length / 2) ? [] : sortLabels(words),
  };
}

/** @param wordColumns Positions of columns that hold words, even if these look like numbers. */
export const fitEncoding = (table: Table, wordColumns: readonly number[]): ColumnRule[] =>
  table.columns.map((cells, j) => fitColumn(table, cells, wordColumns.includes(j)));

/** The rules that matrices were made by. Rows of words mean something else under other rules. */
const encodings = new WeakMap<object, readonly ColumnRule[]>();

/** A `fill` that is NaN allows no empty cell. */
export function encodeTable(table: Table, encoding: readonly ColumnRule[]): Rows<Float64Array> {
  const width = encoding.reduce((sum, rule) => sum + widthOf(rule), 0);
  const vectors = zeroRows(table.rows, width, "the encoded table");
  const { data } = vectors;
  let first = 0;
  for (const [j, rule] of encoding.entries()) {
    const cells = table.columns[j];
    if ("fill" in rule) {
      for (let i = 0; i < cells.length; i++) {
        const number = numberIn(table, cells[i]);
        const value = Number.isNaN(number) && lacksNumber(cells[i]) ? rule.fill : number;
        if (!Number.isFinite(value)) table.fail(i, j, "a finite number");
        data[i * width + first] = value;
      }
    } else if (rule.words.length > 0) {
      const places = new Map(rule.words.map((word, place) => [word, first + place]));
      const spell = spellerFor(rule.words);
      for (let i = 0; i < cells.length; i++) {
        const place = places.get(spell(toWord(cells[i])));
        if (place !== undefined) data[i * width + place] = 1;
      }
    }
    first += widthOf(rule);
  }
  encodings.set(vectors, encoding);
  return vectors;
}

/** The model's rules. One that has only names takes numbers, and no empty cells. */
export const encodingOf = ({ encoding, featureNames }: TableColumns): readonly ColumnRule[] | undefined =>
  encoding ?? featureNames?.map(() => ({ fill: Number.NaN }));

/** @throws RangeError if the matrix comes from a table that was read with other words than the model's. */
export function demandSameWords(matrix: object, model: TableColumns): void {
  const own = encodings.get(matrix);
  if (!own || !model.encoding || own === model.encoding) return;
  const wordsIn = (rules: readonly ColumnRule[]) =>
    JSON.stringify(rules.flatMap((rule, j) => ("words" in rule ? [j, rule.words] : [])));
  if (wordsIn(own) !== wordsIn(model.encoding))
    throw new RangeError(
      "This table's words are not encoded as the model's were: read it with parseCsvData(text, { model }).",
    );
}

/** Just the fields about the table, as far as there are any. */
export const columnsOf = ({ featureNames, encoding, labelColumn }: TableColumns): TableColumns => ({
  ...(featureNames && { featureNames }),
  ...(encoding && { encoding }),
  ...(labelColumn !== undefined && { labelColumn }),
});

export function describeLeftOut({ encoding = [], featureNames }: TableColumns): string[] {
  return encoding.flatMap((rule, j) =>
    widthOf(rule) > 0
      ? []
      : `The column ${featureNames ? quote(featureNames[j]) : `of feature ${j + 1}`} is left out: it is empty, or its words hardly repeat.`,
  );
}
