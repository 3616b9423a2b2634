export type { Box, Image } from "@svmface/image/internal";
export { iou, sharedArea, sizeOf } from "@svmface/image/internal";
export { useBlockWasm } from "@svmface/rsv-cascade/internal";
export { createModel, type ModelOptions } from "./create-model.js";
export { createDetector, type Detection, type Detector, type Landmark } from "./detector.js";
export { decodeModel, encodeModel } from "./format.js";
export { useWasm } from "./frame.js";
export {
  type Calibration,
  type Finder,
  type Labeller,
  labelsOf,
  type Merging,
  type Model,
  type Pass,
  type Scan,
  type Verifier,
  type Window,
} from "./model.js";
export type { DetectOptions } from "./options.js";
export {
  createPartDetector,
  type FoundPart,
  type PartDetection,
  type PartDetector,
} from "./parts/detector.js";
export { decodePartModel, encodePartModel } from "./parts/format.js";
export type { Part, PartModel, Voting } from "./parts/model.js";
export type { Point } from "./pose.js";
export {
  createRegionClassifier,
  createStateSmoother,
  type RegionClassifier,
  type RegionVerdict,
} from "./region/classifier.js";
export { type Aligner, decodeRegionModel, encodeRegionModel, type RegionModel } from "./region/model.js";
export type { ImageRegion } from "./region/view.js";
export { createTracker, type TrackedDetection, type Tracker, type TrackOptions } from "./track/tracker.js";
