import type { DetectOptions } from "@svmface/detector";
import { type Command, InvalidArgumentError, Option } from "commander";
import { BUILT_IN_NAMES } from "./models.js";

/** A parser for an option that is a number from `low` to `high`. */
export const numberIn = (low: number, high: number) => (text: string) => {
  const value = text.trim() === "" ? Number.NaN : Number(text);
  if (value >= low && value <= high) return value;
  throw new InvalidArgumentError(`It must be a number from ${low} to ${high}.`);
};

export const wholeNumberIn = (low: number, high: number) => (text: string) => {
  if (/^\d+$/.test(text)) return numberIn(low, high)(text);
  throw new InvalidArgumentError(`It must be a whole number from ${low} to ${high}.`);
};

/** A parser for an option that may be given several times. */
export const repeated = (value: string, earlier: string[] = []): string[] => [...earlier, value];

export const forceOption = (): Option =>
  new Option("--force", "also replace files that svmface did not write, but never an input");

export interface SearchArguments extends DetectOptions {
  readonly model?: string[];
}

/** Adds the options that say what to look for. */
export function withSearchOptions(command: Command, defaultModel = "face"): Command {
  return command
    .option(
      "--model <file>",
      `a trained model, or a built-in one: ${BUILT_IN_NAMES.join(", ")} (default: ${defaultModel})`,
      repeated,
    )
    .option("--min-size <pixels>", "the smallest objects to look for", numberIn(0, 65535))
    .option("--max-size <pixels>", "the largest objects to look for", numberIn(0, 65535))
    .option("--threshold <score>", "the lowest score to keep; 0 keeps every candidate", numberIn(0, 1))
    .option("--max-roll <degrees>", "how far objects may be turned", numberIn(0, 180));
}

/** Just the options of a detection. */
export const detectOptionsOf = ({
  minSize,
  maxSize,
  threshold,
  maxRoll,
}: SearchArguments): DetectOptions => ({
  minSize,
  maxSize,
  threshold,
  maxRoll,
});
