// All that the commands print goes through here, so that a file's name or a label cannot steer the terminal.

/** Control characters, and those that reorder or break a line. */
const UNPRINTABLE = /[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu;

/** One line of text, with its control characters escaped as JSON does it: so a line of JSON keeps its value. */
export const printable = (line: string): string =>
  line.replace(UNPRINTABLE, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`);

/** Prints results, on stdout. */
export function print(lines: string | readonly string[]): void {
  console.log([lines].flat().map(printable).join("\n"));
}

/** Prints a line that is no result, on stderr. */
export function note(line: string): void {
  console.error(printable(line));
}

export function warn(message: string): void {
  note(`svmface: warning: ${message}`);
}

/** Prints an error as its one sentence, and makes the command exit non-zero when it ends. */
export function reportFailure(error: unknown): void {
  note(`svmface: ${error instanceof Error ? error.message : error}`);
  process.exitCode = 1;
}

/** Lets the work go on, and its files be finished, when a reader such as `head` stops listening. */
export function surviveClosedOutput(): void {
  process.stderr.on("error", () => {});
  process.stdout.on("error", (error: NodeJS.ErrnoException) => {
    if (error.code !== "EPIPE" && !process.exitCode) reportFailure(error);
    listening = false;
  });
}

let listening = true;

/** Whether anyone still reads the results. A command that writes no file may stop if not. */
export const isListening = (): boolean => listening;
