import { demand, demandCount } from "@svmface/checks";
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
import { type Cascade, dimensionOf } from "../cascade.js";
import { evaluateCascade } from "../evaluate.js";
import { fitLogistic } from "./logistic.js";
import type { Calibration } from "./sieve.js";
import { createThresholder } from "./thresholds.js";

/** Each stage learns from at most this many examples of each class. */
const SAMPLE = 4000;

/**
 * Keeps a cascade's vectors, and trains each stage's weights to tell apart the examples that reach it, by logistic
 * regression. A stage that no negative reaches keeps its weights. The thresholds are set. The examples should be in
 * no order, and the negatives many: the last stage needs some thousands to be left.
 * @throws RangeError unless the cascade has one bank, over the whole input; or if the examples or the rule are not valid.
 */
export async function refitStages(cascade: Cascade, options: Calibration & TaskOptions): Promise<Cascade> {
  const { shape, banks } = cascade;
  const whole =
    banks.length === 1 && banks[0].region.columns * banks[0].region.rows === shape.columns * shape.rows;
  demand(whole, "The cascade", `${banks.length} banks`, "one bank, over the whole input");
  const vectors = wrapRows(banks[0].vectors, dimensionOf(shape));
  let [positives, negatives] = [
    toRows(options.positives, "positives"),
    toRows(options.negatives, "negatives"),
  ];
  demandCount("The number of negatives", negatives.shape[0]);
  const thresholdFor = createThresholder(options, cascade.stages.length, positives.shape[0]);

  /** A constant, then the first `size` kernel values. */
  function featuresOf(examples: Rows, size: number): Float64Array[] {
    const sample = pickRows(examples, range(0, Math.min(examples.shape[0], SAMPLE)));
    const values = kernelMatrix(
      { type: "gaussian", gamma: banks[0].gamma },
      sample,
      pickRows(vectors, range(0, size)),
    );
    return Array.from({ length: sample.shape[0] }, (_, i) => Float64Array.of(1, ...rowOf(values, i)));
  }

  const stages = [];
  for (const [index, old] of cascade.stages.entries()) {
    await pace(options, "refitting stages", index / cascade.stages.length);
    let stage = old;
    if (negatives.shape[0] > 0) {
      const [good, bad] = [positives, negatives].map((rows) => featuresOf(rows, old.weights.length));
      const [bias, ...weights] = fitLogistic(good, bad);
      stage = { ...old, bias, weights: Float32Array.from(weights) };
    }
    const alone = { ...cascade, stages: [stage], readouts: [] };
    const sums = [positives, negatives].map((rows) => evaluateCascade(alone, rows).scores);
    const threshold = thresholdFor(index, sums[0].slice());
    [positives, negatives] = [positives, negatives].map((rows, label) =>
      pickRows(
        rows,
        range(0, rows.shape[0]).filter((i) => sums[label][i] >= threshold),
      ),
    );
    stages.push({ ...stage, threshold });
  }
  return { ...cascade, stages };
}
