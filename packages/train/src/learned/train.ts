import { checkOptions, demand } from "@svmface/checks";
import { decodeModel, encodeModel, type Model } from "@svmface/detector";
import type { LabelledPhoto } from "@svmface/detector/internal";
import type { ExecutorOptions, Progress } from "@svmface/kernel";
import { checkLearnedPlan } from "../check-plan.js";
import { type Checkpoints, loadStep } from "../checkpoints.js";
import { hashInto, hashOf } from "../dataset.js";
import { mirrorOrder } from "../mining/mine.js";
import { mineNegatives } from "./negatives.js";
import { type PassOptions, trainLearnedPass } from "./pass.js";
import { cutObjects, type ObjectPatch, sortObjects } from "./patches.js";
import type { LearnedPlan } from "./plan.js";

export interface LearnedOptions extends ExecutorOptions {
  /** With these, a run that was stopped goes on where it was, and ends with the same model. */
  readonly checkpoints?: Checkpoints;
  readonly seed?: number;
}

const hasLandmarks = ({ object }: ObjectPatch) => object.landmarks.some(({ x }) => Number.isFinite(x));

/**
 * The model with further passes on learned features. Each verifier learns to tell the objects from what the passes before it
 * let through. Its scores are then log-odds among those candidates, so call `calibrateModel` next.
 * @throws RangeError if the photos have no object of the model's label, or the plan asks for a locator and no box has landmarks.
 * @example
 * const scanOnly = await trainDetector(photos, { plan: (chosen) => ({ ...chosen, verifiers: [] }) });
 * const model = await addLearnedPasses(scanOnly, photos, plan, { executor });
 */
export async function addLearnedPasses(
  start: Model,
  photos: readonly LabelledPhoto[],
  plan: LearnedPlan,
  options: LearnedOptions = {},
): Promise<Model> {
  checkOptions(options, ["checkpoints", "seed", "executor", "onProgress", "signal"]);
  checkLearnedPlan(plan);
  const { checkpoints, seed = 0, executor, signal } = options;
  const landmarks = [
    ...new Set([
      ...start.landmarks,
      ...photos.flatMap(({ boxes }) => boxes.flatMap((box) => Object.keys(box.landmarks ?? {}))),
    ]),
  ];
  demand(
    !plan.locator || landmarks.length > 0,
    "The number of landmarks",
    0,
    "at least 1 to train a locator",
  );
  const taskFor = (name: string) => ({
    signal,
    onProgress: (now: Progress) =>
      options.onProgress?.({ ...now, step: `${name}: ${now.step.toLowerCase()}` }),
  });
  const objects = await cutObjects(photos, { ...start, landmarks }, taskFor("Learned features"));
  demand(objects.length > 0, "The number of usable boxes", 0, `at least 1 with the label "${start.label}"`);
  let history = objects.reduce(
    (hash, { pixels, object }) => hashOf(object, hashInto(hash, pixels)),
    hashOf(
      [seed, photos.map(({ name, boxes, partial }) => [name, boxes, partial])],
      hashInto(0, encodeModel(start)),
    ),
  );

  /** The model after one more pass, unless a checkpoint holds that. */
  async function step(
    name: string,
    settings: unknown,
    work: (passOptions: PassOptions) => Promise<Model>,
  ): Promise<Model> {
    history = hashOf(settings, history);
    const key = history.toString(16);
    const saved = await loadStep(checkpoints, key, decodeModel);
    if (saved) return saved;
    const checkpoint = checkpoints && {
      load: () => checkpoints.load(`${key}-layers`),
      save: (bytes: Uint8Array) => checkpoints.save(`${key}-layers`, bytes),
    };
    const grown = await work({ ...taskFor(name), executor, seed, checkpoint });
    await checkpoints?.save(key, encodeModel(grown));
    return grown;
  }

  let model = start;
  for (const verifier of plan.verifiers) {
    const { mining, maxOverlap, carry } = verifier;
    const before = model;
    model = await step(`Verifier ${before.verifiers.length + 1}`, verifier, async (passOptions) => {
      const negatives = await mineNegatives(before, photos, mining, seed, {
        executor,
        ...taskFor("Negatives"),
      });
      // Nothing is left for this verifier to reject, so it would not pay.
      if (negatives.length === 0) return before;
      const pass = await trainLearnedPass(
        { objects: sortObjects(objects), negatives, mirroredLandmarks: [] },
        verifier,
        passOptions,
      );
      return { ...before, verifiers: [...before.verifiers, { ...pass, maxOverlap, carry }] };
    });
  }

  const { locator } = plan;
  if (!locator) return model;
  return step("Locator", locator, async (passOptions) => {
    const patches = {
      objects: sortObjects(objects.filter(hasLandmarks)),
      negatives: [],
      mirroredLandmarks: mirrorOrder(landmarks),
    };
    return { ...model, landmarks, locator: await trainLearnedPass(patches, locator, passOptions) };
  });
}
