import { createRandom, type TaskOptions } from "@svmface/kernel";
import { pace } from "@svmface/kernel/internal";
import { roundUp } from "@svmface/simd";
import { type Bank, type Cascade, columnsOf, dimensionOf, type Readout, type Shape } from "../cascade.js";
import { simd } from "../module.js";
import { createHinges } from "./hinges.js";
import { createObjective, type TuningExamples } from "./objective.js";
import { createParameters } from "./parameters.js";
import { type Batch, createRegionTuner, type RegionLayout, type RegionTuner } from "./region.js";

export interface TuneOptions extends TaskOptions {
  /** Batches of 256 examples to learn from. Default 1000. */
  readonly steps?: number;
  /** How fast to move at the first step and at the last, as multiples of a pace that suits most data. Default [1, 0]. */
  readonly rates?: readonly [first: number, last: number];
  /** The share by which weights are drawn to zero in a step at rate 1. Default 0.0003. */
  readonly decay?: number;
  /** What each read-out's loss counts for, beside the stages'. Default 0.02. */
  readonly readoutWeight?: number;
  /**
   * Makes the cascade small in a file: its vectors become multiples of `step`, and its weights keep `bits` significant
   * bits. That costs less than rounding afterwards, as the last steps fit the weights to the rounded vectors.
   */
  readonly rounding?: { readonly step: number; readonly bits: number };
  readonly seed?: number;
}

const BATCH_ROWS = 256;
const WARM_UP_STEPS = 30;
const MEASURING_BATCHES = 24;
/** With rounding, the vectors stand still for this share of the steps. */
const SETTLING_SHARE = 0.15;
/** The length of a vector's move, in kernel widths. */
const VECTOR_RATE = 0.04;
/** The length of the move of an output's weights. */
const WEIGHT_RATE = 0.1;
/** The move of a hinge's gain. */
const GAIN_RATE = 0.001;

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
interface Unit {
  readonly weights: Float32Array;
  readonly mean: number;
  readonly deviation: number;
}

/** One unit for each vector, in the cascade's order. */
function measureUnits(tuners: readonly RegionTuner[], width: number, forward: () => void): Unit[] {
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
  const units: Unit[] = [];
  tuners.forEach((tuner, p) => {
    sums[p].forEach(({ mean, variance }, n) => {
      const weights = tuner.weights().subarray(n * width, (n + 1) * width);
      units[tuner.numbers[n]] = { weights, mean, deviation: Math.sqrt(variance) };
    });
  });
  return units;
}

/**
 * Moves a cascade's vectors and all its weights together, by Adam, so that each stage tells positives from negatives
 * (thesis §4.6) and each read-out meets its target. Stage sums become log-odds, so set the thresholds afterwards.
 * @throws RangeError if the examples do not fit the cascade, or a class is empty.
 */
export async function tuneCascade(
  cascade: Cascade,
  examples: TuningExamples,
  options: TuneOptions = {},
): Promise<Cascade> {
  const { steps = 1000, rates = [1, 0], decay = 3e-4, readoutWeight = 0.02, rounding, seed = 0 } = options;
  const random = createRandom(seed);
  const objective = createObjective(cascade, examples, readoutWeight, random);
  const { hinges = [] } = cascade;
  const outputs: Readout[] = [...cascade.stages, ...cascade.readouts, ...hinges];
  const units = outputs.map((_, o) => objective.units[o] ?? 1);
  const reach = outputs.map(({ weights }) => weights.length);
  const dimension = dimensionOf(cascade.shape);
  const width = roundUp(outputs.length, 8);

  const workspace = simd.instantiate();
  const floats = (address: number, length: number) => workspace.view(Float32Array, address, length);
  const batch: Batch = {
    rows: BATCH_ROWS,
    dimension,
    width,
    input: workspace.allocate(BATCH_ROWS * dimension * 4),
    outputs: workspace.allocate(BATCH_ROWS * width * 4),
    outputSlopes: workspace.allocate(BATCH_ROWS * width * 4),
  };
  const draw = () => objective.draw(floats(batch.input, BATCH_ROWS * dimension));

  const mean = new Float64Array(dimension);
  for (let round = 0; round < MEASURING_BATCHES; round++) {
    draw();
    const values = floats(batch.input, BATCH_ROWS * dimension);
    for (let i = 0; i < values.length; i++)
      mean[i % dimension] += values[i] / (BATCH_ROWS * MEASURING_BATCHES);
  }
  const banks = cascade.banks.map((bank) => ({ ...bank, vectors: bank.vectors.slice() }));
  const tuners = layOutRegions(banks, cascade.shape).map((layout) =>
    createRegionTuner(workspace, batch, layout, mean),
  );
  const biasParameters = createParameters(workspace, width);
  const hinging = createHinges(workspace, hinges, objective.units, cascade.stages.length - 1);
  // Nothing is allocated from here on, so views stay valid.
  const biases = floats(biasParameters.values, width);
  const biasSlopes = floats(biasParameters.slopes, width);
  const sums = floats(batch.outputs, BATCH_ROWS * width);
  const slopes = floats(batch.outputSlopes, BATCH_ROWS * width);

  function forward() {
    draw();
    for (let row = 0; row < BATCH_ROWS; row++) sums.set(biases, row * width);
    for (const tuner of tuners) tuner.forward();
  }

  const before = measureUnits(tuners, width, forward);
  outputs.forEach(({ weights, bias }, o) => {
    biases[o] = weights.reduce((sum, weight, n) => sum + weight * before[n].mean, bias) / units[o];
    // Hinges that start alike would stay alike.
    const blank = o >= objective.units.length && !weights.some(Boolean);
    weights.forEach((weight, n) => {
      before[n].weights[o] = blank
        ? random.normal() / Math.sqrt(weights.length)
        : (weight * before[n].deviation) / units[o];
    });
  });

  const moving = rounding ? Math.floor(steps * (1 - SETTLING_SHARE)) : steps;
  for (let step = 1; step <= steps; step++) {
    if (step === moving + 1) for (const tuner of tuners) tuner.storeVectors(rounding?.step);
    await pace(options, "Tuning", step / steps);
    const rate = (rates[0] + ((rates[1] - rates[0]) * step) / steps) * Math.min(1, step / WARM_UP_STEPS);
    forward();
    hinging.forward(sums, width);
    objective.judge(sums, slopes, width);
    hinging.backward(sums, slopes, width);
    hinging.descend(step, GAIN_RATE * rate, decay * rate);
    for (const tuner of tuners) {
      tuner.backward(reach);
      tuner.descend(
        step,
        step > moving ? 0 : VECTOR_RATE * rate,
        (WEIGHT_RATE * rate) / Math.sqrt(before.length),
        decay * rate,
      );
    }
    for (let i = 0; i < slopes.length; i++) biasSlopes[i % width] += slopes[i];
    biasParameters.descend(step, WEIGHT_RATE * rate * 0.2, 0);
  }

  for (const tuner of tuners) tuner.storeVectors(rounding?.step);
  const after = measureUnits(tuners, width, forward);
  const tuned = reach.map((length, o): Readout => {
    const unit = units[o];
    const weights = Float32Array.from({ length }, (_, n) =>
      shorten((after[n].weights[o] * unit) / after[n].deviation, rounding?.bits),
    );
    return {
      weights,
      bias: weights.reduce((sum, weight, n) => sum - weight * after[n].mean, biases[o] * unit),
    };
  });
  const stages = cascade.stages.map((_, s) => ({ ...tuned[s], threshold: 0 }));
  return {
    shape: cascade.shape,
    banks,
    stages,
    readouts: tuned.slice(stages.length, objective.units.length),
    ...(cascade.hinges && {
      hinges: tuned.slice(objective.units.length).map((sum, i) => ({ ...sum, gains: hinging.gainsOf(i) })),
    }),
  };
}
