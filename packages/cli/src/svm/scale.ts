// LIBSVM's svm-scale.
import { readRow, type Vectors } from "@svmface/kernel/internal";
import { checkOutputs, readAs, signText, writeFileSafely } from "@svmface/node/io";
import {
  describeColumns,
  formatRanges,
  type Interval,
  parseRanges,
  type Ranges,
} from "@svmface/smo/internal";
import { print } from "../terminal.js";
import { SvmArguments } from "./arguments.js";
import { isTable, readData } from "./data.js";

const LINES_PER_PRINT = 1000;

const rescale = (value: number, [low, high]: Interval, to: Interval) =>
  value === high ? to[1] : to[0] + ((to[1] - to[0]) * (value - low)) / (high - low);

function toInterval([low, high]: readonly number[], flags: string): Interval {
  if (low < high) return [low, high];
  throw new Error(`With ${flags}, the lower end must be below the upper one.`);
}

function measure(vectors: Vectors, labels: readonly number[], args: SvmArguments): Ranges {
  const { lows, highs } = describeColumns(vectors);
  const varying = [...lows.keys()].filter((index) => lows[index] < highs[index]);
  const ends = args.numbers("-y");
  const from = [labels.reduce((a, b) => Math.min(a, b)), labels.reduce((a, b) => Math.max(a, b))] as const;
  return {
    to: toInterval([args.number("-l") ?? -1, args.number("-u") ?? 1], "-l and -u"),
    features: new Map(varying.map((index) => [index, [lows[index], highs[index]]])),
    labels: ends && { to: toInterval(ends, "-y"), from },
  };
}

export async function scale(words: readonly string[]): Promise<void> {
  const args = new SvmArguments(words, "scale DATA", "-[luy]", "-[sr]");
  const [path] = args.files;
  const [saveTo, restoreFrom] = [args.text("-s"), args.text("-r")];
  if (isTable(path)) throw new Error("A table is scaled as it is trained, with svmface svm train --scale.");
  if (saveTo && restoreFrom) throw new Error("Give -s or -r, but not both.");
  if (saveTo)
    await checkOutputs([saveTo], { kind: "range file", inputs: [path], force: args.has("--force") });
  const data = await readData(path, args, { firstIndex: 0 });
  const { vectors } = data;
  const labels = data.labels.map(Number);
  const ranges = restoreFrom ? await readAs(restoreFrom, parseRanges) : measure(vectors, labels, args);
  if (saveTo) await writeFileSafely(saveTo, signText(formatRanges(ranges)));

  const features = [...ranges.features].filter(([, [low, high]]) => low !== high).sort(([a], [b]) => a - b);
  const row = new Float64Array(vectors.shape[1]);
  function formatLine(label: number, i: number): string {
    readRow(vectors, i, row);
    const pairs = features.flatMap(([index, from]) => {
      const value = rescale(row[index] ?? 0, from, ranges.to);
      return value === 0 ? [] : `${index}:${Number(value.toPrecision(12))}`;
    });
    return [ranges.labels ? rescale(label, ranges.labels.from, ranges.labels.to) : label, ...pairs].join(" ");
  }
  for (let first = 0; first < labels.length; first += LINES_PER_PRINT)
    print(labels.slice(first, first + LINES_PER_PRINT).map((label, i) => formatLine(label, first + i)));
}
