// The file in which LIBSVM's svm-scale saves a scaling: a line "x", the two ends to scale to, and then each feature's
// index, least value and greatest value. A part for the labels may come first: "y", the two ends, and their range.
import { demand } from "@svmface/checks";
import type { Scaler } from "@svmface/kernel";
import { Scanner } from "./scanner.js";
import { checkSparseOptions, readLeading, type SparseOptions } from "./sparse-lines.js";
import { type Text, toUtf8 } from "./text.js";

export type Interval = readonly [low: number, high: number];

export interface Ranges {
  readonly to: Interval;
  /** By index. A feature that is not listed becomes 0. */
  readonly features: ReadonlyMap<number, Interval>;
  readonly labels?: { readonly to: Interval; readonly from: Interval };
}

const MAX_INDEX = 2 ** 26;

export function parseRanges(text: Text): Ranges {
  const scanner = new Scanner(toUtf8(text));
  const findLine = () => {
    while (scanner.at < scanner.bytes.length && !scanner.findWord()) scanner.nextLine();
    return scanner.at < scanner.bytes.length;
  };
  const readInterval = (): Interval => {
    const ends = [readLeading(scanner, "a number"), readLeading(scanner, "a number")] as const;
    if (scanner.findWord()) scanner.fail(scanner.at, "the line's end");
    findLine();
    return ends;
  };
  const readMark = () => (findLine() ? scanner.readLine() : "");
  let mark = readMark();
  const labels = mark === "y" && findLine() ? { to: readInterval(), from: readInterval() } : undefined;
  if (labels) mark = readMark();
  if (mark !== "x" || !findLine())
    throw new SyntaxError('This is not a range file of svm-scale: it has no line "x".');
  const to = readInterval();
  const features = new Map<number, Interval>();
  while (findLine()) {
    const index = readLeading(scanner, "an index");
    demand(
      Number.isInteger(index) && index >= 0 && index <= MAX_INDEX,
      `The index on line ${scanner.line}`,
      index,
      `from 0 to ${MAX_INDEX}`,
    );
    features.set(index, readInterval());
  }
  return { to, features, labels };
}

export function formatRanges({ to, features, labels }: Ranges): string {
  const lines = [
    ...(labels ? [["y"], labels.to, labels.from] : []),
    ["x"],
    to,
    ...Array.from(features, (entry) => entry.flat()),
  ];
  return lines.map((words) => `${words.join(" ")}\n`).join("");
}

/**
 * Reads a range file of LIBSVM's `svm-scale`, as a scaler for the option `scale` or for a model's `scaler`. Features that
 * it does not list become 0, up to `columns`.
 * @throws If it is no such file, or scales the labels too.
 * @example
 * const model = { ...parseLibsvmModel(modelText), scaler: parseLibsvmRange(rangeText) };
 */
export function parseLibsvmRange(text: Text, options: SparseOptions = {}): Scaler {
  checkSparseOptions(options, ["firstIndex", "columns"]);
  const { firstIndex = 1, columns = 0 } = options;
  const { to, features, labels } = parseRanges(text);
  if (labels)
    throw new RangeError(
      "The range file scales the labels too, which a model cannot: apply it with svmface svm scale -r.",
    );
  const width = [...features.keys()].reduce((most, index) => Math.max(most, index + 1 - firstIndex), columns);
  const [offsets, factors] = [new Float64Array(width), new Float64Array(width)];
  for (const [index, [low, high]] of features) {
    demand(index >= firstIndex, "An index in the range file", index, `at least firstIndex, ${firstIndex}`);
    if (high === low) continue;
    const factor = (to[1] - to[0]) / (high - low);
    factors[index - firstIndex] = factor;
    offsets[index - firstIndex] = low - to[0] / factor;
  }
  return { offsets, factors };
}
