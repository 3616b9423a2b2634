// Whether a CSV's decimal mark is the point or the comma. The other one may then group thousands.
import { toNumber } from "./text.js";

export type DecimalMark = "." | ",";

/** 1.200 is either 1.2 or 1200. */
const EITHER = /^[-+−]?[1-9]\d{0,2}[.,]\d{3}$/;
const GROUPED = { ".": /^[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?$/, ",": /^[-+]?[1-9]\d{0,2}(\.\d{3})+(,\d*)?$/ };
const SPACED = /^[-+]?[1-9]\d{0,2}([\s'’]\d{3})+([.,]\d*)?$/;

/** A function from a cell to the number that it spells with this mark, or NaN. */
export function numberReader(mark: DecimalMark, grouping = true): (cell: string) => number {
  const other = mark === "." ? "," : ".";
  return (cell) => {
    const plain = mark === "," && cell.includes(".") ? Number.NaN : toNumber(cell);
    if (!Number.isNaN(plain)) return plain;
    const signed = cell.replace("−", "-");
    if (signed.includes(other) && !(grouping && GROUPED[mark].test(signed))) return Number.NaN;
    const joined = SPACED.test(signed) ? signed.replace(/[\s'’]/g, "") : signed.replaceAll(other, "");
    return toNumber(joined.replace(",", "."));
  };
}

/** Whether the cell is a number with one mark or the other. */
export const isNumber = (cell: string): boolean =>
  [numberReader("."), numberReader(",")].some((read) => !Number.isNaN(read(cell)));

/** The mark that the first cell that allows only one shows. */
function shownMark(columns: readonly (readonly string[])[]): DecimalMark | undefined {
  const withPoint = numberReader(".");
  for (const cells of columns) {
    const telling = cells.find((cell) => /[.,]/.test(cell) && !EITHER.test(cell) && isNumber(cell));
    if (telling) return Number.isNaN(withPoint(telling)) ? "," : ".";
  }
  return undefined;
}

/**
 * How to read the numbers in these columns.
 * @param fail Is called with a cell that could mean two numbers, if no other cell settles it.
 */
export function chooseReader(
  columns: readonly (readonly string[])[],
  delimiter: string,
  fail: (row: number, column: number) => never,
): (cell: string) => number {
  const shown = shownMark(columns);
  // Semicolons are there because the comma is a decimal mark, so it is not taken to group thousands.
  if (shown) return numberReader(shown, shown === "," || delimiter !== ";");
  const usual = delimiter === ";" ? "," : ".";
  for (const [column, cells] of columns.entries()) {
    // A tab says little about the mark, and 1.200 beside 950 is suspect.
    const suspect = delimiter === "\t" && cells.some((cell) => /^-?[1-9]\d*$/.test(cell));
    const row = cells.findIndex((cell) => EITHER.test(cell) && (suspect || !cell.includes(usual)));
    if (row >= 0) fail(row, column);
  }
  return numberReader(usual);
}
