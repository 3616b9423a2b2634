// What svmface's other packages share with this one. It may change in any release.
export { findCandidates } from "./detector.js";
export { thin } from "./group.js";
export { isBackground } from "./mining/background.js";
export * from "./mining/photo.js";
export { quantile } from "./mining/quantile.js";
export { createNegativeSampler, rejectingCascade } from "./mining/sampler.js";
export { nearestWindow, windowFor } from "./mining/window.js";
export { sizesFor } from "./options.js";
export { judgeAccepted } from "./parts/hits.js";
export { mirrorView, pointFrom, readoutsFor, wrapAngle } from "./pose.js";
export { adjustRegion, checkRegion, viewRegion } from "./region/view.js";
export { USUAL_PHOTO_PIXELS } from "./score.js";
export { judgePoses } from "./verify.js";
