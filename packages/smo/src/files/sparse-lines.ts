// Lines of leading numbers, then index:value pairs, as in LIBSVM's data and model files.
import { checkOptions, demand, demandCount } from "@svmface/checks";
import type { SparseMatrix } from "@svmface/kernel";
import { forEachEntry, toVectors, type Vectors } from "@svmface/kernel/internal";
import { COLON, type Scanner } from "./scanner.js";

export interface IndexOptions {
  /** The index of the first column in the file. Default 1; scikit-learn writes 0. */
  readonly firstIndex?: 0 | 1;
}

export interface SparseOptions extends IndexOptions {
  /** The width of the rows. By default they end with the last column that is used. */
  readonly columns?: number;
}

/** @param names The options that the caller takes. */
export function checkSparseOptions(options: SparseOptions, names: (keyof SparseOptions)[]): void {
  checkOptions(options, names);
  const { firstIndex = 1, columns = 0 } = options;
  demand(firstIndex === 0 || firstIndex === 1, "firstIndex", firstIndex, "0 or 1");
  demandCount("columns", columns, 0);
}

function countPairs({ bytes, at }: Scanner): number {
  let count = 0;
  for (let i = at; i < bytes.length; i++) if (bytes[i] === COLON) count++;
  return count;
}

function readNumber(scanner: Scanner, start: number, expected: string): number {
  const value = scanner.number();
  return Number.isNaN(value) || !scanner.endsWord() ? scanner.fail(start, expected) : value;
}

/** Reads a line's next leading number, which errors call `name`. */
export function readLeading(scanner: Scanner, name: string): number {
  scanner.findWord();
  return readNumber(scanner, scanner.at, name);
}

/** Reads the remaining lines of the scanner's piece, calling `readHead` for what comes before each one's pairs. Blank lines and # comments are skipped. */
export function parseSparseLines(
  scanner: Scanner,
  { firstIndex = 1, columns }: SparseOptions,
  readHead: () => void,
): SparseMatrix {
  const indices = new Int32Array(countPairs(scanner));
  const values = new Float64Array(indices.length);
  const starts = [0];
  const end = columns ?? 2 ** 31 - 1;
  let width = 0;

  function readPairs(): void {
    let filled = starts[starts.length - 1];
    let previous = -1;
    while (scanner.findWord()) {
      const start = scanner.at;
      const column = scanner.number() - firstIndex;
      if (scanner.peek() !== COLON || !Number.isInteger(column)) scanner.fail(start, "an index:value pair");
      if (column <= previous) {
        const advice = column === -1 && previous < 0 && firstIndex ? " (or set firstIndex to 0)" : "";
        scanner.fail(start, `an index from ${previous + 1 + firstIndex} up${advice}`);
      }
      if (column >= end) scanner.fail(start, `an index below ${end + firstIndex}`);
      scanner.at++;
      indices[filled] = previous = column;
      values[filled++] = readNumber(scanner, start, "an index with a finite value");
    }
    width = Math.max(width, previous + 1);
    starts.push(filled);
  }

  for (; scanner.at < scanner.bytes.length; scanner.nextLine()) {
    if (!scanner.findWord()) continue;
    readHead();
    readPairs();
  }
  const filled = starts[starts.length - 1];
  const vectors = {
    shape: [starts.length - 1, columns ?? width],
    starts: new Int32Array(starts),
    indices: indices.subarray(0, filled),
    values: values.subarray(0, filled),
  };
  return toVectors(vectors, "the file") as SparseMatrix;
}

/** A row's index:value pairs, each after a space. */
export function formatPairs(vectors: Vectors, row: number, { firstIndex = 1 }: IndexOptions): string {
  const words = [""];
  forEachEntry(vectors, row, (column, value) => words.push(`${column + firstIndex}:${value}`));
  return words.join(" ");
}
