// The cascades of §4.4. Each stage adds one vector, as in Romdhani's; but runs of vectors are optimised together, and put in
// the order that rejects negatives soonest.

import { checkOptions, demand, demandCount } from "@svmface/checks";
import type { Expansion, TaskOptions } from "@svmface/kernel";
import type { Cascade } from "../cascade.js";
import { leastBy } from "./algebra.js";
import { markBlocks, nestedCascade, shapeFor } from "./assemble.js";
import type { Basis } from "./basis.js";
import { CASCADE_OPTIONS, type CascadeOptions } from "./cascades.js";
import { addVector, grow } from "./greedy.js";
import { type Constraint, constraintFor } from "./haar.js";
import { optimise } from "./joint.js";
import { subtask } from "./options.js";
import { CALIBRATION_OPTIONS, type Calibration, createSieve, type Draft, type Sieve } from "./sieve.js";
import { createTarget, type Target } from "./target.js";
import { setThresholds } from "./thresholds.js";

export interface CalibratedOptions extends CascadeOptions, Calibration {
  /** The most steps of each joint optimisation. Default: 100 for the Optimal Set, and 10 for the others. */
  readonly iterations?: number;
}

const CALIBRATED_OPTIONS = [...CALIBRATION_OPTIONS, "iterations", ...CASCADE_OPTIONS] as const;

export interface SubsetOptions extends CalibratedOptions {
  /** The most vectors that one merge optimises together. Default: 8. */
  readonly maxSubset?: number;
  /**
   * Whether a merge may take in vectors of earlier merges. Algorithm 4.2 does not allow it, which is several times quicker
   * to build but gives a cascade that is slower to run. Default: true.
   */
  readonly overlap?: boolean;
  /**
   * Stop before `size` vectors once at most this share of the negatives passes. The thesis takes the SVM's own
   * false-positive rate, plus a little. Default: never.
   */
  readonly stopRate?: number;
}

export interface Builder {
  readonly target: Target;
  readonly sieve: Sieve;
  readonly constrain: Constraint;
  readonly size: number;
  readonly iterations: number;
}

async function build(
  svm: Expansion,
  options: CalibratedOptions,
  defaultIterations: number,
  design: (builder: Builder) => Promise<Draft>,
): Promise<Cascade> {
  const { size = 100, iterations = defaultIterations, recall, margin } = options;
  demandCount("size", size);
  demandCount("iterations", iterations, 0);
  const target = createTarget(svm, options.seed);
  const shape = shapeFor(svm, options.shape);
  const constrain = constraintFor(target, shape, options.blocks);
  const sieve = createSieve(target, size, options);
  const { basis } = await design({ target, sieve, constrain, size, iterations });
  const sizes = basis.map((_, i) => i + 1);
  const cascade = markBlocks(nestedCascade(target, basis, sizes, shape), Boolean(options.blocks));
  // A cascade that stopped early keeps the thresholds that it was designed with.
  const share = basis.length / size;
  const kept = typeof recall === "number" ? recall ** share : recall?.slice(0, basis.length);
  return setThresholds(cascade, options.positives, { recall: kept, margin });
}

/** The draft followed by the members of `basis` beyond it, optimised together and then ordered. */
async function appendSubset(builder: Builder, draft: Draft, basis: Basis, task: TaskOptions): Promise<Draft> {
  const from = draft.basis.length;
  const optimised = await optimise(builder.target, basis, from, builder.iterations, task);
  return builder.sieve.append(draft, builder.constrain(optimised, from).slice(from), task);
}

/**
 * The Optimal Set cascade (§4.4.3): all the vectors are optimised together, then ordered. Its thresholds are set.
 * @throws RangeError if the examples are missing or of the wrong length, an option is out of range, or the
 * kernel is not Gaussian.
 */
export async function buildOptimalSetCascade(svm: Expansion, options: CalibratedOptions): Promise<Cascade> {
  checkOptions(options, CALIBRATED_OPTIONS);
  return build(svm, options, 100, async (builder) => {
    const greedy = await grow(builder.target, [], builder.size, options);
    return appendSubset(builder, builder.sieve.empty, greedy, options);
  });
}

/**
 * The Pair Optimisation cascade (§4.4.4): the vectors are optimised two at a time. Its thresholds are set.
 * @throws As `buildOptimalSetCascade`.
 */
export async function buildPairCascade(svm: Expansion, options: CalibratedOptions): Promise<Cascade> {
  checkOptions(options, CALIBRATED_OPTIONS);
  return build(svm, options, 10, async (builder) => {
    const { target, sieve, size } = builder;
    let draft = sieve.empty;
    for (let length = 0; length < size; length += 2) {
      const task = subtask(options, "adding pairs", length / size);
      const greedy = await grow(target, draft.basis, Math.min(length + 2, size), task);
      draft = await appendSubset(builder, draft, greedy, task);
    }
    return draft;
  });
}

/** The cheapest of the draft itself and of those in which its last 2, 3, … `longest` vectors are merged into a subset. */
export async function mergeTail(
  builder: Builder,
  draft: Draft,
  longest: number,
  task: TaskOptions,
): Promise<Draft> {
  const drafts = [draft];
  for (let start = draft.previous?.previous; start && drafts.length < longest; start = start.previous) {
    drafts.push(await appendSubset(builder, start, draft.basis, task));
  }
  return leastBy(drafts, ({ cost }) => cost);
}

/**
 * The Incremental Subset Optimisation cascade (Algorithm 4.2): after each new vector, the last 2, 3, … vectors are
 * tried as subsets, and the one that lowers the cost on the negatives most is kept. Its thresholds are set.
 * @example
 * const cascade = await buildSubsetCascade(svm, { size: 20, positives, negatives, recall: 0.99 });
 * @throws As `buildOptimalSetCascade`.
 */
export async function buildSubsetCascade(svm: Expansion, options: SubsetOptions): Promise<Cascade> {
  checkOptions(options, ["maxSubset", "overlap", "stopRate", ...CALIBRATED_OPTIONS]);
  const { maxSubset = 8, overlap = true, stopRate } = options;
  demandCount("maxSubset", maxSubset);
  demand(stopRate === undefined || (stopRate >= 0 && stopRate <= 1), "stopRate", stopRate, "from 0 to 1");
  return build(svm, options, 10, async (builder) => {
    const { target, sieve, constrain, size } = builder;
    let draft = sieve.empty;
    let mergeable = 0;
    while (draft.basis.length < size) {
      const task = subtask(options, "optimising subsets", draft.basis.length / size);
      const longer = constrain(addVector(target, draft.basis), draft.basis.length);
      const grown = await sieve.append(draft, longer.slice(-1), task);
      draft = await mergeTail(builder, grown, Math.min(++mergeable, maxSubset), task);
      if (draft !== grown && !overlap) mergeable = 0;
      if (stopRate !== undefined && draft.negatives.length <= stopRate * sieve.empty.negatives.length) break;
    }
    return draft;
  });
}
