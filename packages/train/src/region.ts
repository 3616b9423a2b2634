// The thesis's classifier of a fixed region (§7.4.2): LLN, Incremental Validating, and equal bias.
import { trainIncrementalValidating } from "@svmface/approx-train";
import { drawVariation, llnSamples, type VariationRanges } from "@svmface/augment-lln";
import type { ImageRegion, RegionModel } from "@svmface/detector";
import { viewRegion } from "@svmface/detector/engine";
import { FEATURE_LAYOUTS, type Features, featureMap, type Image, type Transform, warp } from "@svmface/image";
import {
  createRandom,
  demand,
  type Expansion,
  evaluateExpansion,
  pace,
  type Rows,
  stackRows,
  type TaskOptions,
  toRows,
  wrapRows,
} from "@svmface/kernel";
import { dimensionOf, type Shape, wholeRegion } from "@svmface/rsv-cascade";
import { reduce } from "@svmface/rsv-cascade/build";
import { createSolver } from "@svmface/smo";
import { quantile } from "./dataset.js";
import { gammaFor } from "./start.js";

export interface RegionExample {
  readonly image: Image;
  readonly region: ImageRegion;
  /** What the region shows. */
  readonly state: string;
}

export interface RegionOptions extends TaskOptions {
  /** Default `gradients`. */
  readonly features?: Features;
  /** The number of cells across and down. Default: about 64 cells or 360 pixels, in the regions' own proportions. */
  readonly cells?: Pick<Shape, "columns" | "rows">;
  /** How the further looks at each example vary. Default: by 4% in place and size, and by 4 degrees; no mirroring. */
  readonly variation?: Pick<VariationRanges, "mirror" | "shift" | "scale" | "rotation">;
  /** The number of looks at each example, the plain one included. Default 10. */
  readonly looks?: number;
  /** The number of LLN samples for each look. Default 10. */
  readonly lln?: number;
  /** Default 10. */
  readonly C?: number;
  /** An SVM with more support vectors is replaced by a reduced set of this many. Default 256. */
  readonly maxVectors?: number;
  readonly seed?: number;
}

const DEFAULT_CELLS = { gradients: 64, pixels: 360 };
const DEFAULT_VARIATION = { shift: 0.04, scale: 0.04, rotation: 4 };
const LLN_NEIGHBOURS = 10;
/** The kernel's gamma, times the examples' total variance. */
const SHARPNESS = 0.5;
/** Examples inside this much of the margin are trained on. */
const MARGIN = 0.5;

function shapeFor(
  examples: readonly RegionExample[],
  features: Features,
  cells: RegionOptions["cells"],
): Shape {
  const aspect = quantile(
    examples.map(({ region }) => region.width / region.height),
    0.5,
  );
  const along = (ratio: number) =>
    Math.max(2, Math.min(64, Math.round(Math.sqrt(DEFAULT_CELLS[features] * ratio)) || 2));
  const { columns, rows } = cells ?? { columns: along(aspect), rows: along(1 / aspect) };
  const valid = [columns, rows].every((side) => Number.isInteger(side) && side >= 2 && side <= 64);
  demand(valid, "cells", `${columns}×${rows}`, "whole numbers from 2 to 64");
  return { columns, rows, channels: FEATURE_LAYOUTS[features].channels };
}

function describe(
  { image, region }: RegionExample,
  features: Features,
  shape: Shape,
  variation?: ReturnType<typeof drawVariation>,
) {
  const { mirror = false, shiftX = 0, shiftY = 0, scale = 1, rotation = 0 } = variation ?? {};
  const varied = {
    x: region.x + region.width * (shiftX + (1 - scale) / 2),
    y: region.y + region.height * (shiftY + (1 - scale) / 2),
    width: region.width * scale,
    height: region.height * scale,
    roll: (region.roll ?? 0) + rotation,
  };
  const { piece, view } = viewRegion(image, varied, features, shape);
  const [a, b, c, d, e, f] = view.transform;
  const transform: Transform = mirror
    ? [-a, -b, c, d, e + a * view.width, f + b * view.width]
    : view.transform;
  return featureMap(warp(piece, { ...view, transform }), features).data;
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

/** One state's SVM for each machine. Two states need only one, as each is the other's rest. */
function assemble(
  states: string[],
  features: Features,
  shape: Shape,
  gamma: number,
  machines: Expansion[],
): RegionModel {
  const size = machines.reduce((sum, { weights }) => sum + weights.length, 0);
  let first = 0;
  const readouts = machines.map((machine) => {
    const weights = new Float32Array(first + machine.weights.length);
    weights.set(machine.weights, first);
    first = weights.length;
    return { weights, bias: machine.bias };
  });
  if (machines.length === 1)
    readouts.push({ weights: readouts[0].weights.map((weight) => -weight), bias: -readouts[0].bias });
  const banks = machines.map(({ vectors }) => ({
    region: wholeRegion(shape),
    gamma,
    vectors: Float32Array.from(toRows(vectors).data),
  }));
  const stages = [{ weights: new Float32Array(size), bias: 0, threshold: -Infinity }];
  return { states, features, cascade: { shape, banks, stages, readouts } };
}

/**
 * Trains a classifier of what a region shows, from about a hundred examples of each state.
 * @throws RangeError if there are fewer than two states, a region is not in its image, or an option is out of range.
 */
export async function trainRegionModel(
  examples: readonly RegionExample[],
  options: RegionOptions = {},
): Promise<RegionModel> {
  const {
    features = "gradients",
    variation = DEFAULT_VARIATION,
    looks = 10,
    lln = 10,
    C = 10,
    maxVectors = 256,
    seed = 0,
  } = options;
  const task = { signal: options.signal, onProgress: options.onProgress };
  const states = [...new Set(examples.map(({ state }) => state))].sort();
  demand(states.length >= 2, "The number of states", states.length, "at least 2");
  demand(Object.hasOwn(DEFAULT_CELLS, features), "features", features, "gradients or pixels");
  demand(Number.isInteger(looks) && looks >= 1, "looks", looks, "a whole number of at least 1");
  const shape = shapeFor(examples, features, options.cells);
  const random = createRandom(seed);

  /** For each state, `count` looks at each of its examples. */
  async function lookAt(count: number, plainFirst: boolean): Promise<Rows[]> {
    const byState: Uint8Array[][] = states.map(() => []);
    for (const [index, example] of examples.entries()) {
      await pace(task, "Reading the examples", index / examples.length);
      for (let look = 0; look < count; look++) {
        const drawn = plainFirst && look === 0 ? undefined : drawVariation(random, variation);
        byState[states.indexOf(example.state)].push(describe(example, features, shape, drawn) as Uint8Array);
      }
    }
    return byState.map((vectors) => stackRows(vectors.map((vector) => wrapRows(vector, dimensionOf(shape)))));
  }

  const seen = await lookAt(looks, true);
  const unseen = await lookAt(Math.ceil(looks / 4), false);
  const gamma = gammaFor({ sharpness: SHARPNESS, parts: [wholeRegion(shape)], shape }, stackRows(seen));
  const augmented = seen.map((rows) =>
    stackRows([
      rows,
      ...(lln === 0 ? [] : llnSamples(rows, { factor: lln, neighbours: LLN_NEIGHBOURS, seed })),
    ]),
  );
  const vectors = stackRows(augmented);
  const solver = createSolver({ kernel: { type: "gaussian", gamma }, C });

  const machines: Expansion[] = [];
  for (const own of states.length === 2 ? [0] : states.keys()) {
    const labels = augmented.flatMap(({ shape: [count] }, state) =>
      Array(count).fill(state === own ? 1 : -1),
    );
    const svm = await trainIncrementalValidating(
      { vectors, labels },
      { solver, margin: MARGIN, seed, ...task },
    );
    const small =
      svm.weights.length > maxVectors ? await reduce(svm, { size: maxVectors, seed, ...task }) : svm;
    // The evaluator takes whole numbers, so the bias is set for the vectors that it will see.
    const rounded = wrapRows(
      Float32Array.from(toRows(small.vectors).data, (value) => Math.round(value) + 0),
      dimensionOf(shape),
    );
    const machine = { ...small, vectors: rounded };
    const scores = unseen.map((rows) => [...evaluateExpansion(machine, rows)]);
    machines.push({
      ...machine,
      bias: machine.bias - equalErrorScore(scores[own], scores.toSpliced(own, 1).flat()),
    });
  }
  return assemble(states, features, shape, gamma, machines);
}
