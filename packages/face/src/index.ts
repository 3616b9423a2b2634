import {
  createDetector,
  type Detection,
  type DetectOptions,
  type Detector,
  decodeModel,
  type Image,
  type Model,
} from "@svmface/detector";
import inlined from "../inlined/face.js";
import { bytesOf } from "./inlined.js";

export { type Detection, type DetectOptions, type Image, type Landmark, useWasm } from "@svmface/detector";

let model: Model | undefined;
let detector: Detector | undefined;

/** The face model, decoded on first use: for `createDetector`, beside models of your own. */
export function faceModel(): Model {
  model ??= decodeModel(bytesOf(inlined));
  return model;
}

/**
 * The faces in an image, best first, in its pixels. The default `minSize` is 24 up to 640×480, and at most 32
 * up to 25 megapixels.
 * @throws TypeError or RangeError, naming what is wrong with the image or an option.
 */
export function detectFaces(image: Image, options?: DetectOptions): Detection[] {
  detector ??= createDetector(faceModel());
  return detector.detect(image, options);
}
