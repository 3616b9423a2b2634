export type { Box, Image } from "@svmface/image/simd";
export { useBlockWasm } from "@svmface/rsv-cascade/simd";
export { createDetector, type Detection, type Detector, type Landmark } from "./detector.js";
export { decodeModel, encodeModel } from "./format.js";
export { useWasm } from "./frame.js";
export type { Merging, Model, Pass, Scan, Verifier, Window } from "./model.js";
export type { DetectOptions } from "./options.js";
export { iou, sharedArea, sizeOf } from "./overlap.js";
export type { Point } from "./pose.js";
