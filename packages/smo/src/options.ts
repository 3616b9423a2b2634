import { checkOptions, demand } from "@svmface/checks";
import type { Matrix, Scaler, TaskOptions } from "@svmface/kernel";
import {
  centreOf,
  checkKernel,
  normsAbout,
  pickVectors,
  range,
  type Vectors,
} from "@svmface/kernel/internal";
import type { SvmType } from "./formulations.js";
import type { Label } from "./model.js";
import { checkPrecomputed, type SvmKernel } from "./precomputed.js";
import { describeColumns, type Scaling } from "./scaler.js";
import { SOLVER_SETTINGS, type SolverSettings } from "./solve.js";
import type { TableColumns } from "./tables/encoding.js";
import type { RecordData } from "./tables/records.js";

/** One row and one label for each example. The model keeps what `parseCsvData` adds about a table's columns. */
export interface MatrixData<L extends Label = Label> extends TableColumns {
  readonly vectors: Matrix;
  /** Classes, or a regression's values. A one-class SVM needs none. */
  readonly labels?: ArrayLike<L>;
}

export type TrainingData<L extends Label = Label> = MatrixData<L> | RecordData;

export interface SvmOptions extends SolverSettings, TaskOptions {
  /** Default "c-svc". */
  readonly type?: SvmType;
  /** A kernel, or the name of one to build from `gamma`, `degree` and `offset`. Default "gaussian". */
  readonly kernel?: "gaussian" | "linear" | "polynomial" | "sigmoid" | "precomputed" | SvmKernel;
  /**
   * Replaces the kernel's gamma. By default, 1 over the scaled data's total variance (gaussian), or over its mean squared
   * length (polynomial, sigmoid). A few rows that lie far from all others do not count.
   */
  readonly gamma?: number;
  /** Of a polynomial kernel given by name. Default 3. */
  readonly degree?: number;
  /** Of a polynomial or sigmoid kernel given by name: LIBSVM's coef0. Default 0. */
  readonly offset?: number;
  /** The cost of an error, in C-SVC and both regressions. Default 1. */
  readonly C?: number;
  /** At most this share of examples are errors, and at least this share support vectors. Default 0.5. */
  readonly nu?: number;
  /** Errors up to this size are free in ε-SVR. In the labels' units; default 0.1. */
  readonly epsilon?: number;
  /** Default "one-vs-one". */
  readonly multiclass?: "one-vs-one" | "one-vs-all";
  /** Scales each column, now and at prediction. Default: none. */
  readonly scale?: Scaling | Scaler;
  /** How much the examples of each label count (default 1). "balanced" makes all classes count the same in total. */
  readonly classWeights?: "balanced" | Readonly<Record<Label, number>>;
  /** How much each example counts (default 1). 0 leaves it out. */
  readonly exampleWeights?: ArrayLike<number>;
  /** Is told if the features differ in scale by orders of magnitude, and of a table's column that is left out. */
  readonly onWarning?: (message: string) => void;
}

export const SVM_OPTIONS = [
  ...(["type", "kernel", "gamma", "degree", "offset", "C", "nu", "epsilon", "multiclass", "scale"] as const),
  ...(["classWeights", "exampleWeights", "executor", "onProgress", "onWarning", "signal"] as const),
  ...SOLVER_SETTINGS,
] as const;

/** Checks the data before the options, as `(rows, labels)` is the commonest mistake. */
export function checkCall<Options extends object>(
  data: TrainingData,
  options: Options,
  names: readonly (keyof Options & string)[],
): void {
  if (typeof data !== "object" || data === null || !("records" in data || "vectors" in data))
    throw new TypeError("Expected the examples as { vectors, labels } or as { records, label }.");
  checkOptions(options, names);
}

/** A row is stray if its squared distance from the centre is so many times that within which 95% of the rows lie. */
const STRAY = 100;

/** One huge value would otherwise make gamma so small that all the other rows look the same. */
function withoutStrays(vectors: Vectors): Vectors {
  const norms = normsAbout(centreOf(vectors), vectors);
  const limit = STRAY * norms.slice().sort()[Math.floor(0.95 * (norms.length - 1))];
  if (limit === 0 || norms.every((norm) => norm <= limit)) return vectors;
  return pickVectors(
    vectors,
    range(0, norms.length).filter((row) => norms[row] <= limit),
  );
}

function defaultGamma(vectors: Vectors, centred: boolean): number {
  const { means, variances } = describeColumns(withoutStrays(vectors));
  const total = variances.reduce((sum, variance, j) => sum + variance + (centred ? 0 : means[j] ** 2), 0);
  return total > 0 ? 1 / total : 1;
}

function buildKernel(
  { kernel = "gaussian", gamma, degree = 3, offset = 0 }: SvmOptions,
  vectors: Vectors,
): SvmKernel {
  if (typeof kernel === "object" && kernel !== null)
    return gamma !== undefined && "gamma" in kernel ? { ...kernel, gamma } : kernel;
  demand(
    ["gaussian", "linear", "polynomial", "sigmoid", "precomputed"].includes(kernel),
    "kernel",
    kernel,
    "gaussian, linear, polynomial, sigmoid, precomputed or a kernel object",
  );
  if (kernel === "linear" || kernel === "precomputed") return { type: kernel };
  gamma ??= defaultGamma(vectors, kernel === "gaussian");
  if (kernel === "gaussian") return { type: kernel, gamma };
  return kernel === "sigmoid" ? { type: kernel, gamma, offset } : { type: kernel, gamma, offset, degree };
}

/** The checked kernel that the options describe. */
export function toKernel(options: SvmOptions, vectors: Vectors): SvmKernel {
  const kernel = buildKernel(options, vectors);
  if (kernel.type === "precomputed") checkPrecomputed(kernel, vectors);
  else checkKernel(kernel, vectors.shape[1]);
  return kernel;
}
