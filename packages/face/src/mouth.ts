import {
  createRegionClassifier,
  type Detection,
  decodeRegionModel,
  type Image,
  type RegionClassifier,
  type RegionVerdict,
  sharedArea,
} from "@svmface/detector";
import { bytesOf } from "@svmface/detector/internal";
import inlined from "../inlined/mouth.js";
import { mouthRegion } from "./mouth-region.js";

export { createStateSmoother } from "@svmface/detector";
export { mouthRegion };

export type MouthState = "open" | "closed";

let classifier: RegionClassifier | undefined;

/**
 * Whether the lips of a face that was found in the image are apart. Nothing, if the image's edge cuts off half the mouth.
 * @throws TypeError or RangeError, naming what is wrong with the image or the face.
 */
export function classifyMouth(
  image: Image,
  face: Pick<Detection, "landmarks">,
): RegionVerdict<MouthState> | undefined {
  const region = mouthRegion(face);
  const [height, width] = "shape" in image ? image.shape : [image.height, image.width];
  if (sharedArea(region, { x: 0, y: 0, width, height }) < (region.width * region.height) / 2)
    return undefined;
  classifier ??= createRegionClassifier(decodeRegionModel(bytesOf(inlined)));
  return classifier.classify(image, region) as RegionVerdict<MouthState>;
}
