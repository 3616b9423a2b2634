// The steps of detection one by one, for those who train detectors or compose their own.
export { cutWindow, describeWindow } from "./describe.js";
export { findCandidates, toDetection } from "./detector.js";
export { createEngine, type Engine, type Frame, type Verdicts } from "./frame.js";
export { group, thin } from "./group.js";
export { merge } from "./merge.js";
export { passesOf, windowOf } from "./model.js";
export { sizesFor } from "./options.js";
export { findHits, type Hit, judgeAccepted } from "./parts/hits.js";
export { partPassesOf } from "./parts/model.js";
export { vote } from "./parts/vote.js";
export * from "./pose.js";
export { adjustRegion, checkRegion, viewRegion } from "./region/view.js";
export { candidatesOf, type ScannedBand, type Search, scanWindows } from "./scan.js";
export { judgePoses, rescore, verify } from "./verify.js";
