import { damaged, decodeContainer, encodeChecked } from "@svmface/kernel/container";
import type { Model } from "./model.js";
import { findModelProblem } from "./problems.js";
import { USUAL_PHOTO_PIXELS } from "./score.js";

export const MODEL_KIND = {
  kind: "detector",
  version: 2,
  decoder: "decodeModel",
  findProblem: findModelProblem,
};

/**
 * Saves a model, without loss.
 * @throws RangeError if it could not be read back.
 */
export function encodeModel(model: Model): Uint8Array {
  return encodeChecked(MODEL_KIND, model);
}

/** Version 1 did not record the size of the training photos, but training made the default minSize grow from about there. */
function fromVersion1(model: Model): Model {
  const { minSize, sizeGrowth } = model.defaults;
  const pixels = Math.max(USUAL_PHOTO_PIXELS, sizeGrowth > 0 ? Math.round((minSize / sizeGrowth) ** 3) : 0);
  return { ...model, calibration: { ...model.calibration, pixels } };
}

/**
 * Reads and checks a saved model.
 * @throws Error of one sentence if the bytes are no detector, are damaged, or need a newer release.
 */
export function decodeModel(bytes: Uint8Array | ArrayBuffer): Model {
  const { version, value } = decodeContainer(MODEL_KIND, bytes);
  const model = value as Model;
  const problem = findModelProblem(model);
  if (problem) throw damaged(problem);
  return version === 1 ? fromVersion1(model) : model;
}
