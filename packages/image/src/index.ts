export { iou, sharedArea, sizeOf } from "./box.js";
export { checkImage, checkSize, IMAGE_LIMITS } from "./check.js";
export { FEATURE_LAYOUTS, type FeatureLayout } from "./features.js";
export * from "./operations.js";
export type * from "./types.js";
