import { demand } from "@svmface/checks";
import type { Kernel, Matrix, TaskOptions } from "@svmface/kernel";
import { checkKernel, type Vectors } from "@svmface/kernel/internal";
import type { SvmType } from "./formulations.js";
import type { Label, SvmModel } from "./model.js";
import { describeColumns, type Scaling } from "./scaler.js";
import type { SolverSettings } from "./solve.js";

/** One row and one label for each example. */
export interface TrainingData<L extends Label = Label> {
  readonly vectors: Matrix;
  /** Classes, or a regression's values. A one-class SVM needs none. */
  readonly labels?: ArrayLike<L>;
}

export interface SvmOptions extends SolverSettings, TaskOptions {
  /** Default "c-svc". */
  readonly type?: SvmType;
  /** A kernel, or the name of one to build from `gamma`, `degree` and `offset`. Default "gaussian". */
  readonly kernel?: "gaussian" | "linear" | "polynomial" | "sigmoid" | Kernel;
  /**
   * Replaces the kernel's gamma. By default, 1 over the scaled data's total variance (gaussian), or over its mean squared
   * length (polynomial, sigmoid).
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
  readonly scale?: Scaling;
  /** How much the examples of each label count (default 1). "balanced" makes all classes count the same in total. */
  readonly classWeights?: "balanced" | Readonly<Record<Label, number>>;
  /** How much each example counts (default 1). 0 leaves it out. */
  readonly exampleWeights?: ArrayLike<number>;
  /** A model to start from, trained on the same rows or on the first of them. It changes only the time taken. */
  readonly warmStart?: SvmModel;
}

const NAMES = `type kernel gamma degree offset C nu epsilon multiclass scale classWeights exampleWeights warmStart
  tolerance cacheSize shrinking maxIterations onProgress signal`;

/** A misspelt option would otherwise train the wrong model without a word. */
export function checkOptions(options: SvmOptions): void {
  const names = NAMES.split(/\s+/);
  const unknown = Object.keys(options).find((name) => !names.includes(name));
  if (unknown) throw new TypeError(`There is no option "${unknown}": the options are ${names.join(", ")}.`);
  const { scale = "range", multiclass = "one-vs-one" } = options;
  demand(scale === "range" || scale === "standard", "scale", scale, '"range" or "standard"');
  demand(
    multiclass === "one-vs-one" || multiclass === "one-vs-all",
    "multiclass",
    multiclass,
    '"one-vs-one" or "one-vs-all"',
  );
}

function defaultGamma(vectors: Vectors, centred: boolean): number {
  const { means, variances } = describeColumns(vectors);
  const total = variances.reduce((sum, variance, j) => sum + variance + (centred ? 0 : means[j] ** 2), 0);
  return total > 0 ? 1 / total : 1;
}

function buildKernel(
  { kernel = "gaussian", gamma, degree = 3, offset = 0 }: SvmOptions,
  vectors: Vectors,
): Kernel {
  if (typeof kernel === "object")
    return gamma !== undefined && "gamma" in kernel ? { ...kernel, gamma } : kernel;
  demand(
    ["gaussian", "linear", "polynomial", "sigmoid"].includes(kernel),
    "kernel",
    kernel,
    "gaussian, linear, polynomial, sigmoid or a kernel object",
  );
  if (kernel === "linear") return { type: kernel };
  gamma ??= defaultGamma(vectors, kernel === "gaussian");
  if (kernel === "gaussian") return { type: kernel, gamma };
  return kernel === "sigmoid" ? { type: kernel, gamma, offset } : { type: kernel, gamma, offset, degree };
}

/** The checked kernel that the options describe. */
export function toKernel(options: SvmOptions, vectors: Vectors): Kernel {
  const kernel = buildKernel(options, vectors);
  checkKernel(kernel, vectors.shape[1]);
  return kernel;
}
