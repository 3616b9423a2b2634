import type { ExecutorOptions } from "./executor.js";
import type { Matrix } from "./matrix.js";

/** k(x, z) = exp(−gamma · ‖x − z‖²). */
export interface GaussianKernel {
  readonly type: "gaussian";
  readonly gamma: number;
}

/** The sum of one Gaussian kernel for each part. A part lists the columns that it reads; parts may overlap. */
export interface PartsKernel {
  readonly type: "parts";
  readonly gamma: number;
  readonly parts: readonly (readonly number[])[];
}

/** k(x, z) = x·z. */
export interface LinearKernel {
  readonly type: "linear";
}

/** k(x, z) = (gamma · x·z + offset)^degree. */
export interface PolynomialKernel {
  readonly type: "polynomial";
  readonly gamma: number;
  readonly offset: number;
  readonly degree: number;
}

/** k(x, z) = tanh(gamma · x·z + offset). It is not positive definite, so a solver finds only a local optimum. */
export interface SigmoidKernel {
  readonly type: "sigmoid";
  readonly gamma: number;
  readonly offset: number;
}

/** Your own symmetric function. It must neither change nor keep its arguments. */
export interface CustomKernel {
  readonly type: "custom";
  readonly evaluate: (x: Float64Array, z: Float64Array) => number;
}

export type Kernel =
  GaussianKernel | PartsKernel | LinearKernel | PolynomialKernel | SigmoidKernel | CustomKernel;

/** Column j of a row becomes (x − offsets[j]) · factors[j]. */
export interface Scaler {
  readonly offsets: Float64Array;
  readonly factors: Float64Array;
}

/** f(x) = Σ weights[i] · k(vectors[i], x) + bias. An SVM and a reduced set are both one. */
export interface Expansion<K extends Kernel = Kernel> {
  readonly kernel: K;
  readonly vectors: Matrix;
  readonly weights: Float64Array;
  readonly bias: number;
  /** Is applied to x first. `vectors` are already scaled. */
  readonly scaler?: Scaler;
}

/** Two-class examples: one row and one label, +1 or −1, for each. */
export interface Examples {
  readonly vectors: Matrix;
  readonly labels: ArrayLike<number>;
}

/** An expansion over some of the examples, positive on the class +1. */
export interface Solution<K extends Kernel = Kernel> extends Expansion<K> {
  /** The row in the examples of each of `vectors`. */
  readonly support: Int32Array;
}

/** A solver that cannot be sent elsewhere ignores the `executor`. */
export interface SolveOptions extends ExecutorOptions {
  /** A hint: a weight for each example from an earlier solution, and 0 for new examples. */
  readonly warmStart?: ArrayLike<number>;
}

/** Anything that turns examples into an expansion. */
export type Solver<K extends Kernel = Kernel> = (
  examples: Examples,
  options?: SolveOptions,
) => Promise<Solution<K>>;

/**
 * Batches on demand, so that the examples never all sit in memory. Each call is one pass over them. A source that
 * mines for hard examples is given the current classifier, if there is one, and may leave out what it gets right.
 */
export type ExampleSource = (current?: Expansion) => Iterable<Examples> | AsyncIterable<Examples>;
