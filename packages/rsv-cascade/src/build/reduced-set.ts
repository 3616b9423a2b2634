import { demandCount } from "@svmface/checks";
import { type Expansion, evaluateExpansion, type TaskOptions } from "@svmface/kernel";
import { shapeOf } from "@svmface/kernel/internal";
import { dot } from "./algebra.js";
import { grow } from "./greedy.js";
import { assess, optimise } from "./joint.js";
import { createTarget, type GaussianExpansion, gaussianKernelOf } from "./target.js";

export interface ReducedSetOptions extends TaskOptions {
  /** The number of vectors. Default: 100. */
  readonly size?: number;
  /** Chooses where the search for each vector starts. Default: 0. */
  readonly seed?: number;
}

export interface RefineOptions extends TaskOptions {
  /** The most steps of joint optimisation. Default: 100. */
  readonly iterations?: number;
}

/**
 * Burges's phase 1: approximates an SVM with vectors found one at a time, each for what those before it leave over. The
 * weights are the least-squares ones. With the same seed, a smaller set is the start of a larger one.
 * @throws RangeError if the kernel is not Gaussian, the SVM is empty or holds over 2²⁸ values (zeros included), or
 * `size` is no positive integer.
 */
export async function buildReducedSet(
  svm: Expansion,
  options: ReducedSetOptions = {},
): Promise<GaussianExpansion> {
  const { size = 100, seed } = options;
  demandCount("size", size);
  const target = createTarget(svm, seed);
  return target.toExpansion(await grow(target, [], size, options));
}

/**
 * Burges's phase 2: moves all the vectors of `set` together, and solves for their weights. The result is never further
 * from the SVM.
 * @throws RangeError if the set is empty or its vectors are not as long as the SVM's; otherwise as `buildReducedSet`.
 */
export async function refineReducedSet(
  svm: Expansion,
  set: Pick<GaussianExpansion, "vectors">,
  options: RefineOptions = {},
): Promise<GaussianExpansion> {
  const { iterations = 100 } = options;
  demandCount("iterations", iterations, 0);
  const target = createTarget(svm);
  const start = assess(target, [], target.toPoints(set.vectors, "reduced vectors")).basis;
  return target.toExpansion(await optimise(target, start, 0, iterations, options));
}

/**
 * Shrinks a Gaussian SVM to at most `size` vectors, by both of Burges's phases. One that is already that small is
 * returned as it is.
 * @throws As `buildReducedSet`.
 */
export async function reduce(
  svm: Expansion,
  options: ReducedSetOptions & RefineOptions = {},
): Promise<GaussianExpansion> {
  const { size = 100 } = options;
  demandCount("size", size);
  if (shapeOf(svm.vectors)[0] <= size) return { ...svm, kernel: gaussianKernelOf(svm) };
  return refineReducedSet(svm, await buildReducedSet(svm, options), options);
}

/**
 * ‖w − w̄‖ of Definition 4.1: how far apart two expansions are in the kernel's feature space. Biases aside, their scores
 * differ by at most this on any input.
 * @throws RangeError if their kernels differ.
 */
export function distanceBetween(a: GaussianExpansion, b: GaussianExpansion): number {
  if (a.kernel.gamma !== b.kernel.gamma) {
    throw new RangeError(`The expansions have different gammas: ${a.kernel.gamma} and ${b.kernel.gamma}.`);
  }
  const product = (u: GaussianExpansion, v: GaussianExpansion) =>
    dot(u.weights, evaluateExpansion({ ...v, bias: 0 }, u.vectors));
  return Math.sqrt(Math.max(0, product(a, a) - 2 * product(a, b) + product(b, b)));
}
