import { checkOptions, demand, demandCount } from "@svmface/checks";
import { type Expansion, evaluateExpansion, type Matrix } from "@svmface/kernel";
import { shapeOf } from "@svmface/kernel/internal";
import type { Cascade } from "../cascade.js";
import { checkCascade } from "../check.js";
import { evaluateCascade } from "../evaluate.js";

/** How the thresholds follow from a set of positives. */
export interface ThresholdRule {
  /**
   * The share of the positives, in (0, 1], that must pass the whole cascade; the loss is spread evenly over the stages.
   * Or one share for each stage, of the positives that reach it. Default: 1.
   */
  readonly recall?: number | readonly number[];
  /** Each threshold lies this far below the weakest positive that must pass, in units of the score. Default: 0. */
  readonly margin?: number;
}

/** A stage's threshold, given the sums of the positives that reach it. It sorts them. */
export type Thresholder = (stage: number, sums: Float32Array) => number;

export function createThresholder(rule: ThresholdRule, stages: number, positives: number): Thresholder {
  const { recall = 1, margin = 0 } = rule;
  demandCount("The number of positives", positives);
  demand(margin >= 0 && margin < Infinity, "margin", margin, "a finite number of at least 0");
  demand(typeof recall === "number" || Array.isArray(recall), "recall", recall, "a number or a list");
  if (typeof recall !== "number" && recall.length !== stages) {
    throw new RangeError(`There are ${stages} stages but ${recall.length} recalls.`);
  }
  for (const share of [recall].flat()) demand(share > 0 && share <= 1, "recall", share, "in (0, 1]");
  return (stage, sums) => {
    const needed =
      typeof recall === "number" ? positives * recall ** ((stage + 1) / stages) : sums.length * recall[stage];
    return sums.sort()[Math.max(0, sums.length - Math.ceil(needed))] - margin;
  };
}

/**
 * The rule of §4.5: every positive passes each stage with the margin by which the weakest passes the SVM. If the SVM
 * rejects one, that margin is 0.
 */
export function marginRule(svm: Expansion, positives: Matrix): ThresholdRule {
  const weakest = evaluateExpansion(svm, positives).reduce((a, b) => Math.min(a, b), Infinity);
  return { recall: 1, margin: Math.max(0, weakest) };
}

/**
 * The cascade with the highest thresholds that the rule allows on these positives. Quantise first: the recall is
 * guaranteed for the cascade as it is given.
 * @example
 * const cascade = setThresholds(quantiseCascade(open), positives, { recall: 0.98 });
 * @throws RangeError if there are no positives, or the rule is out of range.
 */
export function setThresholds(cascade: Cascade, positives: Matrix, rule: ThresholdRule = {}): Cascade {
  checkOptions(rule, ["recall", "margin"]);
  checkCascade(cascade);
  const thresholdFor = createThresholder(rule, cascade.stages.length, shapeOf(positives)[0]);
  const stages = [...cascade.stages];
  stages.forEach((stage, index) => {
    // A closed stage stops all that reaches it, so the scores are its sums.
    stages[index] = { ...stage, threshold: Infinity };
    const { scores, depths } = evaluateCascade({ ...cascade, stages }, positives);
    const sums = scores.filter((_, i) => depths[i] === index);
    stages[index] = { ...stage, threshold: thresholdFor(index, sums) };
  });
  return { ...cascade, stages };
}

export interface CascadeMeasure {
  /** The mean number of kernel evaluations for one input: on negatives, the cost of Definition 4.5. */
  readonly cost: number;
  /** For each stage, the share of the inputs that pass it and all before it. */
  readonly passing: Float64Array;
}

/**
 * What a cascade costs on these inputs, and how many of them get how far.
 * @throws RangeError if there are none.
 */
export function measureCascade(cascade: Cascade, inputs: Matrix): CascadeMeasure {
  demandCount("The number of inputs", shapeOf(inputs)[0]);
  const { depths } = evaluateCascade(cascade, inputs);
  const { stages } = cascade;
  const passed = new Float64Array(stages.length);
  let evaluations = 0;
  for (const depth of depths) {
    evaluations += stages[Math.min(depth, stages.length - 1)].weights.length;
    for (let stage = 0; stage < depth; stage++) passed[stage]++;
  }
  return { cost: evaluations / depths.length, passing: passed.map((count) => count / depths.length) };
}
