import { checkOptions, demand } from "@svmface/checks";
import { createDetector, createPartDetector, type Model, type PartModel } from "@svmface/detector";
import { boxesFor, imageOf, type LabelledPhoto } from "@svmface/detector/internal";
import { checkImage, type Size } from "@svmface/image/internal";
import type { TaskOptions } from "@svmface/kernel";
import { pace } from "@svmface/kernel/internal";
import { fitSigmoid } from "@svmface/smo/internal";
import { calibrationPixels } from "./dataset.js";
import { atFalsePositives, evaluateDetections, type Outcome } from "./evaluate.js";

/** A gain this low keeps scores apart, and lets the raw ones be read back, from a photo of any size. */
const PROBE = { gain: 0.1, bias: 0, pixels: Infinity };

export interface CalibrateOptions extends TaskOptions {
  /** The default threshold lets through about this many false positives in a photo. Default 0.05. */
  readonly falsePositives?: number;
}

/**
 * The model with its scores fitted to the chance of being right on some photos, and its default threshold set there.
 * The photos should be new to it, and have a box on every object.
 * @example
 * const calibrated = await calibrateModel(model, await readLabels("validation.json"), { falsePositives: 0.01 });
 */
export async function calibrateModel<Kind extends Model | PartModel>(
  model: Kind,
  photos: readonly LabelledPhoto[],
  options: CalibrateOptions = {},
): Promise<Kind> {
  checkOptions(options, ["falsePositives", "onProgress", "signal"]);
  const { falsePositives = 0.05 } = options;
  demand(falsePositives >= 0, "falsePositives", falsePositives, "at least 0");
  const probe: Model | PartModel = { ...model, calibration: PROBE };
  const detector = "parts" in probe ? createPartDetector(probe) : createDetector(probe);
  const outcomes: Outcome[] = [];
  const sizes: Size[] = [];
  for (const photo of photos) {
    await pace(options, "Calibrating", outcomes.length / photos.length);
    const image = checkImage(await imageOf(photo));
    sizes.push({ width: image.width, height: image.height });
    const detections = detector.detect(image, { threshold: 0 });
    outcomes.push({ boxes: boxesFor(photo, model.label), detections });
  }
  const evaluation = evaluateDetections(outcomes);
  const raw = (score: number) => Math.log(score / (1 - score)) / PROBE.gain;
  const right = evaluation.judged.map(({ found }) => found !== undefined);
  if (!right.includes(true))
    throw new RangeError("The model finds none of the objects in the photos that it is to be calibrated on.");

  const { slope, intercept } = fitSigmoid(
    evaluation.judged.map(({ detection }) => raw(detection.score)),
    right,
  );
  const calibration = { gain: slope, bias: intercept, pixels: calibrationPixels(sizes) };
  const chance = (score: number) => 1 / (1 + Math.exp(-slope * raw(score) - intercept));
  const lowestKept = atFalsePositives(evaluation, falsePositives).threshold;
  const firstDropped = evaluation.curve.find(({ threshold }) => threshold < lowestKept)?.threshold;
  // Any threshold in the gap does as well on these photos, and its middle is safest on others.
  const middle = (chance(lowestKept) + (firstDropped ? chance(firstDropped) : 0)) / 2;
  const threshold = Math.round(100 * middle) / 100;
  return { ...model, calibration, defaults: { ...model.defaults, threshold } };
}
