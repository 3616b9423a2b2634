// Mining: runs the detector so far on varied scenes, and gathers examples for the pass that is being trained.
import type { Model, Pass, Scan, Verifier } from "@svmface/detector";
import {
  type Candidate,
  candidatesOf,
  createEngine,
  cutWindow,
  describeWindow,
  type Frame,
  judgeAccepted,
  judgePoses,
  type Pose,
  pointFrom,
  readoutsFor,
  scanWindows,
  thin,
  type Verdicts,
  verify,
  windowOf,
} from "@svmface/detector/engine";
import { FEATURE_LAYOUTS } from "@svmface/image";
import { createRandom, type Job, type Random } from "@svmface/kernel";
import { pace } from "@svmface/kernel/internal";
import { createPartReferee, type PartTarget } from "./part-referee.js";
import { createReferee, type Overlaps, type Scene, type Truth } from "./scene.js";
import { type Varying, varyPatch, varyPhoto } from "./vary.js";

export interface HarvestInput extends Varying {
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
export interface HarvestOutput {
  readonly positives: Uint8Array;
  readonly targets: Float32Array;
  /** For each stage, a sample of the negatives that reach it; then the highest-scoring of those that pass them all. */
  readonly negatives: readonly Uint8Array[];
}

const POSITIVES_PER_PATCH = 2;

const asGuess = ({ x, y, size, roll }: Pose): Truth => ({ x, y, size, roll, stretch: 0, landmarks: [] });

/** Keeps the `quota` vectors with the lowest keys. */
function createShortlist(quota: number) {
  const entries: { key: number; vector: Uint8Array }[] = [];
  const list = {
    cutoff: quota > 0 ? Infinity : -Infinity,
    add(key: number, vector: Uint8Array) {
      if (entries.push({ key, vector }) >= 2 * quota) list.trim();
    },
    trim() {
      entries.sort((a, b) => a.key - b.key);
      if (entries.length > quota) list.cutoff = entries.splice(quota)[0].key;
      return entries.map(({ vector }) => vector);
    },
  };
  return list;
}

function createNegativeSampler(
  frame: Frame,
  pass: Pass,
  quota: number,
  isBackground: (guess: Truth) => boolean,
  random: Random,
) {
  const { stages, shape } = pass.cascade;
  const samples = stages.map(() => createShortlist(quota));
  const hardest = createShortlist(Math.ceil(quota / 4));
  return {
    pools: () => [...samples, hardest].map((list) => list.trim()),
    visit(verdicts: Verdicts) {
      const { depths, scores } = verdicts;
      for (let window = 0; window < depths.length; window++) {
        const key = random.uniform();
        const reached = Math.min(depths[window], stages.length - 1);
        const hard = depths[window] === stages.length && -scores[window] < hardest.cutoff;
        // Fewer windows reach a later stage, so its cutoff is the one that lets most in.
        if (!(hard || key < samples[reached].cutoff) || !isBackground(asGuess(verdicts.poseOf(window))))
          continue;
        const vector = cutWindow(frame, verdicts, shape, window);
        if (hard) hardest.add(-scores[window], vector);
        for (let stage = 0; stage <= reached; stage++)
          if (key < samples[stage].cutoff) samples[stage].add(key, vector);
      }
    },
  };
}

/** Where the scan's nearest window to an object may fall, and a little beyond. */
function nearestWindow(
  object: Truth,
  { features, stride, scaleStep, objectSize }: Scan,
  random: Random,
): Pose {
  const reach = Math.max(0.03, (0.55 * stride * FEATURE_LAYOUTS[features].cell) / objectSize);
  const { x, y } = pointFrom(
    { ...object, roll: 0 },
    random.uniform(-reach, reach),
    random.uniform(-reach, reach),
  );
  return { x, y, size: object.size * scaleStep ** random.uniform(-0.6, 0.6), roll: 0 };
}

function join(rows: readonly Uint8Array[]): Uint8Array {
  const joined = new Uint8Array(rows.length * (rows[0]?.length ?? 0));
  for (const [i, row] of rows.entries()) joined.set(row, i * row.length);
  return joined;
}

async function run(input: HarvestInput, options: { signal?: AbortSignal }): Promise<HarvestOutput> {
  const { scan, verifiers, aspect, target } = input.detector;
  const verifier: Verifier | undefined = verifiers.at(-1);
  const pass = verifier ?? scan;
  const random = createRandom(...input.seeds);
  const engine = createEngine([scan, ...verifiers]);
  const positives: Uint8Array[] = [];
  const targets: number[] = [];
  const negatives: Uint8Array[][] = [...pass.cascade.stages, "hardest"].map(() => []);

  function harvestScene(frame: Frame, scene: Scene) {
    const referee = createReferee(scene, aspect, input.overlaps);
    const { isBackground } = target ? createPartReferee(scene, target) : referee;
    const sampler = createNegativeSampler(frame, pass, input.quota, isBackground, random);
    // Without negatives to find, only the object's own size matters.
    const own = input.quota === 0 ? scene.objects[0].size : undefined;
    const search = {
      scan,
      minSize: Math.max(scan.objectSize, (own ?? 0) / 1.25),
      maxSize: (own ?? Infinity) * 1.25,
    };
    const addPositive = (pose: Pose, object: Truth) => {
      positives.push(describeWindow(frame, windowOf(pass), pose, verifier && !target ? "verifier" : "scan"));
      targets.push(...readoutsFor(pose, object).slice(0, pass.cascade.readouts.length));
    };

    if (target) {
      if (input.quota > 0)
        scanWindows(frame, [search], 0, (band) =>
          verifier ? judgeAccepted(frame, band, [verifier], sampler.visit) : sampler.visit(band),
        );
      const [object] = scene.objects;
      for (const part of input.kind === "patches" ? target.wanted : []) {
        const centre = object.landmarks[part];
        if (Number.isFinite(centre.x))
          addPositive(nearestWindow({ ...object, ...centre }, scan, random), object);
      }
    } else if (verifier) {
      const proposed: Candidate[] = [];
      scanWindows(frame, [search], 0, (band) => proposed.push(...candidatesOf(frame, band)));
      const candidates = thin(
        verify(frame, verifiers.slice(0, -1), proposed, aspect),
        aspect,
        verifier.maxOverlap,
      );
      if (input.quota > 0) judgePoses(frame, verifier, candidates, sampler.visit);
      const hits = candidates.map(referee.objectAt);
      for (const object of scene.objects) {
        // The best, and one of the others, which the verifier must also put in their place.
        const [best, ...others] = candidates.filter((_, i) => hits[i] === object);
        if (best) addPositive(best, object);
        if (others.length > 0) addPositive(others[random.below(others.length)], object);
      }
    } else {
      if (input.quota > 0) scanWindows(frame, [search], 0, sampler.visit);
      for (let i = 0; input.kind === "patches" && i < POSITIVES_PER_PATCH; i++) {
        addPositive(nearestWindow(scene.objects[0], scan, random), scene.objects[0]);
      }
    }
    for (const [pool, vectors] of sampler.pools().entries()) negatives[pool].push(...vectors);
  }

  for (const source of input.scenes) {
    await pace(options, "Mining", 0);
    const other = input.scenes[random.below(input.scenes.length)].image;
    const scene =
      input.kind === "patches" ? varyPatch(source, other, input, random) : varyPhoto(source, input, random);
    engine(scene.image, (frame) => harvestScene(frame, scene));
  }
  return { positives: join(positives), targets: Float32Array.from(targets), negatives: negatives.map(join) };
}

/** The job under all mining. It is exported so that an executor's workers can import it. */
export const harvestJob: Job<HarvestInput, HarvestOutput> = {
  module: "@svmface/train",
  name: "harvestJob",
  run,
};
