// The two cascades that need nothing but the SVM.

import { checkOptions, demand, demandCount } from "@svmface/checks";
import type { Expansion } from "@svmface/kernel";
import type { Cascade, Shape } from "../cascade.js";
import { disjointCascade, markBlocks, nestedCascade, shapeFor } from "./assemble.js";
import type { Basis } from "./basis.js";
import { grow } from "./greedy.js";
import { type BlockOptions, constraintFor } from "./haar.js";
import { optimise } from "./joint.js";
import { subtask, TASK_OPTIONS } from "./options.js";
import type { ReducedSetOptions, RefineOptions } from "./reduced-set.js";
import { createTarget } from "./target.js";

export interface CascadeOptions extends ReducedSetOptions {
  /** The layout of the input. Default: a plain vector. */
  readonly shape?: Shape;
  /** Makes the vectors Haar-like. The input must then be grey values from 0 to 255, and `shape` be given. Default: false. */
  readonly blocks?: boolean | BlockOptions;
}

export const CASCADE_OPTIONS = ["size", "seed", "shape", "blocks", ...TASK_OPTIONS] as const;

export interface StageOptions extends CascadeOptions {
  /** The number of vectors that each stage uses, in rising order. It replaces `size`. Default: 1, 2, … `size`. */
  readonly exits?: readonly number[];
}

function stageSizesOf({ size = 100, exits }: StageOptions): readonly number[] {
  demandCount("size", size);
  if (!exits) return Array.from({ length: size }, (_, i) => i + 1);
  demand(Array.isArray(exits) && exits.length > 0, "exits", exits, "a list of the stages' sizes");
  for (const [i, vectors] of exits.entries()) demandCount(`exits[${i}]`, vectors, (exits[i - 1] ?? 0) + 1);
  return exits;
}

/**
 * Romdhani's cascade (§4.3.2): stage n uses the first n vectors of one greedy reduced set, with weights of its own.
 * With `blocks` it is the H-RVM of Rätsch et al. No stage rejects early until `setThresholds` is applied.
 * @example
 * const open = await buildRomdhaniCascade(svm, { exits: [4, 16, 64] });
 * const cascade = setThresholds(open, positives, { recall: 0.99 });
 * @throws RangeError if `exits` does not rise or the shape does not fit; otherwise as `buildReducedSet`.
 */
export async function buildRomdhaniCascade(svm: Expansion, options: StageOptions = {}): Promise<Cascade> {
  checkOptions(options, ["exits", ...CASCADE_OPTIONS]);
  const sizes = stageSizesOf(options);
  const target = createTarget(svm, options.seed);
  const shape = shapeFor(svm, options.shape);
  const constrain = constraintFor(target, shape, options.blocks);
  const size = sizes[sizes.length - 1];
  let basis: Basis = [];
  for (let length = 0; length < size; length++) {
    const task = subtask(options, "adding reduced vectors", length / size);
    basis = constrain(await grow(target, basis, length + 1, task), length);
  }
  return markBlocks(nestedCascade(target, basis, sizes, shape), Boolean(options.blocks));
}

/**
 * The Burges cascade (§4.3.1): each stage is a jointly optimised reduced set of its own, so a stage of n vectors costs n
 * more kernel evaluations. No stage rejects early until `setThresholds` is applied.
 * @throws As `buildRomdhaniCascade`.
 */
export async function buildBurgesCascade(
  svm: Expansion,
  options: StageOptions & RefineOptions = {},
): Promise<Cascade> {
  checkOptions(options, ["exits", "iterations", ...CASCADE_OPTIONS]);
  const { iterations = 100 } = options;
  demandCount("iterations", iterations, 0);
  const sizes = stageSizesOf(options);
  const target = createTarget(svm, options.seed);
  const shape = shapeFor(svm, options.shape);
  const constrain = constraintFor(target, shape, options.blocks);
  const bases: Basis[] = [];
  for (const size of sizes) {
    const task = subtask(options, "building stages", bases.length / sizes.length);
    // The stage before is a far better start than a greedy set.
    const start = await grow(target, bases.at(-1) ?? [], size, task);
    bases.push(constrain(await optimise(target, start, 0, iterations, task), 0));
  }
  return markBlocks(disjointCascade(target, bases, shape), Boolean(options.blocks));
}
