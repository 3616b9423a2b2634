// What svmface's other packages share with this one. It may change in any release.
export { findCandidates } from "./detector.js";
export { thin } from "./group.js";
export { sizesFor } from "./options.js";
export { judgeAccepted } from "./parts/hits.js";
export { pointFrom, readoutsFor, wrapAngle } from "./pose.js";
export { adjustRegion, checkRegion, viewRegion } from "./region/view.js";
export { USUAL_PHOTO_PIXELS } from "./score.js";
export { judgePoses } from "./verify.js";
