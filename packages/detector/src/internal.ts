// What svmface's other packages share with this one. It may change in any release.
export { bytesOf, defineBuiltIn } from "./built-in.js";
export { findCandidates, proposeCandidates } from "./detector.js";
export { thin } from "./group.js";
export { type Oblong, SIDE_READOUTS, viewOfOblong } from "./label.js";
export { isBackground } from "./mining/background.js";
export * from "./mining/photo.js";
export { quantile } from "./mining/quantile.js";
export { createNegativeSampler, rejectingCascade } from "./mining/sampler.js";
export { nearestWindow, windowFor } from "./mining/window.js";
export { type RareSize, shiftThresholds } from "./model.js";
export { checkDetectOptions, DETECT_OPTIONS } from "./options.js";
export { judgeAccepted } from "./parts/hits.js";
export { type AnyModel, createMixedDetector, isPartModel } from "./parts/mixed.js";
export { mirrorView, offsetFrom, pointFrom, readoutsFor, viewAround, wrapAngle } from "./pose.js";
export { adjustRegion, checkRegion, viewRegion } from "./region/view.js";
export { USUAL_PHOTO_PIXELS } from "./score.js";
export { advance, type Track, update } from "./track/tracks.js";
export { judgePoses } from "./verify.js";
