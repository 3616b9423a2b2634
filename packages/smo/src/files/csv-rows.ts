// From a CSV's text to rows of equal length.
import Papa from "papaparse";
import { encodingError, type Text, toText } from "./text.js";

export interface CsvRows {
  /** The cells, trimmed. Blank rows, comments, titles and empty columns at the right are left out. */
  readonly rows: string[][];
  /** Each row's number in the file, from 1. */
  readonly numbers: number[];
  readonly delimiter: string;
}

/** Excel takes its delimiter from a first line like this. */
const DELIMITER_LINE = /^"?sep=(.)"?\n/i;
const DELIMITERS = [",", ";", "\t", "|"];

/** The number of cells up to the last that is filled. */
const lengthOf = (row: readonly string[]) => row.findLastIndex((cell) => cell !== "") + 1;

/** The delimiter that splits most rows alike. Of two that do equally well, the comma is the one inside numbers. */
function findDelimiter(source: string): string {
  const merits = DELIMITERS.map((delimiter) => {
    const { data } = Papa.parse<string[]>(source.slice(0, 2 ** 20), {
      delimiter,
      preview: 30,
      skipEmptyLines: true,
      comments: "# ",
    });
    const lengths = data.map(({ length }) => length).filter((length) => length > 1);
    return Math.max(0, ...lengths.map((length) => lengths.filter((other) => other === length).length));
  });
  const best = Math.max(...merits);
  return best === 0 ? "," : DELIMITERS[merits.lastIndexOf(best)];
}

/** @throws SyntaxError if the text is no table, naming the row. */
export function splitCsv(text: Text): CsvRows {
  const whole = toText(text).replace(/\r\n?/g, "\n");
  if (whole.includes("\0")) throw encodingError("UTF-8");
  const stated = DELIMITER_LINE.exec(whole);
  const source = stated ? whole.slice(stated[0].length - 1) : whole;
  const delimiter = stated?.[1] ?? findDelimiter(source);
  const { data, errors } = Papa.parse<string[]>(source, {
    delimiter,
    newline: "\n",
    transform: (cell) => cell.trim(),
  });
  const misquoted = errors.find(({ type }) => type === "Quotes");
  if (misquoted)
    throw new SyntaxError(`Row ${(misquoted.row ?? 0) + 1} of the CSV has a quotation mark out of place.`);

  // A row that starts with # may be data, as a label or a spreadsheet's error. It is a comment only if it is shaped otherwise.
  const filled = [...data.keys()].filter((i) => lengthOf(data[i]) > 0);
  const plain = filled.filter((i) => !data[i][0].startsWith("#"));
  const usual = data[plain.at(-1) ?? filled.at(-1) ?? 0]?.length;
  const kept = filled.filter((i) => !data[i][0].startsWith("#") || data[i].length === usual);
  const width = kept.reduce((most, i) => Math.max(most, lengthOf(data[i])), 0);
  const isTitle = (row: string[]) =>
    lengthOf(row) === 1 && width > 1 && (row.length === 1 || width > 2) && /\p{L}/u.test(row[0]);
  const table = kept.slice(
    Math.max(
      0,
      kept.findIndex((i) => !isTitle(data[i])),
    ),
  );
  if (table.length === 0) throw new SyntaxError("The CSV has no rows.");

  const first = data[table[0]];
  const ragged = table.find((i) =>
    first.length < width ? lengthOf(data[i]) > first.length : data[i].length < width,
  );
  if (ragged !== undefined) {
    throw new SyntaxError(
      `Row ${ragged + 1} of the CSV has ${data[ragged].length} cells, but row ${table[0] + 1} has ${first.length}.`,
    );
  }
  return {
    rows: table.map((i) => (data[i].length > width ? data[i].slice(0, width) : data[i])),
    numbers: table.map((i) => i + 1),
    delimiter,
  };
}
