// With no photos to spare, a detector's threshold comes from a run on new variations of its training photos.
import type { Model } from "@svmface/detector";
import { createEngine, passesOf } from "@svmface/detector/engine";
import { findCandidates, quantile } from "@svmface/detector/internal";
import { createRandom, type TaskOptions } from "@svmface/kernel";
import { pace } from "@svmface/kernel/internal";
import { calibrationPixels, type Dataset } from "./dataset.js";
import { drawEvenly, loadForMining, varyingOf } from "./mining/mine.js";
import type { Plan } from "./plan.js";
import { groundTruthOf, type Scene } from "./scene.js";
import { varyPatch, varyPhoto } from "./vary.js";

/** The share of a round of mining that this run takes. */
const EFFORT = 0.25;
/** Smaller pictures count as a share of a photo. */
const SMALL_PHOTO_PIXELS = 1e5;

interface ThresholdChoice {
  /** In the last pass's own scores. */
  readonly threshold: number;
  /** The share of the objects that score no higher than the false positives that are allowed. */
  readonly missed: number;
}

async function chooseThreshold(
  model: Model,
  dataset: Dataset,
  plan: Plan,
  options: TaskOptions & { readonly seed: number },
): Promise<ThresholdChoice> {
  const engine = createEngine(passesOf([model]));
  const random = createRandom(options.seed, -1);
  const varying = varyingOf(dataset, plan);
  async function search(scene: Scene, fraction: number) {
    await pace(options, "Choosing the threshold", fraction);
    const sizes = { minSize: model.scan.objectSize };
    const [found] = engine(scene.image, (frame) => findCandidates(frame, [model], sizes));
    return { found, truth: groundTruthOf(scene, model.aspect) };
  }

  const objects: number[] = [];
  for (const { scene } of drawEvenly(dataset.patches, plan.mining.patches * EFFORT, [options.seed, -1])) {
    const { found, truth } = await search(varyPatch(scene, scene.image, varying, random), 0);
    objects.push(found.find(truth.objectAt)?.score ?? -Infinity);
  }
  const backgrounds: number[] = [];
  let allowed = 0;
  for (const photo of drawEvenly(dataset.photos, plan.mining.photos * EFFORT, [options.seed, -2])) {
    const scene = varyPhoto(await loadForMining(photo, plan).scene, varying, random);
    const { found, truth } = await search(scene, 0.5);
    for (const { score } of found.filter(truth.isBackground)) backgrounds.push(score);
    allowed += plan.falsePositives * Math.min(1, (photo.width * photo.height) / SMALL_PHOTO_PIXELS);
  }

  // Tuning makes 0 the score of a toss-up.
  const floor = Math.max(0, backgrounds.sort((a, b) => b - a)[Math.floor(allowed)] ?? 0);
  return {
    // New backgrounds score higher than known ones, and new objects lower, so it goes halfway between.
    threshold: Math.max(floor, (floor + quantile(objects, 0.5)) / 2),
    missed: objects.filter((score) => score <= floor).length / objects.length,
  };
}

/** The model with its scores shifted to put the threshold at 0.5, and without its last verifier if that does clear harm. */
export async function calibrateOnVariations(
  trained: Model,
  dataset: Dataset,
  plan: Plan,
  options: TaskOptions & { readonly seed: number },
): Promise<Model> {
  async function keeping(verifiers: Model["verifiers"]) {
    const model = { ...trained, verifiers };
    const { threshold, missed } = await chooseThreshold(model, dataset, plan, options);
    const calibration = { gain: 1, bias: -threshold, pixels: calibrationPixels(dataset.photos) };
    return { model: { ...model, calibration }, missed };
  }
  const whole = await keeping(trained.verifiers);
  if (trained.verifiers.length === 0 || whole.missed === 0) return whole.model;
  const shorter = await keeping(trained.verifiers.slice(0, -1));
  return shorter.missed < whole.missed / 2 ? shorter.model : whole.model;
}
