// From a candidate's raw score to the chance that it is right.
import type { Size } from "@svmface/image/internal";
import type { Model } from "./model.js";
import { defaultMinSize } from "./options.js";
import type { Candidate } from "./pose.js";

type Scoring = Pick<Model, "calibration" | "defaults" | "scan">;

/** The size of photo that a calibration holds for, unless it gives another. */
export const USUAL_PHOTO_PIXELS = 640 * 480;
/** Nearly all of a model's false positives are under this many times its smallest size. */
const DOUBTFUL_SIZES = 3;
/**
 * False positives thin out about as fast as the odds that they need rise. At a power of 1, each level of the pyramid that a
 * model never met would add as many as the last; above 1, their sum has a bound.
 */
const POWER = 1.5;

/**
 * By how many times the places for an object of some size outnumber those that the model was calibrated on. They go as
 * pixels / size², so an object that is large in its photo has next to no more.
 */
function allowanceFor(model: Scoring, size: number, { width, height }: Size): number {
  const { pixels = USUAL_PHOTO_PIXELS } = model.calibration;
  const smallest = Math.max(defaultMinSize(model, pixels), model.scan.objectSize / 2);
  const shareUnder = (limit: number, own = size) => Math.min(1, (limit / own) ** 2);
  const inLargerPhoto = 1 + ((width * height) / pixels - 1) * shareUnder(DOUBTFUL_SIZES * smallest);
  // A model of large objects saw its large photos shrunk, and so met no more small windows than these pixels hold.
  const shrunk = Math.max(USUAL_PHOTO_PIXELS, pixels * shareUnder(smallest, model.defaults.minSize));
  return Math.max(1, inLargerPhoto, (((width * height) / shrunk) * shareUnder(smallest)) ** POWER);
}

/** A candidate's score from 0 to 1, in a photo of a given size. */
export function chanceOf({ score, size }: Candidate, model: Scoring, photo: Size): number {
  const { gain, bias } = model.calibration;
  return 1 / (1 + allowanceFor(model, size, photo) * Math.exp(-gain * score - bias));
}
