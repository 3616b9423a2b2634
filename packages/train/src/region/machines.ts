// Two ways to tell positives from negatives. Each gives a cascade of one stage, which rejects nothing.
import { trainIncrementalValidating } from "@svmface/approx-train";
import { type Rows, stackRows, type TaskOptions, toRows } from "@svmface/kernel";
import { type Cascade, quantiseCascade, type Shape } from "@svmface/rsv-cascade";
import { reduce, type TuneOptions, tuneCascade } from "@svmface/rsv-cascade/build";
import { wholeRegion } from "@svmface/rsv-cascade/internal";
import { createSolver } from "@svmface/smo";
import { gridOfRegions } from "../plan.js";
import { gammaFor, startPass } from "../start.js";
import type { Cells } from "./looks.js";

/** The kernel's gamma, times the total variance of the values that it reads. */
const SHARPNESS = { whole: 0.5, summed: 1.3 };
/** Examples inside this much of the margin are trained on. */
const MARGIN = 0.5;
const ROUNDING = { step: 8, bits: 6 };

/** The thesis's way: one Gaussian kernel, and Incremental Validating. */
export async function trainWholeMachine(
  positives: Rows,
  negatives: Rows,
  shape: Shape,
  { C, maxVectors, ...task }: TaskOptions & { C: number; maxVectors: number; seed: number },
): Promise<Cascade> {
  const vectors = stackRows([positives, negatives]);
  const labels = Int8Array.from({ length: vectors.shape[0] }, (_, i) => (i < positives.shape[0] ? 1 : -1));
  const region = wholeRegion(shape);
  const gamma = gammaFor({ sharpness: SHARPNESS.whole, regions: [region], shape }, vectors);
  const solver = createSolver({ kernel: { type: "gaussian", gamma }, C });
  const svm = await trainIncrementalValidating({ vectors, labels }, { solver, margin: MARGIN, ...task });
  const small = svm.weights.length > maxVectors ? await reduce(svm, { size: maxVectors, ...task }) : svm;
  return quantiseCascade({
    shape,
    banks: [{ region, gamma, vectors: Float32Array.from(toRows(small.vectors).data) }],
    stages: [{ weights: Float32Array.from(small.weights), bias: small.bias, threshold: -Infinity }],
    readouts: [],
  });
}

/** A kernel for each region of 4×4 cells, with vectors that start as examples and are tuned (thesis §4.6). */
export async function trainSummedMachine(
  examples: { positives: Rows; negatives: Rows; targets?: Rows },
  { features, shape }: Cells,
  { vectors, hinges, ...tuning }: TuneOptions & { vectors: number; hinges?: number; seed: number },
): Promise<Cascade> {
  const { positives, negatives, targets } = examples;
  const side = features === "pixels" ? 8 : 4;
  const plan = {
    shape,
    regions: gridOfRegions(shape, side, side / 2),
    stages: [vectors],
    recall: [1],
    hinges,
    sharpness: SHARPNESS.summed,
  };
  const start = await startPass(plan, async () => ({ positives, negatives: [negatives] }), {
    readoutCount: targets?.shape[1] ?? 0,
    seed: tuning.seed,
  });
  const options = { rates: [2, 0] as const, rounding: ROUNDING, ...tuning };
  const tuned = await tuneCascade(start as Cascade, { positives, negatives: [negatives], targets }, options);
  return { ...tuned, stages: [{ ...tuned.stages[0], threshold: -Infinity }] };
}

/** The score below which as large a share of the positives lies, as of the negatives above it; or the middle of the gap. */
export function equalErrorScore(positives: readonly number[], negatives: readonly number[]): number {
  const rising = positives.toSorted((a, b) => a - b);
  const falling = negatives.toSorted((a, b) => b - a);
  const steps = Math.max(rising.length, falling.length);
  const at = (sorted: number[], step: number) => sorted[Math.floor((step * sorted.length) / steps)];
  let step = 0;
  while (step < steps - 1 && at(rising, step) < at(falling, step)) step++;
  return (at(rising, step) + at(falling, step)) / 2;
}

/** One cascade with a read-out for each machine. A lone machine also gives its opposite, for the second of two states. */
export function joinMachines(machines: readonly Cascade[]): Cascade {
  let size = 0;
  const readouts = machines.map(({ stages: [own] }) => {
    const weights = new Float32Array(size + own.weights.length);
    weights.set(own.weights, size);
    size = weights.length;
    return { weights, bias: own.bias };
  });
  const [{ weights, bias }] = readouts;
  if (machines.length === 1) readouts.push({ weights: weights.map((weight) => -weight), bias: -bias });
  const stages = [{ weights: new Float32Array(size), bias: 0, threshold: -Infinity }];
  return { shape: machines[0].shape, banks: machines.flatMap(({ banks }) => banks), stages, readouts };
}
