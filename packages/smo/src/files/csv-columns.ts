// Which rows of a CSV are its header and its totals, and which columns hold the labels and the features.
import { holdsNumbers, lacksNumber } from "../tables/encoding.js";
import { isNumber, numberReader } from "./csv-numbers.js";
import { quote } from "./text.js";

/** The names of one column are alike in any case. */
export const keyOf = (name: string): string => name.normalize().toUpperCase();

const LABEL_NAME = /^(labels?|class|target)$/i;
/** So many rows tell what a column holds. */
const SAMPLE_ROWS = 1000;

const isWord = (cell: string) => /\p{L}/u.test(cell) && !isNumber(cell) && !lacksNumber(cell);
const toNumber = (cell: string) => numberReader(cell.includes(".") ? "." : ",")(cell);

const sampleOf = (rows: readonly string[][], column: number) =>
  rows.slice(0, SAMPLE_ROWS).map((row) => row[column]);

function holdsWords(rows: readonly string[][], column: number): boolean {
  const cells = sampleOf(rows, column);
  return cells.some(isWord) && !holdsNumbers({ toNumber }, cells);
}

/** Whether numbers in the first row are names, such as wavelengths or years: they rise, or all lie outside their columns. */
function areNames(first: readonly string[], rest: readonly string[][]): boolean {
  const columns = [...first.keys()].filter((j) => isNumber(first[j]));
  const values = columns.map((j) => toNumber(first[j]));
  const rises = (list: number[]) =>
    list.length > 2 && list.every((value, i) => i === 0 || value > list[i - 1]);
  if (rises(values) && !rest.every((row) => rises(columns.map((j) => toNumber(row[j]))))) return true;
  return columns.every((j, i) => {
    const below = sampleOf(rest, j).map(toNumber).filter(Number.isFinite);
    const [low, high] = [Math.min(...below), Math.max(...below)];
    return Math.abs(values[i] - (low + high) / 2) > 5 * (high - low);
  });
}

/** @throws SyntaxError if the first row could be a header as well as an example. */
export function hasHeader([first, ...rest]: readonly string[][]): boolean {
  const worded = [...first.keys()].filter((j) => isWord(first[j]));
  // A data frame numbers the columns that have no names.
  if (worded.length === 0)
    return (
      first.length > 2 &&
      first.every((cell, j) => cell === `${j}` || (cell === `${j - 1 < 0 ? "" : j - 1}` && first[0] === ""))
    );
  if (rest.length === 0) return !first.some(isNumber);
  if (worded.some((j) => LABEL_NAME.test(first[j]) || holdsNumbers({ toNumber }, sampleOf(rest, j))))
    return true;
  if (worded.some((j) => rest.some((row) => row[j] === first[j]))) return false;
  if (!first.some(isNumber)) return true;
  const repeating = worded.find((j) => new Set(rest.map((row) => row[j])).size <= rest.length / 2);
  if (repeating === undefined) return false;
  if (areNames(first, rest)) return true;
  throw new SyntaxError(
    `It is not clear whether the CSV's first row is a header, or the only example with ${quote(first[repeating])}: say so with the option header.`,
  );
}

/** Whether the last row is a spreadsheet's totals: it says so, and holds the sum of some column. */
export function endsInTotals(rows: readonly string[][]): boolean {
  const last = rows.at(-1) ?? [];
  if (rows.length < 3 || !last.some((cell) => /^(grand )?(total|sum)s?:?$/i.test(cell))) return false;
  return last.some((cell, j) => {
    const sum = rows.slice(0, -1).reduce((total, row) => total + (toNumber(row[j]) || 0), 0);
    return Math.abs(toNumber(cell) - sum) < 0.01 * Math.abs(sum);
  });
}

/** The position of a column that is given by its name, or by its position from 0 (from the end if negative). */
export function findColumn(first: readonly string[], column: string | number): number {
  const positions = [...first.keys()];
  const position =
    (typeof column === "number" ? positions.at(column) : undefined) ??
    positions.find((j) => keyOf(first[j]) === keyOf(`${column}`));
  if (position !== undefined) return position;
  throw new RangeError(
    `The CSV has no column ${JSON.stringify(column)}: its first row is ${quote(first.join(", "))}.`,
  );
}

/** The one of `candidates` that is named as labels are. Beside an x and other columns, a y is a coordinate. */
export function findNamedLabel(header: readonly string[], candidates: readonly number[]): number | undefined {
  const named = (name: RegExp) => candidates.filter((j) => name.test(header[j] ?? ""));
  const coordinates = header.length > 2 && header.some((name) => /^x$/i.test(name));
  return [named(LABEL_NAME), coordinates ? [] : named(/^y$/i)].find(({ length }) => length === 1)?.[0];
}

/** The only one of `candidates` that holds words; or else the one of them that is called species. */
export function findWordLabel(
  header: readonly string[],
  rows: readonly string[][],
  candidates: readonly number[],
): number | undefined {
  const worded = candidates.filter((j) => holdsWords(rows, j));
  return worded.length === 1 ? worded[0] : worded.find((j) => /^species$/i.test(header[j] ?? ""));
}

/** The positions of the named columns, or −1. Those that share a name are taken in their order. */
export function findNamed(header: readonly string[], names: readonly string[]): number[] {
  const places = new Map<string, number[]>();
  for (const [j, cell] of header.entries()) places.set(keyOf(cell), [...(places.get(keyOf(cell)) ?? []), j]);
  return names.map((name) => places.get(keyOf(name))?.shift() ?? -1);
}
