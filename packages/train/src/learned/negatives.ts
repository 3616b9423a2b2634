// Mines the negatives of a learned verifier: patches of the background that the passes before it let through.
import type { Model } from "@svmface/detector";
import { type Candidate, candidatesOf, createEngine, scanWindows, verify } from "@svmface/detector/engine";
import { type LabelledPhoto, shiftThresholds, thin } from "@svmface/detector/internal";
import type { PixelImage } from "@svmface/image";
import { createRandom, type ExecutorOptions, type Job, mapJob } from "@svmface/kernel";
import { cutWindows } from "@svmface/layers";
import { groundTruthOf, type Labels } from "../scene.js";
import { type Patch, readPhotos, viewOfPatch } from "./patches.js";
import type { LearnedVerifierPlan } from "./plan.js";

interface NegativesInput {
  readonly model: Pick<Model, "scan" | "verifiers" | "aspect">;
  readonly photos: readonly (Labels & { readonly image: PixelImage })[];
  readonly perMegapixel: number;
  readonly seeds: readonly number[];
}

/** The split must not depend on the executor, as the result depends on it. */
const PIXELS_PER_JOB = 4e6;
/** The share of the photos that are scanned at a turn, as `maxRoll` does. */
const TURNED = 0.2;
/** Each window is varied anyway, so closer candidates than this add nothing. */
const MAX_OVERLAP = 0.4;

function run({
  model: { scan, verifiers, aspect },
  photos,
  perMegapixel,
  seeds,
}: NegativesInput): Uint8Array[] {
  const random = createRandom(...seeds);
  const engine = createEngine([scan, ...verifiers]);
  return photos.flatMap((photo) => {
    const roll = random.uniform() < TURNED ? ((1 + random.below(7)) * Math.PI) / 4 : 0;
    const { isBackground } = groundTruthOf(photo, aspect);
    const found = engine(photo.image, (frame) => {
      const proposed: Candidate[][] = [];
      const search = { scan, minSize: 1.2 * scan.objectSize, maxSize: Infinity };
      scanWindows(frame, [search], roll, (band) => proposed.push(candidatesOf(frame, band)));
      return thin(verify(frame, verifiers, proposed.flat(), aspect), aspect, MAX_OVERLAP).filter(
        isBackground,
      );
    });
    // The harder half of the quota, and a sample of the rest.
    const half = Math.ceil((perMegapixel * photo.image.width * photo.image.height) / 2e6);
    const rest = found.splice(half);
    const sample = Array.from(random.permutation(rest.length).subarray(0, half), (i) => rest[i]);
    return cutWindows(photo.image, [...found, ...sample].map(viewOfPatch));
  });
}

/** It is exported so that an executor's workers can import it. */
export const negativesJob: Job<NegativesInput, Uint8Array[]> = {
  module: "@svmface/train/internal",
  name: "negativesJob",
  run,
};

/** Negatives for the verifier that is to follow a model's passes, from the photos in which every object has a box. */
export async function mineNegatives(
  model: Model,
  photos: readonly LabelledPhoto[],
  { slack, perMegapixel }: LearnedVerifierPlan["mining"],
  seed: number,
  options: ExecutorOptions,
): Promise<Patch[]> {
  const whole = photos.filter(({ partial }) => !partial);
  const loose = {
    aspect: model.aspect,
    scan: model.scan,
    verifiers: model.verifiers.map((each) => shiftThresholds(each, -slack)),
  };

  async function* inputs(): AsyncGenerator<NegativesInput> {
    let [waiting, pixels, done]: [NegativesInput["photos"][number][], number, number] = [[], 0, 0];
    for await (const photo of readPhotos(whole, model)) {
      waiting.push(photo);
      pixels += photo.image.width * photo.image.height;
      if (++done < whole.length && pixels < PIXELS_PER_JOB) continue;
      options.onProgress?.({ step: "Mining", fraction: done / whole.length });
      yield { model: loose, photos: waiting, perMegapixel, seeds: [seed, model.verifiers.length, done] };
      [waiting, pixels] = [[], 0];
    }
  }

  const patches: Patch[] = [];
  for await (const found of mapJob(negativesJob, inputs(), options))
    for (const pixels of found) patches.push({ pixels });
  return patches;
}
