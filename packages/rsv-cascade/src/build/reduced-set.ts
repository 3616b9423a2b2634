import { checkOptions, demandCount } from "@svmface/checks";
import { type Expansion, evaluateExpansion, type TaskOptions } from "@svmface/kernel";
import type { Label, SvmModel } from "@svmface/smo";
import { dot } from "./algebra.js";
import { grow } from "./greedy.js";
import { assess, optimise } from "./joint.js";
import { type ReducedModel, type ReduceModelOptions, reduceModel } from "./model/reduce-model.js";
import { TASK_OPTIONS } from "./options.js";
import { checkedSvm, createTarget, type GaussianExpansion } from "./target.js";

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
  checkOptions(options, ["size", "seed", ...TASK_OPTIONS]);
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
  set: Pick<Expansion, "vectors">,
  options: RefineOptions = {},
): Promise<GaussianExpansion> {
  checkOptions(options, ["iterations", ...TASK_OPTIONS]);
  const { iterations = 100 } = options;
  demandCount("iterations", iterations, 0);
  const target = createTarget(svm);
  const start = assess(target, [], target.toPoints(set.vectors, "reduced vectors")).basis;
  return target.toExpansion(await optimise(target, start, 0, iterations, options));
}

/**
 * Shrinks a Gaussian model to at most `size` vectors, which its machines share. The result predicts and saves like any
 * other model. With `data`, the weights are fitted to those rows, and the result has an `agreement`.
 * @example
 * const small = await reduce(model, { size: 200, data: vectors });
 * @throws RangeError if the kernel is not Gaussian, `size` is under the number of classes, or `data` does not fit the model.
 */
export function reduce<L extends Label>(
  model: SvmModel<L>,
  options?: ReduceModelOptions,
): Promise<ReducedModel<L>>;
/**
 * Shrinks a Gaussian expansion to at most `size` vectors, by both of Burges's phases. One that is already that small is
 * returned as it is.
 * @example
 * const small = await reduce(toExpansion(model), { size: 20 });
 * const scores = evaluateExpansion(small, vectors);
 * @throws As `buildReducedSet`.
 */
export function reduce(
  svm: Expansion,
  options?: ReducedSetOptions & RefineOptions,
): Promise<GaussianExpansion>;
export async function reduce(svm: SvmModel | Expansion, options: ReduceModelOptions = {}) {
  return isModel(svm) ? reduceModel(svm, options) : reduceExpansion(svm, options);
}

const isModel = (svm: SvmModel | Expansion): svm is SvmModel => svm instanceof Object && "machines" in svm;

async function reduceExpansion(
  svm: Expansion,
  options: ReducedSetOptions & RefineOptions,
): Promise<GaussianExpansion> {
  checkOptions(options, ["size", "seed", "iterations", ...TASK_OPTIONS]);
  const { size = 100, seed, iterations = 100, ...task } = options;
  demandCount("size", size);
  demandCount("iterations", iterations, 0);
  const gaussian = checkedSvm(svm);
  if (gaussian.weights.length <= size) return gaussian;
  const set = await buildReducedSet(svm, { size, seed, ...task });
  return refineReducedSet(svm, set, { iterations, ...task });
}

/**
 * ‖w − w̄‖ of Definition 4.1: how far apart two expansions are in the kernel's feature space. Biases aside, their scores
 * differ by at most this on any input.
 * @throws RangeError unless both have the same Gaussian kernel and the same scaler.
 */
export function distanceBetween(first: Expansion, second: Expansion): number {
  const [a, b] = [checkedSvm(first), checkedSvm(second)];
  if (a.kernel.gamma !== b.kernel.gamma) {
    throw new RangeError(`The expansions have different gammas: ${a.kernel.gamma} and ${b.kernel.gamma}.`);
  }
  if (JSON.stringify(a.scaler) !== JSON.stringify(b.scaler))
    throw new RangeError("The expansions have different scalers.");
  const product = (u: GaussianExpansion, v: GaussianExpansion) =>
    dot(u.weights, evaluateExpansion({ ...v, bias: 0, scaler: undefined }, u.vectors));
  return Math.sqrt(Math.max(0, product(a, a) - 2 * product(a, b) + product(b, b)));
}
