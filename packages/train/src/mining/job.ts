// Mining: runs the detector so far on varied scenes, and gathers examples for the pass that is being trained.
import type { Model } from "@svmface/detector";
import { createEngine, describeWindow, type Search, windowOf } from "@svmface/detector/engine";
import { createNegativeSampler, readoutsFor } from "@svmface/detector/internal";
import { createRandom, type Job } from "@svmface/kernel";
import { pace } from "@svmface/kernel/internal";
import type { Overlaps, Scene } from "../scene.js";
import { type Varying, varyPatch, varyPhoto } from "../vary.js";
import { type PartTarget, partMiner } from "./part-miner.js";
import { scanMiner } from "./scan-miner.js";
import type { SceneMiner } from "./scene-miner.js";
import { verifierMiner } from "./verifier-miner.js";

export interface MiningInput extends Varying {
  /** The last pass of this is the one being trained. With `target`, it is to find parts of objects, in the scan's own cells. */
  readonly detector: Pick<Model, "scan" | "verifiers" | "aspect"> & { readonly target?: PartTarget };
  readonly scenes: readonly Scene[];
  /** Patches show one object each, and give the positives. Photos give most of the negatives. */
  readonly kind: "patches" | "photos";
  /** The most negatives that a scene gives to each pool. */
  readonly quota: number;
  readonly overlaps?: Overlaps;
  readonly seeds: readonly number[];
}

/** Rows of bytes, one after the other, and a row of read-out targets for each positive. */
export interface MiningOutput {
  readonly positives: Uint8Array;
  readonly targets: Float32Array;
  /** For each stage, a sample of the negatives that reach it; then the highest-scoring of those that pass them all. */
  readonly negatives: readonly Uint8Array[];
}

function join(rows: readonly Uint8Array[]): Uint8Array {
  const joined = new Uint8Array(rows.length * (rows[0]?.length ?? 0));
  for (const [i, row] of rows.entries()) joined.set(row, i * row.length);
  return joined;
}

function minerFor({ detector: { verifiers, aspect, target }, overlaps }: MiningInput): SceneMiner {
  if (target) return partMiner(target, verifiers.at(-1));
  return verifiers.length > 0 ? verifierMiner(verifiers, aspect, overlaps) : scanMiner(aspect, overlaps);
}

function searchOf({ detector: { scan }, quota }: MiningInput, { objects }: Scene): Search {
  if (quota > 0) return { scan, minSize: scan.objectSize, maxSize: Infinity };
  // Without negatives to find, only the object's own size matters.
  const [{ size }] = objects;
  return { scan, minSize: Math.max(scan.objectSize, size / 1.25), maxSize: size * 1.25 };
}

async function run(input: MiningInput, options: { signal?: AbortSignal }): Promise<MiningOutput> {
  const { detector, scenes, quota } = input;
  const pass = detector.verifiers.at(-1) ?? detector.scan;
  const isPatch = input.kind === "patches";
  const miner = minerFor(input);
  const random = createRandom(...input.seeds);
  const engine = createEngine([detector.scan, ...detector.verifiers]);
  const positives: Uint8Array[] = [];
  const targets: number[] = [];
  const negatives: Uint8Array[][] = [...pass.cascade.stages, "hardest"].map(() => []);

  for (const source of scenes) {
    await pace(options, "Mining", 0);
    const other = scenes[random.below(scenes.length)].image;
    const scene = isPatch ? varyPatch(source, other, input, random) : varyPhoto(source, input, random);
    engine(scene.image, (frame) => {
      const sampler = createNegativeSampler(frame, pass, quota, miner.backgroundOf(scene), random);
      const loaded = { scene, frame, search: searchOf(input, scene), isPatch, random };
      for (const { pose, object } of miner.mine(loaded, quota > 0 ? sampler.visit : undefined)) {
        positives.push(describeWindow(frame, windowOf(pass), pose, miner.seenBy));
        targets.push(...readoutsFor(pose, object).slice(0, pass.cascade.readouts.length));
      }
      for (const [pool, vectors] of sampler.pools().entries()) negatives[pool].push(...vectors);
    });
  }
  return { positives: join(positives), targets: Float32Array.from(targets), negatives: negatives.map(join) };
}

/** The job under all mining. It is exported so that an executor's workers can import it. */
export const miningJob: Job<MiningInput, MiningOutput> = {
  module: "@svmface/train/internal",
  name: "miningJob",
  run,
};
