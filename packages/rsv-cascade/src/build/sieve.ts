// A cascade under construction, together with the examples that still pass it. Stages can be tried and thrown away
// without evaluating the ones before them again.
import type { Matrix, TaskOptions } from "@svmface/kernel";
import { pace, range } from "@svmface/kernel/internal";
import { leastBy } from "./algebra.js";
import { type Basis, type Candidate, extend, weightsOf } from "./basis.js";
import { createKernelRows, type Point } from "./field.js";
import type { Target } from "./target.js";
import { createThresholder, type ThresholdRule } from "./thresholds.js";

export interface Calibration extends ThresholdRule {
  /** The examples that set the thresholds. */
  readonly positives: Matrix;
  /** Typical input to reject, on which the cost is measured. */
  readonly negatives: Matrix;
}

export const CALIBRATION_OPTIONS = ["positives", "negatives", "recall", "margin"] as const;

/** A cascade of one stage for each member of its basis. */
export interface Draft {
  readonly basis: Basis;
  /** The examples that pass every stage. */
  readonly positives: Int32Array;
  readonly negatives: Int32Array;
  /** The cost so far: the negatives that pass, summed over the stages. Each needs the next kernel value. */
  readonly cost: number;
  /** The same cascade without its last stage. */
  readonly previous?: Draft;
}

export interface Sieve {
  readonly empty: Draft;
  /** The draft with a stage for each candidate. Next is always the one that lets the fewest negatives pass. */
  append(draft: Draft, candidates: readonly Candidate[], task: TaskOptions): Promise<Draft>;
}

/** A sieve for a cascade of at most `size` stages. */
export function createSieve(target: Target, size: number, calibration: Calibration): Sieve {
  const positives = target.toPoints(calibration.positives, "positives");
  const negatives = target.toPoints(calibration.negatives, "negatives");

  const thresholdFor = createThresholder(calibration, size, positives.length);
  const kernelRows = createKernelRows([...positives, ...negatives]);
  const kernelValues = new WeakMap<Point, Float32Array>();

  function remember(points: readonly Point[]): void {
    for (const [i, row] of kernelRows(points).entries()) kernelValues.set(points[i], row);
  }

  function sumsOn(living: Int32Array, basis: Basis, weights: Float64Array): Float32Array {
    const sums = new Float64Array(living.length);
    basis.forEach(({ point }, j) => {
      const values = kernelValues.get(point) as Float32Array;
      const weight = weights[j];
      for (let i = 0; i < living.length; i++) sums[i] += weight * values[living[i]];
    });
    return new Float32Array(sums);
  }

  function addStage(previous: Draft, candidate: Candidate): Draft {
    const basis = extend(previous.basis, [candidate]);
    const weights = weightsOf(basis);
    const positiveSums = sumsOn(previous.positives, basis, weights);
    const negativeSums = sumsOn(previous.negatives, basis, weights);
    const threshold = thresholdFor(previous.basis.length, positiveSums.slice());
    const positives = previous.positives.filter((_, i) => positiveSums[i] >= threshold);
    const negatives = previous.negatives.filter((_, i) => negativeSums[i] >= threshold);
    return { basis, positives, negatives, cost: previous.cost + negatives.length, previous };
  }

  return {
    empty: {
      basis: [],
      positives: range(0, positives.length),
      negatives: range(positives.length, positives.length + negatives.length),
      cost: 0,
    },
    async append(start, candidates, task) {
      remember(candidates.map(({ point }) => point));
      let draft = start;
      for (let waiting = candidates; waiting.length > 0; ) {
        await pace(task, "ordering vectors", 1 - waiting.length / candidates.length);
        const trials = waiting.map((candidate) => addStage(draft, candidate));
        draft = leastBy(trials, ({ cost }) => cost);
        waiting = waiting.filter((_, i) => trials[i] !== draft);
      }
      return draft;
    },
  };
}
