import {
  createPartDetector,
  type DetectOptions,
  decodePartModel,
  type Image,
  type PartDetection,
  type PartDetector,
  type PartModel,
} from "@svmface/detector";
import { bytesOf } from "@svmface/detector/internal";
import inlined from "../inlined/components.js";

export type { FoundPart, PartDetection } from "@svmface/detector";

let model: PartModel | undefined;
let detector: PartDetector | undefined;

/** The model of eyebrows, eyes, nostrils and lip corners. `createPartDetector(componentModel(), faceModel())` combines both. */
export function componentModel(): PartModel {
  model ??= decodePartModel(bytesOf(inlined));
  return model;
}

/**
 * The faces of which at least four of eight components are seen in their places, best first. The default `minSize` is 32
 * up to 25 megapixels.
 * @throws TypeError or RangeError, naming what is wrong with the image or an option.
 */
export function detectFacesByComponents(image: Image, options?: DetectOptions): PartDetection[] {
  detector ??= createPartDetector(componentModel());
  return detector.detect(image, options);
}
