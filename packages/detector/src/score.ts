// From a candidate's raw score to the chance that it is right.
import type { Size } from "@svmface/image/internal";
import type { Model } from "./model.js";
import { defaultMinSize } from "./options.js";
import type { Candidate } from "./pose.js";

type Scoring = Pick<Model, "calibration" | "defaults">;

/** The size of photo that a calibration holds for, unless it gives another. */
export const USUAL_PHOTO_PIXELS = 640 * 480;
/**
 * False positives thin out about as fast as the odds that they need rise. At a power of 1, each further level of the
 * pyramid would then add as many as the last; above 1, their sum has a bound.
 */
const POWER = 1.5;

/**
 * The factor by which the odds of a detection fall, because its photo has more places for an object of its size than
 * the model was calibrated on. The places go as pixels / size², so an object that is large in its photo loses nothing.
 */
function allowanceFor(model: Scoring, size: number, { width, height }: Size): number {
  const { pixels = USUAL_PHOTO_PIXELS } = model.calibration;
  const morePhotos = Math.max(0, (width * height) / pixels - 1);
  const smallest = defaultMinSize(model, pixels);
  return (1 + morePhotos * Math.min(1, (smallest / size) ** 2)) ** POWER;
}

/** A candidate's score from 0 to 1, in a photo of a given size. */
export function chanceOf({ score, size }: Candidate, model: Scoring, photo: Size): number {
  const { gain, bias } = model.calibration;
  return 1 / (1 + allowanceFor(model, size, photo) * Math.exp(-gain * score - bias));
}
