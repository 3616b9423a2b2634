// Lines of leading numbers, then index:value pairs, as in LIBSVM's data and model files.
import type { SparseMatrix } from "@svmface/kernel";
import { forEachEntry, toVectors, type Vectors } from "@svmface/kernel/internal";
import { quote, toNumber } from "./text.js";

const [LINE_FEED, RETURN, SPACE, HASH, PLUS, MINUS, POINT, ZERO, COLON] = [
  10, 13, 32, 35, 43, 45, 46, 48, 58,
];
const POWERS_OF_TEN = [1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15];

export interface IndexOptions {
  /** The index of the first column in the file. Default 1; scikit-learn writes 0. */
  readonly firstIndex?: 0 | 1;
}

export interface SparseOptions extends IndexOptions {
  /** The width of the rows. By default they end with the last column that is used. */
  readonly columns?: number;
}

const isBlank = (code: number) => code === SPACE || code === 9 || code === 0xa0 || code === 0x1a;

/** Walks through numbers without cutting the text into strings, which would take most of the time. */
class Scanner {
  at = 0;

  constructor(
    private readonly text: string,
    public line: number,
  ) {}

  /** The character code here. The text ends as if with a line feed. */
  peek(): number {
    return this.at < this.text.length ? this.text.charCodeAt(this.at) : LINE_FEED;
  }

  private endsLine(code: number): boolean {
    return code === LINE_FEED || code === RETURN || code === HASH;
  }

  endsWord(): boolean {
    const code = this.peek();
    return isBlank(code) || this.endsLine(code);
  }

  /** Moves to the next word on this line, if there is one. */
  findWord(): boolean {
    while (isBlank(this.peek())) this.at++;
    return !this.endsLine(this.peek());
  }

  nextLine(): void {
    while (this.peek() !== LINE_FEED && this.peek() !== RETURN) this.at++;
    this.at += this.text.startsWith("\r\n", this.at) ? 2 : 1;
    this.line++;
  }

  /** The number up to the next colon or the end of the word, or NaN. */
  number(): number {
    const start = this.at;
    const sign = this.peek();
    if (sign === PLUS || sign === MINUS) this.at++;
    let mantissa = 0;
    let digits = 0;
    let whole = -1;
    for (let code = this.peek(); ; code = this.peek()) {
      if (code >= ZERO && code < ZERO + 10) {
        mantissa = mantissa * 10 + (code - ZERO);
        digits++;
      } else if (code === POINT && whole < 0) whole = digits;
      else break;
      this.at++;
    }
    const plainEnd = this.at;
    while (this.peek() !== COLON && !this.endsWord()) this.at++;
    // Up to 15 digits both numbers are exact, so that their quotient is rounded correctly.
    if (this.at > plainEnd || digits === 0 || digits > 15) return toNumber(this.text.slice(start, this.at));
    const value = whole < 0 ? mantissa : mantissa / POWERS_OF_TEN[digits - whole];
    return sign === MINUS ? -value : value;
  }

  fail(start: number, expected: string): never {
    while (!this.endsWord()) this.at++;
    const found = this.at > start ? quote(this.text.slice(start, this.at)) : "nothing";
    const cause = found.includes("\\u0000") ? "; the file must be UTF-8 text" : "";
    throw new SyntaxError(`Line ${this.line} has ${found} where ${expected} should be${cause}.`);
  }
}

/** Reads lines that start with `leading` numbers, called `name` in errors. Blank lines and # comments are skipped. */
export function parseSparseLines(
  text: string,
  leading: number,
  name: string,
  { firstIndex = 1, columns }: SparseOptions,
  firstLine = 1,
): { heads: number[]; vectors: SparseMatrix } {
  let capacity = 0;
  for (let i = 0; i < text.length; i++) if (text.charCodeAt(i) === COLON) capacity++;
  const indices = new Int32Array(capacity);
  const values = new Float64Array(capacity);
  const heads: number[] = [];
  const starts = [0];
  const end = columns ?? 2 ** 31 - 1;
  let filled = 0;
  let width = 0;
  const scanner: Scanner = new Scanner(text, firstLine);

  function readLine(): void {
    for (let i = 0; i < leading; i++) {
      scanner.findWord();
      const start = scanner.at;
      const head = scanner.number();
      if (Number.isNaN(head) || !scanner.endsWord()) scanner.fail(start, name);
      heads.push(head);
    }
    let previous = -1;
    while (scanner.findWord()) {
      const start = scanner.at;
      const column = scanner.number() - firstIndex;
      if (scanner.peek() !== COLON || !Number.isInteger(column)) scanner.fail(start, "an index:value pair");
      if (column <= previous)
        scanner.fail(
          start,
          `an index from ${previous + 1 + firstIndex} up${column === -1 && previous < 0 && firstIndex ? " (or set firstIndex to 0)" : ""}`,
        );
      if (column >= end) scanner.fail(start, `an index below ${end + firstIndex}`);
      scanner.at++;
      const value = scanner.number();
      if (Number.isNaN(value) || !scanner.endsWord()) scanner.fail(start, "an index with a finite value");
      indices[filled] = previous = column;
      values[filled++] = value;
    }
    width = Math.max(width, previous + 1);
    starts.push(filled);
  }

  for (; scanner.at < text.length; scanner.nextLine()) if (scanner.findWord()) readLine();
  const vectors = {
    shape: [starts.length - 1, columns ?? width],
    starts: new Int32Array(starts),
    indices: indices.subarray(0, filled),
    values: values.subarray(0, filled),
  };
  return { heads, vectors: toVectors(vectors, "the file") as SparseMatrix };
}

/** One such line, without its line feed. */
export function formatSparseLine(
  heads: Iterable<number>,
  vectors: Vectors,
  row: number,
  { firstIndex = 1 }: IndexOptions,
): string {
  const words: (number | string)[] = [...heads];
  forEachEntry(vectors, row, (column, value) => words.push(`${column + firstIndex}:${value}`));
  return words.join(" ");
}
