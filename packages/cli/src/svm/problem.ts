// What train and grid share: the examples, and the library's options for LIBSVM's flags.
import { valuesOf } from "@svmface/kernel/internal";
import { readAs } from "@svmface/node/io";
import { type Label, parseLibsvmRange, type Scaler, type SvmOptions, type SvmType } from "@svmface/smo";
import { note, warn } from "../terminal.js";
import { type SvmArguments, TABLE_FLAGS } from "./arguments.js";
import { type Data, isTable, readData } from "./data.js";

export const NUMERIC_FLAGS = "-[stdgrcnpmehv]|-w.+|--jobs";
export const TEXTUAL_FLAGS = `--scale|--range|${TABLE_FLAGS}`;

/** The flag of each parameter that a grid can search. */
export const FLAGS = { C: "-c", gamma: "-g", nu: "-n", epsilon: "-p" } as const;

const TYPES = ["c-svc", "nu-svc", "one-class", "epsilon-svr", "nu-svr"] as const;
const KERNELS = ["linear", "polynomial", "gaussian", "sigmoid", "precomputed"] as const;

export interface Problem {
  readonly data: Data;
  /** Without the parameters of `FLAGS`. */
  readonly options: SvmOptions & { readonly type: SvmType };
  readonly hasGamma: boolean;
  /** About the memory that a thread needs for it. */
  readonly bytes: number;
}

/** The scaler of the range file, if one is given. */
export async function readRange(
  args: SvmArguments,
  { vectors, firstIndex }: Data,
  width = 0,
): Promise<Scaler | undefined> {
  const path = args.text("--range");
  const columns = Math.max(width, vectors.shape[1]);
  return path === undefined
    ? undefined
    : readAs(path, (bytes) => parseLibsvmRange(bytes, { firstIndex, columns }));
}

/** As in LIBSVM, a weight for a class that is not there is passed over. */
function classWeightsOf(args: SvmArguments, labels: readonly Label[]): SvmOptions["classWeights"] {
  const weights = [...args.flags.keys()].flatMap((flag) => {
    if (!flag.startsWith("-w")) return [];
    const label = typeof labels[0] === "number" ? Number(flag.slice(2)) : flag.slice(2);
    if (labels.includes(label)) return [[label, args.number(flag)]];
    warn(`no example has the label ${flag.slice(2)}, so ${flag} has no effect.`);
    return [];
  });
  return Object.fromEntries(weights);
}

function noteLabels({ labelColumn }: Data): void {
  if (labelColumn === undefined) note("No column holds labels.");
  else
    note(
      `The labels are ${typeof labelColumn === "string" ? `the column "${labelColumn}"` : `column ${labelColumn}, counting from 0`}.`,
    );
}

export async function readProblem(path: string, args: SvmArguments): Promise<Problem> {
  const type = args.numbered("-s", TYPES, 0);
  const kernel = args.numbered("-t", KERNELS, 2);
  const scaling = args.oneOf("--scale", ["standard", "range"]);
  if (scaling && args.has("--range")) throw new Error("Give --scale or --range, but not both.");
  const precomputed = kernel === "precomputed";
  const data = await readData(path, args, { precomputed, optionalLabel: type === "one-class" });
  const { vectors, labels, ownColumns } = data;
  if (ownColumns?.includes(-1))
    throw new Error(
      `With -t 4, each line of ${path} needs 0:N after its label, where N is that example's number from 1.`,
    );
  if (isTable(path) && !(args.has("-q") && args.has("--label"))) noteLabels(data);

  const cacheSize = Math.min(args.number("-m") ?? 100, 1024);
  const options = {
    type,
    kernel: precomputed ? { type: kernel, columns: ownColumns } : kernel,
    degree: args.number("-d"),
    offset: args.number("-r"),
    scale: scaling ?? (await readRange(args, data)),
    shrinking: args.numbered("-h", [false, true], 1),
    tolerance: args.number("-e"),
    cacheSize,
    classWeights: type === "c-svc" ? classWeightsOf(args, labels) : undefined,
    maxIterations: Math.max(1e7, 100 * vectors.shape[0]),
    onWarning: (message: string) =>
      warn(message.includes("differ in scale") ? `${message} Try --scale standard.` : message),
  };
  const bytes = (cacheSize + 100) * 2 ** 20 + 32 * valuesOf(vectors).length;
  return { data, options, hasGamma: kernel !== "linear" && !precomputed, bytes };
}
