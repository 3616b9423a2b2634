import { demand } from "@svmface/checks";
import { type Matrix, type Random, type Rows, rowOf, toRows } from "@svmface/kernel";
import { type Cascade, dimensionOf } from "../cascade.js";

export interface TuningExamples {
  readonly positives: Matrix;
  /**
   * Pools of negatives, drawn from equally. Pool `s` is meant for stage `s`, so it should hold negatives that reach that
   * stage. The last pool also serves any later stages, and any further pools serve the last stage.
   */
  readonly negatives: readonly Matrix[];
  /** For each positive, what its read-outs should be; NaN where that is not known. Needed if the cascade has read-outs. */
  readonly targets?: Matrix;
}

/** An early stage must pass nearly every positive, so they count this many times in its loss. */
const EARLY_POSITIVE_WEIGHT = 4;
/** What a negative counts for at the stages that its pool is not meant for. */
const STRAY_WEIGHT = 0.1;
/** A read-out's error counts by its square up to this many deviations of its target, and linearly beyond. */
const HUBER_LIMIT = 0.3;

/** Tuning works in float32, in which anything larger is infinite. */
const isUsable = (value: number) => Number.isFinite(Math.fround(value));

function checked(matrix: Matrix, name: string, width: number, accepts = isUsable): Rows {
  const rows = toRows(matrix, name);
  if (rows.shape[0] > 0 && rows.shape[1] !== width) {
    throw new RangeError(
      `The cascade needs ${width} values in a row of ${name}, but it has ${rows.shape[1]}.`,
    );
  }
  const { data } = rows;
  const bad = data instanceof Uint8Array ? -1 : data.findIndex((value) => !accepts(value));
  demand(bad < 0, `A value in row ${Math.floor(bad / width)} of ${name}`, data[bad], "a finite number");
  return rows;
}

/** A pool is a matrix, so a list of lists of numbers is one pool where a list of them was wanted. */
const isListOfPools = (pools: readonly Matrix[]) =>
  Array.isArray(pools) && pools.every((pool) => typeof pool?.[0] !== "number" && pool instanceof Object);

function spreadOf(targets: Rows, column: number): number {
  const known = Array.from({ length: targets.shape[0] }, (_, row) => targets.get(row, column)).filter(
    Number.isFinite,
  );
  const mean = known.reduce((sum, value) => sum + value, 0) / known.length;
  return Math.sqrt(known.reduce((sum, value) => sum + (value - mean) ** 2, 0) / known.length) || 1;
}

export type Objective = ReturnType<typeof createObjective>;

/** Draws batches, half of them positive, and gives the slopes of the loss: a logistic loss for stages, and Huber's for read-outs. */
export function createObjective(
  cascade: Cascade,
  examples: TuningExamples,
  readoutWeight: number,
  random: Random,
) {
  const dimension = dimensionOf(cascade.shape);
  const stageCount = cascade.stages.length;
  const readoutCount = cascade.readouts.length;
  const positives = checked(examples.positives, "positives", dimension);
  const targets = checked(
    examples.targets ?? [],
    "targets",
    readoutCount,
    (value) => Number.isNaN(value) || isUsable(value),
  );
  if (!isListOfPools(examples.negatives)) {
    throw new RangeError(
      "negatives must be a list of matrices, one for each stage. For one pool, pass [negatives].",
    );
  }
  const filled = examples.negatives
    .map((pool, stage) => ({
      rows: checked(pool, "negatives", dimension),
      stage: Math.min(stage, stageCount - 1),
    }))
    .filter(({ rows }) => rows.shape[0] > 0);
  if (positives.shape[0] === 0 || filled.length === 0)
    throw new RangeError("Tuning needs both positives and negatives.");
  if (readoutCount > 0 && targets.shape[0] !== positives.shape[0]) {
    throw new RangeError(
      `There are ${positives.shape[0]} positives, but ${targets.shape[0]} rows of targets.`,
    );
  }
  const pools = filled.map(({ rows, stage }, index) => ({
    rows,
    weights: cascade.stages.map((_, s) =>
      s === stage || (s > stage && index === filled.length - 1) ? 1 : STRAY_WEIGHT,
    ),
  }));
  const positiveWeights = cascade.stages.map(
    (_, s) => (s < stageCount - 1 ? EARLY_POSITIVE_WEIGHT : 1) / pools.length,
  );
  const spreads = cascade.readouts.map((_, column) => spreadOf(targets, column));
  const poolOf = (row: number) => pools[(row >> 1) % pools.length];
  const drawn: number[] = [];

  return {
    /** Each output is tuned in this unit, so that one rate suits them all. */
    units: [...cascade.stages.map(() => 1), ...spreads],

    /** Fills a batch: positives in the even rows. */
    draw(batch: Float32Array) {
      for (let row = 0; row * dimension < batch.length; row++) {
        const source = row % 2 === 0 ? positives : poolOf(row).rows;
        drawn[row] = random.below(source.shape[0]);
        batch.set(rowOf(source, drawn[row]), row * dimension);
      }
    },

    /** Writes the loss's slope against each output of the batch last drawn. */
    writeSlopes(outputs: Float32Array, slopes: Float32Array, width: number) {
      slopes.fill(0);
      for (let row = 0; row < drawn.length; row++) {
        const positive = row % 2 === 0;
        const weights = positive ? positiveWeights : poolOf(row).weights;
        for (let stage = 0, at = row * width; stage < stageCount; stage++, at++) {
          slopes[at] = weights[stage] * (1 / (1 + Math.exp(-outputs[at])) - Number(positive));
        }
        if (!positive) continue;
        for (let column = 0, at = row * width + stageCount; column < readoutCount; column++, at++) {
          const error = outputs[at] - targets.data[drawn[row] * readoutCount + column] / spreads[column];
          if (!Number.isNaN(error))
            slopes[at] = readoutWeight * Math.max(-1, Math.min(1, error / HUBER_LIMIT));
        }
      }
    },
  };
}
