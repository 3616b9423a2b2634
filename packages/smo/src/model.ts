import type { Scaler } from "@svmface/kernel";
import type { Vectors, WeightedSum } from "@svmface/kernel/internal";
import type { Fit } from "./fits.js";
import type { SvmType } from "./formulations.js";
import type { SvmKernel } from "./precomputed.js";
import type { TableColumns } from "./tables/encoding.js";

export type Label = number | string;

/** Which classes a decision function tells apart, as positions in `classes`. */
export interface Sides {
  /** Where the function is positive. Of two classes it is the later one. −1 if the model has no classes. */
  readonly positive: number;
  /** Where the function is negative. −1 means all the others. */
  readonly negative: number;
}

/** One decision function over the model's `vectors`. */
export interface Machine extends WeightedSum, Sides {}

/** P(positive) = 1 / (1 + exp(−(slope · decision + intercept))). */
export interface Sigmoid {
  readonly slope: number;
  readonly intercept: number;
}

/** A trained SVM: immutable plain data, apart from a custom kernel's function. */
export interface SvmModel<L extends Label = Label> extends TableColumns {
  readonly type: SvmType;
  readonly kernel: SvmKernel;
  /** The support vectors, after scaling. Under the linear kernel, one weight vector for each machine, if those are fewer. */
  readonly vectors: Vectors;
  /** The labels in sorted order. Empty for one-class and regression. */
  readonly classes: readonly L[];
  /** Positions in `classes`; the earlier wins a tied vote. As in LIBSVM, it is the order in which they first came. */
  readonly precedence: readonly number[];
  /** One-vs-one: the pairs (0, 1), (0, 2), …, (1, 2), …. One-vs-all: one for each class. Otherwise just one. */
  readonly machines: readonly Machine[];
  readonly scaler?: Scaler;
  /** How much the examples of each of `classes` counted, if not all the same. */
  readonly classWeights?: readonly number[];
  /** Of a regression that LIBSVM's `-b 1` was given to: the scale of a Laplace distribution that fits its errors. */
  readonly errorScale?: number;
  /** 0 if the command trained it on a LIBSVM file whose indices count from 0. */
  readonly firstIndex?: 0;
  /** One for each machine: see `calibrate`. */
  readonly calibration?: readonly Sigmoid[];
  /** How each machine's training ended, with its weights by training row. Empty if it came from a LIBSVM file, or was reduced. */
  readonly fits: readonly Fit[];
}

export const isClassifier = (type: SvmType): boolean => type === "c-svc" || type === "nu-svc";

/** Numbers by value, and strings by code unit, so that the order is the same in every locale. */
export const sortLabels = <L extends Label>(labels: Iterable<L>): L[] =>
  [...labels].sort((a, b) => (a < b ? -1 : a > b ? 1 : 0));
