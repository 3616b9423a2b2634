import type { Detection, DetectOptions, Image, Model } from "@svmface/detector";
import { defineBuiltIn } from "@svmface/detector/internal";
import inlined from "../inlined/face.js";

export { type Detection, type DetectOptions, type Image, type Landmark, useWasm } from "@svmface/detector";

const builtIn = /* @__PURE__ */ defineBuiltIn(inlined);

/** The model that was trained on openly licensed photos, decoded on first use: for `createDetector`, beside models of your own. */
export const faceModel = (): Model => builtIn.model();

/**
 * The faces in an image, best first, in its pixels.
 * @throws TypeError or RangeError, naming what is wrong with the image or an option.
 * @example
 * for (const { x, y, width, height, score } of detectFaces(imageData)) context.strokeRect(x, y, width, height);
 */
export const detectFaces = (image: Image, options?: DetectOptions): Detection[] =>
  builtIn.detect(image, options);
