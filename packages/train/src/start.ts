// Where a pass's vectors start: as the reduced set of a bootstrapped SVM, or as examples.

import { trainIncrementalValidating } from "@svmface/approx-train";
import { llnSamples } from "@svmface/augment-lln";
import { rejectingCascade } from "@svmface/detector/internal";
import {
  createRandom,
  type Examples,
  type Expansion,
  type GaussianKernel,
  type Kernel,
  pickRows,
  type Rows,
  rowOf,
  stackRows,
  type TaskOptions,
  toRows,
  wrapRows,
} from "@svmface/kernel";
import type { Cascade, Readout } from "@svmface/rsv-cascade";
import { buildRomdhaniCascade, buildSubsetCascade, setThresholds } from "@svmface/rsv-cascade/build";
import { columnsOf, dimensionOf } from "@svmface/rsv-cascade/internal";
import { createSolver } from "@svmface/smo";
import type { PassPlan } from "./plan.js";

/** The settings that the start depends on. */
type StartPlan = Pick<PassPlan, "shape" | "regions" | "stages" | "recall" | "hinges" | "sharpness" | "svm">;

/** Mines with a cascade in the place of the pass; the number tells one call's randomness from another's. */
export type Mine = (
  cascade: Cascade,
  call: number,
) => Promise<{ positives: Rows; negatives: readonly Rows[] }>;

export interface StartOptions extends TaskOptions {
  readonly readoutCount: number;
  readonly seed: number;
}

/** Vectors for each region, and their weights at each stage. */
interface RegionStart {
  readonly vectors: Float32Array;
  readonly stages: readonly Readout[];
}

const blank = (length: number): Readout => ({ weights: new Float32Array(length), bias: 0 });

function pickColumns({ data, shape: [rows, width] }: Rows, columns: Int32Array): Rows<Float32Array> {
  const picked = new Float32Array(rows * columns.length);
  for (let i = 0; i < picked.length; i++)
    picked[i] = data[Math.floor(i / columns.length) * width + columns[i % columns.length]];
  return wrapRows(picked, columns.length);
}

/** The gamma that gives a plan's sharpness on some examples. */
export function gammaFor(
  { sharpness, regions, shape }: Pick<PassPlan, "sharpness" | "regions" | "shape">,
  examples: Rows,
): number {
  const [count, dimension] = examples.shape;
  const [sums, squares] = [new Float64Array(dimension), new Float64Array(dimension)];
  for (let i = 0; i < examples.data.length; i++) {
    sums[i % dimension] += examples.data[i] / count;
    squares[i % dimension] += examples.data[i] ** 2 / count;
  }
  const variance = regions
    .flatMap((region) => [...columnsOf(region, shape)])
    .reduce((sum, i) => sum + squares[i] - sums[i] ** 2, 0);
  return (sharpness * regions.length) / Math.max(1, variance);
}

/** Orders the vectors by stage, and within a stage by region, so that each stage adds to every region. */
function assemble(
  { shape, regions, stages: sizes, hinges = 0 }: StartPlan,
  gamma: number,
  starts: readonly RegionStart[],
  readoutCount: number,
): Cascade {
  const slices = sizes.flatMap((end, stage) =>
    regions.map((region, index) => ({
      region,
      start: starts[index],
      stage,
      from: sizes[stage - 1] ?? 0,
      end,
    })),
  );
  const banks = slices.map(({ region, start, from, end }) => {
    const length = region.columns * region.rows * shape.channels;
    return { region, gamma, vectors: start.vectors.slice(from * length, end * length) };
  });
  const stages = sizes.map((_, stage) => {
    const used = slices.filter((slice) => slice.stage <= stage);
    const weights = Float32Array.from(
      used.flatMap(({ start, from, end }) => [...start.stages[stage].weights.slice(from, end)]),
    );
    return {
      weights,
      bias: starts.reduce((sum, { stages }) => sum + stages[stage].bias, 0),
      threshold: -Infinity,
    };
  });
  const size = stages[stages.length - 1].weights.length;
  return {
    shape,
    banks,
    stages,
    // Where there are hinges, they do the read-outs' work, and the file is smaller without both.
    readouts: Array.from({ length: readoutCount }, () => blank(hinges > 0 ? stages[0].weights.length : size)),
    hinges: Array.from({ length: hinges }, () => ({
      ...blank(size),
      gains: new Float32Array(readoutCount + 1),
    })),
  };
}

/** A sum of kernels over regions is one Gaussian expansion for each region, and each is reduced alone. */
async function reduceRegions(
  svm: Expansion,
  gamma: number,
  plan: StartPlan,
  reduce: (svm: Expansion<GaussianKernel>) => Promise<Cascade>,
): Promise<RegionStart[]> {
  const starts: RegionStart[] = [];
  for (const region of plan.regions) {
    const vectors = pickColumns(toRows(svm.vectors), columnsOf(region, plan.shape));
    const bias = svm.bias / plan.regions.length;
    const { banks, stages } = await reduce({
      kernel: { type: "gaussian", gamma },
      vectors,
      weights: svm.weights,
      bias,
    });
    const ofSize = (size: number) => stages.find(({ weights }) => weights.length === size) as Readout;
    starts.push({ vectors: banks[0].vectors, stages: plan.stages.map(ofSize) });
  }
  return starts;
}

export function labelled(positives: Rows, negatives: Rows, seed: number): Examples {
  const order = createRandom(seed).permutation(positives.shape[0] + negatives.shape[0]);
  return {
    vectors: pickRows(stackRows([positives, negatives]), order),
    labels: order.map((i) => (i < positives.shape[0] ? 1 : -1)),
  };
}

const BATCH_ROWS = 1000;

function* inBatches({ vectors, labels }: Examples): Generator<Examples> {
  const rows = toRows(vectors);
  for (let first = 0; first < labels.length; first += BATCH_ROWS) {
    const indices = Int32Array.from(
      { length: Math.min(BATCH_ROWS, labels.length - first) },
      (_, i) => first + i,
    );
    yield { vectors: pickRows(rows, indices), labels: indices.map((i) => labels[i]) };
  }
}

/** A pass's first cascade, with its thresholds set. */
export async function startPass(
  plan: StartPlan,
  mine: Mine,
  options: StartOptions,
): Promise<Cascade | undefined> {
  const { readoutCount, seed, ...task } = options;
  const first = await mine(rejectingCascade(plan.shape, readoutCount), 0);
  const { positives } = first;
  const [negatives] = first.negatives;
  if (positives.shape[0] === 0 || negatives.shape[0] === 0) return undefined;
  const examples = labelled(positives, negatives, seed);
  const gamma = gammaFor(plan, toRows(examples.vectors));
  const finish = (partial: StartPlan, starts: RegionStart[]) =>
    setThresholds(assemble(partial, gamma, starts, readoutCount), positives, { recall: partial.recall });
  const size = plan.stages[plan.stages.length - 1];

  if (!plan.svm) {
    const random = createRandom(seed, 1);
    const rows = toRows(examples.vectors);
    const starts = plan.regions.map((region) => {
      const chosen = Array.from({ length: size }, () => rowOf(rows, random.below(rows.shape[0])));
      return {
        vectors: pickColumns(toRows(chosen), columnsOf(region, plan.shape)).data,
        stages: plan.stages.map(blank),
      };
    });
    return finish(plan, starts);
  }

  const { C, bufferSize, maxRounds, lln, subsets } = plan.svm;
  const columns = plan.regions.map((region) => [...columnsOf(region, plan.shape)]);
  const kernel: Kernel =
    columns[0].length === dimensionOf(plan.shape)
      ? { type: "gaussian", gamma }
      : { type: "parts", gamma, parts: columns };
  const synthetic = lln > 0 ? [...llnSamples(positives, { factor: lln, seed })] : [];
  const allPositives = stackRows<Rows["data"]>([positives, ...synthetic]);
  const greedy = (svm: Expansion, partial: StartPlan) =>
    reduceRegions(svm, gamma, partial, (own) =>
      buildRomdhaniCascade(own, { exits: partial.stages, seed, ...task }),
    );

  // Bootstrapping (thesis §7.2.3). The SVM is too slow to scan with, so a short cascade of it finds the hard negatives.
  let calls = 0;
  async function* source(current?: Expansion) {
    if (!current) return yield* inBatches(labelled(allPositives, negatives, seed));
    const short = { ...plan, stages: plan.stages.slice(0, -1), recall: plan.recall.slice(0, -1) };
    const interim = short.stages.length > 0 ? short : plan;
    const mined = await mine(finish(interim, await greedy(current, interim)), ++calls);
    yield* inBatches(labelled(allPositives, stackRows(mined.negatives.slice(-2)), seed + calls));
  }
  const svm = await trainIncrementalValidating(source, {
    solver: createSolver({ kernel, C }),
    bufferSize,
    maxRounds,
    seed,
    ...task,
  });
  if (!subsets) return finish(plan, await greedy(svm, plan));
  const calibration = {
    positives,
    negatives,
    recall: plan.recall.reduce((product, share) => product * share),
    size,
    seed,
  };
  return finish(
    plan,
    await reduceRegions(svm, gamma, plan, (own) => buildSubsetCascade(own, { ...calibration, ...task })),
  );
}
