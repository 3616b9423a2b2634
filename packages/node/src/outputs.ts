// The one rule for every command: a file is replaced only if it is our own earlier output of that kind, and an input never is.
import type { BigIntStats } from "node:fs";
import { open } from "node:fs/promises";
import { checkOptions, demand } from "@svmface/checks";
import { fileError, identityOf, statOf } from "./files.js";
import { hasMarkedTime, isSigned, isSignedText, type MediaKind } from "./signature.js";
import { streamAt, targetOf } from "./write-file.js";

export type OutputKind = MediaKind | "report" | "detector" | "SVM" | "list of predictions" | "range file";

export interface OutputOptions {
  /** What is about to be written. */
  readonly kind: OutputKind;
  /** The files that are read. None of them may be an output, by any name or link. */
  readonly inputs?: readonly string[];
  /** Whether any file but an input may be replaced. Default false. */
  readonly force?: boolean;
  /** For a list of predictions: the classes that it may hold, besides numbers. */
  readonly classes?: readonly (string | number)[];
}

/** A file's whole lines among its first bytes, its last bytes, and whether its time has our mark. */
interface Sample {
  readonly start: string;
  readonly end: Buffer;
  readonly marked: boolean;
}

/** Every page that we write has this near its start. */
export const GENERATOR_TAG = '<meta name="generator" content="svmface">';
const SAMPLE_BYTES = 2 ** 16;

/** Whether a file's start is that of one of our models of a kind. */
export const isModel = (start: string, kind: string): boolean =>
  start.startsWith("SVMF") && start.slice(0, 64).includes(`{"kind":"${kind}"`);

/** Whether each line is a class, or a class and its probabilities. */
function isPredictions(start: string, classes: OutputOptions["classes"] = []): boolean {
  const known = new Set(classes.map(String));
  const isPrediction = (text: string) => known.has(text) || /^-?\d+(\.\d+)?(e[-+]\d+)?$/.test(text);
  const [first, ...rest] = start.split("\n").slice(0, -1);
  if (!first?.startsWith("labels ")) return start.endsWith("\n") && [first, ...rest].every(isPrediction);
  return rest.length > 0 && rest.every((line) => /\S( \d[\d.e-]*){2,}$/.test(line));
}

const RECOGNISERS: Record<OutputKind, (file: Sample, classes: OutputOptions["classes"]) => boolean> = {
  drawing: ({ end }) => isSigned(end, "drawing"),
  "redacted copy": ({ end }) => isSigned(end, "redacted copy"),
  crop: ({ end }) => isSigned(end, "crop"),
  report: ({ start }) => start.slice(0, 256).includes(GENERATOR_TAG),
  detector: ({ start }) => isModel(start, "detector"),
  SVM: ({ start, end }) =>
    isModel(start, "svm") || (isSignedText(end) && /^svm_type \w+\nkernel_type /.test(start)),
  "list of predictions": ({ start, marked }, classes) => marked && isPredictions(start, classes),
  "range file": ({ start, end }) =>
    isSignedText(end) && /^(y\n.+\n.+\n)?x\n[-\d.e+]+ [-\d.e+]+\n/.test(start),
};

async function readSample(path: string, stats: BigIntStats): Promise<Sample> {
  const size = Number(stats.size);
  const file = await open(path);
  const length = Math.min(size, SAMPLE_BYTES);
  const readAt = async (position: number) =>
    (await file.read(Buffer.alloc(length), 0, length, position)).buffer;
  try {
    const start = (await readAt(0)).toString();
    return {
      start: size > length ? start.replace(/(?<=\n)[^\n]*$/, "") : start,
      end: await readAt(size - length),
      marked: hasMarkedTime(stats),
    };
  } finally {
    await file.close();
  }
}

async function checkOutput(
  path: string,
  inputs: ReadonlySet<unknown>,
  options: OutputOptions,
): Promise<void> {
  const { kind, force, classes } = options;
  const target = await targetOf(path);
  const existing = await statOf(target);
  if (existing?.isDirectory()) throw new Error("it is a folder");
  if (!existing?.isFile()) return;
  if (inputs.has(identityOf(existing))) throw new Error("it is also an input");
  if (force || existing.size === 0n || (await streamAt(path))) return;
  if (!RECOGNISERS[kind](await readSample(target, existing), classes))
    throw new Error(`it is already there, and is no ${kind} that svmface wrote; --force replaces it`);
}

/**
 * Makes sure that writing some files would lose nothing. Call it before the work begins.
 * @throws Error of one sentence if a path is an input or a folder; or, without `force`, a file that svmface did not write as that kind.
 * @example
 * await checkOutputs(["drawn.jpg"], { kind: "drawing", inputs: ["photo.jpg"] });
 */
export async function checkOutputs(paths: readonly string[], options: OutputOptions): Promise<void> {
  checkOptions(options, ["kind", "inputs", "force", "classes"]);
  const { kind, inputs = [] } = options;
  demand(Object.hasOwn(RECOGNISERS, kind), "kind", kind, `one of: ${Object.keys(RECOGNISERS).join(", ")}`);
  const found = await Promise.all(inputs.map(async (input) => statOf(await targetOf(input))));
  const identities = new Set(found.map((stats) => stats && identityOf(stats)));
  for (const path of paths)
    await checkOutput(path, identities, options).catch((cause) => {
      throw fileError("write", path, cause);
    });
}
