// The thesis's classifier of a region (§7.4.2, §7.4.4): LLN, one SVM for each state against the rest, and equal bias.
import { drawVariation, llnSamples, type VariationRanges } from "@svmface/augment-lln";
import { checkOptions, demand } from "@svmface/checks";
import type { RegionModel } from "@svmface/detector";
import { adjustRegion, checkRegion, quantile } from "@svmface/detector/internal";
import { layoutOf } from "@svmface/image";
import { checkImage } from "@svmface/image/internal";
import { createRandom, type Rows, stackRows, type TaskOptions } from "@svmface/kernel";
import { pace } from "@svmface/kernel/internal";
import { type Cascade, evaluateCascade, type Shape } from "@svmface/rsv-cascade";
import { type Misalignment, trainAligner } from "./aligner.js";
import { type Cells, lookAt, type RegionExample } from "./looks.js";
import { equalErrorScore, joinMachines, trainSummedMachine, trainWholeMachine } from "./machines.js";

export interface RegionOptions extends TaskOptions {
  /** Default `gradients`. */
  readonly features?: keyof typeof DEFAULT_CELLS;
  /** The number of cells across and down. Default: about 64 cells or 360 pixels, in the regions' own proportions. */
  readonly cells?: Pick<Shape, "columns" | "rows">;
  /** How far the further looks at each example vary. Default: 4% in place and size, and 4 degrees; no mirroring. */
  readonly variation?: Pick<VariationRanges, "mirror" | "shift" | "scale" | "rotation">;
  /** The number of looks at each example, the plain one included. Default 10. */
  readonly looks?: number;
  /** The number of LLN samples for each look. Default 10. */
  readonly lln?: number;
  /** `whole`, the default, is the thesis's SVM. `parts` is a tuned sum of small kernels, for a thousand varied examples or more. */
  readonly kernel?: "whole" | "parts";
  /** For the `whole` kernel. Default 10. */
  readonly C?: number;
  /** A `whole` SVM with more support vectors is replaced by a reduced set of this many. Default 256. */
  readonly maxVectors?: number;
  /** Give this if regions will be less exact in use than in the examples. The model then learns to put them right first. */
  readonly misalignment?: Misalignment;
  readonly seed?: number;
}

const DEFAULT_CELLS = { gradients: 64, pixels: 360 };
const DEFAULT_VARIATION = { shift: 0.04, scale: 0.04, rotation: 4 };
const LLN_NEIGHBOURS = 10;
const SUMMED_TUNING = { vectors: 12, steps: 1500, decay: 1e-3 };

function checkRegionOptions(options: RegionOptions): void {
  const names = ["features", "cells", "variation", "looks", "lln", "kernel", "C", "maxVectors"] as const;
  checkOptions(options, [...names, "misalignment", "seed", "onProgress", "signal"]);
  const { cells, variation, misalignment } = options;
  if (cells) checkOptions(cells, ["columns", "rows"]);
  if (variation) checkOptions(variation, ["mirror", "shift", "scale", "rotation"]);
  if (misalignment) checkOptions(misalignment, ["shift", "scale", "rotation"]);
}

function cellsFor(
  examples: readonly RegionExample[],
  { features = "gradients", cells }: RegionOptions,
): Cells {
  demand(Object.hasOwn(DEFAULT_CELLS, features), "features", features, "gradients or pixels");
  const aspect = quantile(
    examples.map(({ region }) => region.width / region.height),
    0.5,
  );
  const along = (ratio: number) =>
    Math.max(2, Math.min(64, Math.round(Math.sqrt(DEFAULT_CELLS[features] * ratio)) || 2));
  const { columns, rows } = cells ?? { columns: along(aspect), rows: along(1 / aspect) };
  const valid = [columns, rows].every((side) => Number.isInteger(side) && side >= 2 && side <= 64);
  demand(valid, "cells", `${columns}×${rows}`, "whole numbers from 2 to 64");
  return { features, shape: { columns, rows, channels: layoutOf(features).channels } };
}

/**
 * Trains a classifier of what a region shows, from about a hundred examples of each state.
 * @throws RangeError if there are fewer than two states, a region is not in its image, or an option is out of range.
 * @example
 * const model = await trainRegionModel(frames.map(({ image, state }) => ({ image, region, state })));
 */
export async function trainRegionModel(
  examples: readonly RegionExample[],
  options: RegionOptions = {},
): Promise<RegionModel> {
  checkRegionOptions(options);
  const {
    looks = 10,
    lln = 10,
    kernel = "whole",
    C = 10,
    maxVectors = 256,
    seed = 0,
    misalignment,
  } = options;
  const variation: VariationRanges = options.variation ?? DEFAULT_VARIATION;
  const task = { signal: options.signal, onProgress: options.onProgress, seed };
  const states = [...new Set(examples.map(({ state }) => state))].sort();
  demand(states.length >= 2, "The number of states", states.length, "at least 2");
  demand(Number.isInteger(looks) && looks >= 1, "looks", looks, "a whole number of at least 1");
  demand(["whole", "parts"].includes(kernel), "kernel", kernel, "whole or parts");
  for (const { image, region } of examples) checkRegion(region, checkImage(image));
  const cells = cellsFor(examples, options);
  const random = createRandom(seed);

  /** For each state, `count` looks at each of its examples. */
  async function gather(count: number, plainFirst: boolean): Promise<Rows[]> {
    const byState: Rows[][] = states.map(() => []);
    for (const [index, { image, region, state }] of examples.entries()) {
      await pace(task, "Reading the examples", index / examples.length);
      for (let look = 0; look < count; look++) {
        const { mirror, shiftX, shiftY, scale, rotation } = drawVariation(
          random,
          plainFirst && look === 0 ? {} : variation,
        );
        const varied = adjustRegion(region, [shiftX, shiftY, Math.log(scale), (rotation * Math.PI) / 180]);
        byState[states.indexOf(state)].push(lookAt(image, varied, cells, mirror));
      }
    }
    return byState.map((rows) => stackRows(rows));
  }

  const seen = (await gather(looks, true)).map((rows) =>
    lln === 0
      ? rows
      : stackRows([rows, ...llnSamples(rows, { factor: lln, neighbours: LLN_NEIGHBOURS, seed })]),
  );
  const unseen = await gather(Math.ceil(looks / 4), false);

  const machines: Cascade[] = [];
  for (const own of states.length === 2 ? [0] : states.keys()) {
    const [positives, negatives] = [seen[own], stackRows(seen.toSpliced(own, 1))];
    const machine =
      kernel === "whole"
        ? await trainWholeMachine(positives, negatives, cells.shape, { C, maxVectors, ...task })
        : await trainSummedMachine({ positives, negatives }, cells, { ...SUMMED_TUNING, ...task });
    const scores = unseen.map((rows) => [...evaluateCascade(machine, rows).scores]);
    const [stage] = machine.stages;
    const bias = stage.bias - equalErrorScore(scores[own], scores.toSpliced(own, 1).flat());
    machines.push({ ...machine, stages: [{ ...stage, bias }] });
  }
  const aligner =
    misalignment &&
    (await trainAligner(examples, cells, misalignment, { ...task, mirror: variation.mirror }));
  return { states, features: cells.features, cascade: joinMachines(machines), ...(aligner && { aligner }) };
}
