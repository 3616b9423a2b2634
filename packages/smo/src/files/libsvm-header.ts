// The lines of a LIBSVM model that come before its vectors.
import { demand } from "@svmface/checks";
import type { Scanner } from "./scanner.js";
import { quote } from "./text.js";

const MAX_LINES = 100;

/** What follows a line's name: the start of its text, and a number or NaN for each word. */
interface Line {
  readonly text: string;
  readonly numbers: Float64Array;
}

const NO_LINE: Line = { text: "", numbers: new Float64Array() };

function readLine(scanner: Scanner): Line {
  const { bytes, at: start } = scanner;
  let count = 0;
  for (; scanner.findWord(); count++) while (!scanner.endsWord()) scanner.at++;
  const text = new TextDecoder().decode(bytes.subarray(start, Math.min(scanner.at, start + 100))).trim();
  scanner.at = start;
  const numbers = new Float64Array(count);
  for (let i = 0; i < count && scanner.findWord(); i++) numbers[i] = scanner.number();
  if (scanner.findWord()) numbers.fill(Number.NaN);
  return { text, numbers };
}

/** Reads up to the line "SV". */
export function readHeader(scanner: Scanner) {
  const lines = new Map<string, Line>();
  for (let name = ""; name !== "SV"; scanner.nextLine()) {
    if (scanner.line > MAX_LINES || !scanner.hasLine())
      throw new SyntaxError('This is not a LIBSVM model: it has no line "SV".');
    scanner.findWord();
    for (name = ""; !scanner.endsWord() && name.length < 20; scanner.at++)
      name += String.fromCharCode(scanner.peek());
    lines.set(name, readLine(scanner));
  }
  const numbers = (name: string, count: number) => {
    const line = lines.get(name) ?? NO_LINE;
    if (line.numbers.length === count && !line.numbers.includes(Number.NaN)) return line.numbers;
    const expected = count === 1 ? "a number" : `${count} numbers`;
    throw new SyntaxError(`The model's ${name} is ${quote(line.text)}, but must be ${expected}.`);
  };
  const choice = <Value>(name: string, table: Record<string, Value>) => {
    const word = (lines.get(name) ?? NO_LINE).text;
    demand(
      Object.hasOwn(table, word),
      `The model's ${name}`,
      word,
      `one of ${Object.keys(table).join(", ")}`,
    );
    return table[word];
  };
  return {
    has: (name: string) => lines.has(name),
    numbers,
    number: (name: string) => numbers(name, 1)[0],
    choice,
  };
}

export type Header = ReturnType<typeof readHeader>;
