import { createRandom, type ExecutorOptions, mapJob, type Rows, stackRows, wrapRows } from "@svmface/kernel";
import { dimensionOf } from "@svmface/rsv-cascade/internal";
import type { Dataset } from "../dataset.js";
import type { Plan } from "../plan.js";
import type { Scene } from "../scene.js";
import type { Varying } from "../vary.js";
import { type MiningInput, type MiningOutput, miningJob } from "./job.js";

/** Examples for one pass. `MiningOutput` says what the pools of negatives hold. */
export interface Mined {
  readonly positives: Rows<Uint8Array>;
  readonly targets: Rows<Float32Array>;
  readonly negatives: readonly Rows<Uint8Array>[];
}

/** Mines for the last pass of a detector. `effort` scales the plan's amounts, and `seeds` decide all that is random. */
export type Miner = (
  detector: MiningInput["detector"],
  seeds: readonly number[],
  effort: number,
  options: ExecutorOptions,
) => Promise<Mined>;

/** A job takes about a tenth of a second. The split must not depend on the executor, as the result depends on it. */
const PATCHES_PER_JOB = 125;
const PIXELS_PER_JOB = 4e6;
/** One job of patches in this many also gives negatives: parts of objects, and badly placed windows on them. */
const NEAR_MISS_PERIOD = 8;

/** For each name, the number of the one that takes its place in a mirror. */
export function mirrorOrder(names: readonly string[]): number[] {
  const swaps: Record<string, string> = { left: "right", right: "left", Left: "Right", Right: "Left" };
  return names.map((name, i) => {
    const twin = names.indexOf(name.replace(/[Ll]eft|[Rr]ight/, (side) => swaps[side]));
    return twin < 0 ? i : twin;
  });
}

/** `count` of the items in random order, each about equally often. */
export function drawEvenly<Item>(items: readonly Item[], count: number, seeds: readonly number[]): Item[] {
  const order = createRandom(...seeds).permutation(items.length);
  return Array.from({ length: Math.ceil(count) }, (_, i) => items[order[i % order.length]]);
}

/** Joins examples that were mined apart. */
export function joinMined(all: readonly Mined[]): Mined {
  return {
    positives: stackRows(all.map(({ positives }) => positives)),
    targets: stackRows(all.map(({ targets }) => targets)),
    negatives: all[0].negatives.map((_, pool) => stackRows(all.map(({ negatives }) => negatives[pool]))),
  };
}

type MiningPlan = Omit<Plan, "verifiers" | "softness" | "falsePositives">;

export const varyingOf = ({ landmarks }: Dataset, { augmentation, scan }: MiningPlan): Varying => ({
  augmentation,
  mirroredLandmarks: mirrorOrder(landmarks),
  objectSize: scan.objectSize,
});

/** Starts to load a photo, no larger than its smallest objects need. `work` is its cost, in pixels. */
export function loadForMining(photo: Dataset["photos"][number], plan: MiningPlan) {
  const pixels = photo.width * photo.height;
  const minSize = Math.max(plan.mining.minSize ?? plan.minSize, plan.sizeGrowth * Math.cbrt(pixels));
  const shrink = Math.max(1, minSize / (1.3 * plan.scan.objectSize));
  return { scene: photo.load(shrink), work: pixels / shrink };
}

export function createMiner(dataset: Dataset, plan: MiningPlan): Miner {
  const { mining } = plan;
  const varying = varyingOf(dataset, plan);

  return async (detector, seeds, effort, options) => {
    const patches = drawEvenly(dataset.patches, mining.patches * effort, [...seeds, -1]);
    const photos = drawEvenly(dataset.photos, mining.photos * effort, [...seeds, -2]);
    let jobs = 0;
    const job = (
      kind: MiningInput["kind"],
      scenes: Scene[],
      quota: number,
      fraction: number,
    ): MiningInput => {
      options.onProgress?.({ step: "Mining", fraction });
      return {
        ...varying,
        detector,
        kind,
        scenes,
        quota,
        overlaps: mining.overlaps,
        seeds: [...seeds, jobs++],
      };
    };

    async function* inputs() {
      for (let first = 0; first < patches.length; first += PATCHES_PER_JOB) {
        const scenes = patches.slice(first, first + PATCHES_PER_JOB).map(({ scene }) => scene);
        yield job("patches", scenes, jobs % NEAR_MISS_PERIOD === 0 ? 1 : 0, (0.3 * first) / patches.length);
      }
      let loading: Promise<Scene>[] = [];
      let pixels = 0;
      for (const [index, photo] of photos.entries()) {
        const { scene, work } = loadForMining(photo, plan);
        loading.push(scene);
        pixels += work;
        if (pixels < PIXELS_PER_JOB && index < photos.length - 1) continue;
        const quota = Math.ceil(mining.negatives / mining.photos);
        yield job("photos", await Promise.all(loading), quota, 0.3 + (0.7 * index) / photos.length);
        [loading, pixels] = [[], 0];
      }
    }

    const { shape, readouts } = (detector.verifiers.at(-1) ?? detector.scan).cascade;
    const wrap = ({ positives, targets, negatives }: MiningOutput): Mined => ({
      positives: wrapRows(positives, dimensionOf(shape)),
      targets: wrapRows(targets, readouts.length),
      negatives: negatives.map((pool) => wrapRows(pool, dimensionOf(shape))),
    });
    const all: Mined[] = [];
    for await (const output of mapJob(miningJob, inputs(), options)) all.push(wrap(output));
    return joinMined(all);
  };
}
