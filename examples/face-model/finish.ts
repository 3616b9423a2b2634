// How the trained passes are run. The settings were chosen on photos that were held back from training.
import type { Model } from "@svmface/detector";
import { shiftThresholds, USUAL_PHOTO_PIXELS } from "@svmface/detector/internal";
import { calibrateModel, type LabelledPhoto } from "@svmface/train";
import type { Name } from "./models.js";

/** How far each stage's threshold is raised. That is as far as leaves the learned verifier about a dozen candidates in a photo. */
const RISES = {
  face: { scan: [0.2, 0.2, 0.2, 0.9], verifier: [0, 1.7] },
  "face-open": { scan: [0.1, 0.1, 0.1, 0.4], verifier: [0, 1.4] },
};

/**
 * The passes on gradients are trained loose, so that the layers meet many negatives, and are then tightened for speed. Near copies
 * of a candidate teach nothing, but they do vote, so the last verifier keeps more of them. It looks again at the boxes that it corrected.
 */
export const finish = (name: Name, { scan, verifiers: [onGradients, learned], ...model }: Model): Model => ({
  ...model,
  scan: shiftThresholds(scan, RISES[name].scan),
  verifiers: [
    shiftThresholds(onGradients, RISES[name].verifier),
    { ...learned, maxOverlap: 0.75, carry: 0.5, looks: 2 },
  ],
  softness: 2,
  // The first level of the scan reaches down to this.
  defaults: { ...model.defaults, minSize: 21, sizeGrowth: 21 / Math.cbrt(USUAL_PHOTO_PIXELS) },
  maxOverlap: 0.38,
});

/** The held-back photos are large and lack some boxes, so the budget is generous. Small faces score lower from 640×480 up. */
export async function calibrate(model: Model, heldBack: readonly LabelledPhoto[]): Promise<Model> {
  const fitted = await calibrateModel(model, heldBack, { falsePositives: 0.08 });
  return { ...fitted, calibration: { ...fitted.calibration, pixels: USUAL_PHOTO_PIXELS } };
}
