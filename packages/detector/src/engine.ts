// The steps of detection one by one, for those who compose a detector of their own.
export { cutWindow, describeWindow } from "./describe.js";
export { toDetection } from "./detector.js";
export { createEngine, type Engine, type Frame, type Verdicts } from "./frame.js";
export { group } from "./group.js";
export { passesOf, windowOf } from "./model.js";
export { sizesFor } from "./options.js";
export { boxOf, type Candidate, POSE_READOUTS, type Pose } from "./pose.js";
export { candidatesOf, type ScannedBand, type Search, scanWindows } from "./scan.js";
export { locate, verify } from "./verify.js";
