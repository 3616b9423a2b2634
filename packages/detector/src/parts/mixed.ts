import { createDetector, type Detector } from "../detector.js";
import type { Model } from "../model.js";
import { createPartDetector } from "./detector.js";
import type { PartModel } from "./model.js";

export type AnyModel = Model | PartModel;

export const isPartModel = (model: AnyModel): model is PartModel => "voting" in Object(model);

/** A detector for models of both kinds. A part model is combined with a whole-object model that has its label. */
export function createMixedDetector(model: AnyModel | readonly AnyModel[]): Detector {
  const models = [model].flat();
  const wholes = models.filter((each): each is Model => !isPartModel(each));
  if (wholes.length === models.length) return createDetector(wholes);
  const detectors: Detector[] = models.filter(isPartModel).map((parts) => {
    const index = wholes.findIndex(({ label }) => label === parts.label);
    return createPartDetector(parts, index < 0 ? undefined : wholes.splice(index, 1)[0]);
  });
  if (wholes.length > 0) detectors.push(createDetector(wholes));
  return {
    detect: (image, options) =>
      detectors.flatMap((detector) => detector.detect(image, options)).sort((a, b) => b.score - a.score),
  };
}
