// A cascade while it is tuned: a network of one hidden layer, whose outputs are the stages, the read-outs and the hinges.
import type { Random } from "@svmface/kernel";
import { roundUp } from "@svmface/simd";
import { type Bank, type Cascade, columnsOf, dimensionOf, type Readout, type Shape } from "../cascade.js";
import { simd } from "../module.js";
import { createHinges } from "./hinges.js";
import type { Objective } from "./objective.js";
import { createParameters } from "./parameters.js";
import { type Batch, createRegionTuner, type RegionLayout, type RegionTuner } from "./region.js";

const BATCH_ROWS = 256;
const MEASURING_BATCHES = 24;
/** The length of a vector's move, in kernel widths. */
const VECTOR_RATE = 0.04;
/** The length of the move of an output's weights. */
const WEIGHT_RATE = 0.1;
/** The move of a hinge's gain. */
const GAIN_RATE = 0.001;

/** The weight, rounded to `bits` significant bits. */
function shorten(weight: number, bits = 24): number {
  const unit = 2 ** (Math.floor(Math.log2(Math.abs(weight))) + 1 - bits);
  return weight && Math.round(weight / unit) * unit;
}

function layOutRegions(banks: readonly Bank[], shape: Shape): RegionLayout[] {
  const layouts = new Map<string, RegionLayout>();
  let number = 0;
  for (const { region, gamma, vectors } of banks) {
    const key = [region.x, region.y, region.columns, region.rows, gamma].join();
    const layout = layouts.get(key) ?? { columns: columnsOf(region, shape), gamma, vectors: [], numbers: [] };
    layouts.set(key, layout);
    for (let start = 0; start < vectors.length; start += layout.columns.length) {
      layout.vectors.push(vectors.subarray(start, start + layout.columns.length));
      layout.numbers.push(number++);
    }
  }
  return [...layouts.values()];
}

/** Where a vector's weights are, and how its kernel values are spread over the examples. */
interface VectorState {
  readonly weights: Float32Array;
  readonly mean: number;
  readonly deviation: number;
}

/** One state for each vector, in the cascade's order. */
function measureVectors(tuners: readonly RegionTuner[], width: number, forward: () => void): VectorState[] {
  const sums = tuners.map(({ numbers }) => numbers.map(() => ({ mean: 0, variance: 0 })));
  for (let batch = 0; batch < MEASURING_BATCHES; batch++) {
    forward();
    tuners.forEach((tuner, p) => {
      const [means, deviations] = tuner.statistics();
      sums[p].forEach((sum, n) => {
        sum.mean += means[n] / MEASURING_BATCHES;
        sum.variance += deviations[n] ** 2 / MEASURING_BATCHES;
      });
    });
  }
  const states: VectorState[] = [];
  tuners.forEach((tuner, p) => {
    sums[p].forEach(({ mean, variance }, n) => {
      const weights = tuner.weights().subarray(n * width, (n + 1) * width);
      states[tuner.numbers[n]] = { weights, mean, deviation: Math.sqrt(variance) };
    });
  });
  return states;
}

/** The mean of the examples that the objective draws. */
function meanExample(objective: Objective, dimension: number): Float64Array {
  const values = new Float32Array(BATCH_ROWS * dimension);
  const mean = new Float64Array(dimension);
  for (let round = 0; round < MEASURING_BATCHES; round++) {
    objective.draw(values);
    for (let i = 0; i < values.length; i++)
      mean[i % dimension] += values[i] / (BATCH_ROWS * MEASURING_BATCHES);
  }
  return mean;
}

export function createNetwork(cascade: Cascade, objective: Objective, random: Random) {
  const { shape, hinges = [] } = cascade;
  const outputs: Readout[] = [...cascade.stages, ...cascade.readouts, ...hinges];
  const units = outputs.map((_, o) => objective.units[o] ?? 1);
  const reach = outputs.map(({ weights }) => weights.length);
  const dimension = dimensionOf(shape);
  const width = roundUp(outputs.length, 8);

  const workspace = simd.instantiate();
  const batch: Batch = {
    rows: BATCH_ROWS,
    dimension,
    width,
    input: workspace.allocate(BATCH_ROWS * dimension * 4),
    outputs: workspace.allocate(BATCH_ROWS * width * 4),
    outputSlopes: workspace.allocate(BATCH_ROWS * width * 4),
  };
  const mean = meanExample(objective, dimension);
  // Vectors that have moved are no longer made of blocks.
  const banks = cascade.banks.map(({ region, gamma, vectors }) => ({
    region,
    gamma,
    vectors: vectors.slice(),
  }));
  const tuners = layOutRegions(banks, shape).map((layout) =>
    createRegionTuner(workspace, batch, layout, mean),
  );
  const biasParameters = createParameters(workspace, width);
  const hinging = createHinges(workspace, hinges, objective.units, cascade.stages.length - 1);
  // Nothing is allocated from here on, so views stay valid.
  const floats = (address: number, length: number) => workspace.view(Float32Array, address, length);
  const input = floats(batch.input, BATCH_ROWS * dimension);
  const biases = floats(biasParameters.values, width);
  const biasSlopes = floats(biasParameters.slopes, width);
  const sums = floats(batch.outputs, BATCH_ROWS * width);
  const slopes = floats(batch.outputSlopes, BATCH_ROWS * width);

  /** Finds the outputs for the batch in `input`. */
  function forward(): void {
    for (let row = 0; row < BATCH_ROWS; row++) sums.set(biases, row * width);
    for (const tuner of tuners) tuner.forward();
    hinging.forward(sums, width);
  }

  const measure = () =>
    measureVectors(tuners, width, () => {
      objective.draw(input);
      forward();
    });

  const start = measure();
  outputs.forEach(({ weights, bias }, o) => {
    biases[o] = weights.reduce((sum, weight, n) => sum + weight * start[n].mean, bias) / units[o];
    // Hinges that start alike would stay alike.
    const blank = o >= objective.units.length && !weights.some(Boolean);
    weights.forEach((weight, n) => {
      start[n].weights[o] = blank
        ? random.normal() / Math.sqrt(weights.length)
        : (weight * start[n].deviation) / units[o];
    });
  });

  return {
    workspace,
    input,
    sums,
    parameters: {
      regions: tuners.map(({ parameters }) => parameters),
      biases: biasParameters,
      gains: hinging.parameters,
    },
    forward,

    /** Finds the slope of the loss against every parameter, for the outputs last found. */
    backward(): void {
      objective.writeSlopes(sums, slopes, width);
      hinging.backward(sums, slopes, width);
      for (const tuner of tuners) tuner.backward(reach);
      for (let i = 0; i < slopes.length; i++) biasSlopes[i % width] += slopes[i];
    },

    /** Takes step number `step`, from 1. The vectors move at `vectorRate`, and all else at `rate`. */
    descend(step: number, rate: number, vectorRate: number, decay: number): void {
      const weightRate = (WEIGHT_RATE * rate) / Math.sqrt(start.length);
      for (const tuner of tuners) tuner.descend(step, VECTOR_RATE * vectorRate, weightRate, decay * rate);
      hinging.parameters.descend(step, GAIN_RATE * rate, decay * rate);
      biasParameters.descend(step, WEIGHT_RATE * rate * 0.2, 0);
    },

    /** Fixes the vectors that `toCascade` gives, rounded to multiples of `step` if there is one. */
    storeVectors(step?: number): void {
      for (const tuner of tuners) tuner.storeVectors(step);
    },

    /** The network as a cascade, whose weights keep `bits` significant bits and whose thresholds are 0. */
    toCascade(bits?: number): Cascade {
      const end = measure();
      const tuned = reach.map((length, o): Readout => {
        const weights = Float32Array.from({ length }, (_, n) =>
          shorten((end[n].weights[o] * units[o]) / end[n].deviation, bits),
        );
        const bias = weights.reduce((sum, weight, n) => sum - weight * end[n].mean, biases[o] * units[o]);
        return { weights, bias };
      });
      const stages = cascade.stages.map((_, s) => ({ ...tuned[s], threshold: 0 }));
      const readouts = tuned.slice(stages.length, objective.units.length);
      const tunedHinges = tuned
        .slice(objective.units.length)
        .map((sum, i) => ({ ...sum, gains: hinging.gainsOf(i) }));
      return { shape, banks, stages, readouts, ...(cascade.hinges && { hinges: tunedHinges }) };
    },
  };
}
