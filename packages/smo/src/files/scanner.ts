import { encodingError, quote, toNumber, toText } from "./text.js";

const [LINE_FEED, RETURN, HASH, PLUS, MINUS, POINT, ZERO] = [10, 13, 35, 43, 45, 46, 48];
export const COLON = 58;

// Each is exact in float64.
const POWERS_OF_TEN = [
  1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19,
  1e20, 1e21, 1e22,
];

/** Space, tab, the two bytes of a no-break space, and the mark that once ended a file. */
const isBlank = (code: number) =>
  code === 32 || code === 9 || code === 0xc2 || code === 0xa0 || code === 0x1a;
const endsLine = (code: number) => code === LINE_FEED || code === RETURN || code === HASH;

/** a · b less its rounded value, exactly (Dekker, 1971). */
function productError(a: number, b: number): number {
  const aHigh = a * 134217729 - (a * 134217729 - a);
  const bHigh = b * 134217729 - (b * 134217729 - b);
  return aHigh * bHigh - a * b + aHigh * (b - bHigh) + (a - aHigh) * bHigh + (a - aHigh) * (b - bHigh);
}

/** (head · shift + tail) / divisor, worked out to twice the usual digits and then rounded. */
function longQuotient(head: number, shift: number, tail: number, divisor: number): number {
  const rough = (head * shift + tail) / divisor;
  const rest =
    head * shift - rough * divisor + (productError(head, shift) + tail) - productError(rough, divisor);
  return rough + rest / divisor;
}

/** Walks through the numbers in UTF-8 text without cutting it into strings, which would take most of the time. */
export class Scanner {
  at = 0;
  line = 1;

  /** @param rest The pieces of whole lines that follow `bytes`, for a text that is too large to hold at once. */
  constructor(
    public bytes: Uint8Array,
    private readonly rest?: Iterator<Uint8Array>,
  ) {}

  /** At the start of a line: whether there is one. It moves on to the next piece if need be. */
  hasLine(): boolean {
    while (this.at >= this.bytes.length) {
      const next = this.rest?.next();
      if (!next || next.done) return false;
      this.bytes = next.value;
      this.at = 0;
    }
    return true;
  }

  /** The byte here. The text ends as if with a line feed. */
  peek(): number {
    return this.at < this.bytes.length ? this.bytes[this.at] : LINE_FEED;
  }

  endsWord(): boolean {
    const code = this.peek();
    return isBlank(code) || endsLine(code);
  }

  /** Moves to the next word on this line, if there is one. */
  findWord(): boolean {
    while (isBlank(this.peek())) this.at++;
    return !endsLine(this.peek());
  }

  nextLine(): void {
    while (this.peek() !== LINE_FEED && this.peek() !== RETURN) this.at++;
    if (this.peek() === RETURN) this.at++;
    if (this.peek() === LINE_FEED) this.at++;
    this.line++;
  }

  /** The rest of this line, as text. */
  readLine(): string {
    const start = this.at;
    this.nextLine();
    return toText(this.bytes.subarray(start, this.at)).trim();
  }

  /** The number up to the next colon or the end of the word, or NaN. */
  number(): number {
    const { bytes, at: start } = this;
    const sign = this.peek();
    let at = sign === PLUS || sign === MINUS ? start + 1 : start;
    // Up to 15 digits are exact. Those that follow are gathered apart.
    let [head, tail, tailDigits, digits, whole] = [0, 0, 0, 0, -1];
    for (; at < bytes.length; at++) {
      const digit = bytes[at] - ZERO;
      if (digit >= 0 && digit < 10) {
        digits++;
        if (head < 1e14) head = head * 10 + digit;
        else {
          tail = tail * 10 + digit;
          tailDigits++;
        }
      } else if (digit === POINT - ZERO && whole < 0) whole = digits;
      else break;
    }
    this.at = at;
    while (this.peek() !== COLON && !this.endsWord()) this.at++;
    const decimals = whole < 0 ? 0 : digits - whole;
    if (this.at > at || digits === 0 || decimals > 22 || tailDigits > 3)
      return this.at - start > 999
        ? Number.NaN
        : toNumber(String.fromCharCode(...bytes.subarray(start, this.at)));
    const divisor = POWERS_OF_TEN[decimals];
    const value =
      tailDigits === 0 ? head / divisor : longQuotient(head, POWERS_OF_TEN[tailDigits], tail, divisor);
    return sign === MINUS ? -value : value;
  }

  fail(start: number, expected: string): never {
    while (this.peek() > 32 && this.at < start + 999) this.at++;
    const word = this.bytes.subarray(start, this.at + 1);
    if (word.includes(0)) throw encodingError("UTF-8");
    const found = toText(word.subarray(0, this.at - start));
    throw new SyntaxError(
      `Line ${this.line} has ${found ? quote(found) : "nothing"} where ${expected} should be.`,
    );
  }
}
