import { checkOptions, demand, demandCount } from "@svmface/checks";
import {
  kernelMatrix,
  pickRows,
  type Rows,
  rowOf,
  type TaskOptions,
  toRows,
  wrapRows,
} from "@svmface/kernel";
import { pace, range } from "@svmface/kernel/internal";
import { type Cascade, dimensionOf, type Stage } from "../cascade.js";
import { checkCascade } from "../check.js";
import { evaluateCascade } from "../evaluate.js";
import { dot } from "./algebra.js";
import { fitLogistic } from "./logistic.js";
import { TASK_OPTIONS } from "./options.js";
import { CALIBRATION_OPTIONS, type Calibration } from "./sieve.js";
import { createThresholder } from "./thresholds.js";

/** Each stage learns from at most this many examples of each class. */
const SAMPLE = 4000;

/** One stage as a cascade of its own. Only the last has the hinges, and the read-outs that their gains refer to. */
function isolate({ shape, banks, stages, readouts, hinges }: Cascade, index: number): Cascade {
  const alone = { shape, banks, stages: [stages[index]], readouts: [] };
  return index === stages.length - 1 && hinges ? { ...alone, readouts, hinges } : alone;
}

/** For each of a sample of the examples: a constant, the kernel values of the cascade's one stage, and its hinges. */
function featuresOf({ shape, banks: [bank], stages: [stage], hinges = [] }: Cascade, examples: Rows) {
  const sample = pickRows(examples, range(0, Math.min(examples.shape[0], SAMPLE)));
  const vectors = pickRows(wrapRows(bank.vectors, dimensionOf(shape)), range(0, stage.weights.length));
  const values = kernelMatrix({ type: "gaussian", gamma: bank.gamma }, sample, vectors);
  return Array.from({ length: sample.shape[0] }, (_, i) => {
    const row = rowOf(values, i);
    return Float64Array.of(
      1,
      ...row,
      ...hinges.map(({ weights, bias }) => Math.max(0, dot(weights, row) + bias)),
    );
  });
}

/** A cascade of one stage, with that stage's weights, and its hinges' gains on it, fitted to the examples. */
function fitStage(alone: Cascade, positives: Rows, negatives: Rows): Cascade {
  const [stage] = alone.stages;
  const [bias, ...weights] = fitLogistic(featuresOf(alone, positives), featuresOf(alone, negatives));
  const gains = weights.splice(stage.weights.length);
  return {
    ...alone,
    stages: [{ ...stage, bias, weights: Float32Array.from(weights) }],
    hinges: alone.hinges?.map((hinge, i) => ({ ...hinge, gains: hinge.gains.with(0, gains[i]) })),
  };
}

/**
 * Keeps a cascade's vectors, and trains each stage's weights to tell apart the examples that reach it, by logistic
 * regression. A stage that no negative reaches keeps its weights. The thresholds are set. The examples should be in
 * no order, and the negatives many: the last stage needs some thousands to be left.
 * @example
 * const refitted = await refitStages(cascade, { positives, negatives, recall: 0.98 });
 * @throws RangeError unless the cascade has one bank, over the whole input; or if the examples or the rule are not valid.
 */
export async function refitStages(cascade: Cascade, options: Calibration & TaskOptions): Promise<Cascade> {
  checkOptions(options, [...CALIBRATION_OPTIONS, ...TASK_OPTIONS]);
  checkCascade(cascade);
  const { shape, banks } = cascade;
  const whole =
    banks.length === 1 && banks[0].region.columns * banks[0].region.rows === shape.columns * shape.rows;
  demand(whole, "The cascade", `${banks.length} banks`, "one bank, over the whole input");
  let positives = toRows(options.positives, "positives");
  let negatives = toRows(options.negatives, "negatives");
  demandCount("The number of negatives", negatives.shape[0]);
  const thresholdFor = createThresholder(options, cascade.stages.length, positives.shape[0]);

  const stages: Stage[] = [];
  let hinges: Cascade["hinges"];
  for (const index of cascade.stages.keys()) {
    await pace(options, "refitting stages", index / cascade.stages.length);
    const old = isolate(cascade, index);
    const alone = negatives.shape[0] > 0 ? fitStage(old, positives, negatives) : old;
    const sums = [positives, negatives].map((rows) => evaluateCascade(alone, rows).scores);
    const threshold = thresholdFor(index, sums[0].slice());
    [positives, negatives] = [positives, negatives].map((rows, label) =>
      pickRows(
        rows,
        range(0, rows.shape[0]).filter((i) => sums[label][i] >= threshold),
      ),
    );
    stages.push({ ...alone.stages[0], threshold });
    hinges = alone.hinges;
  }
  return { ...cascade, stages, ...(hinges && { hinges }) };
}
