// What svmface's other packages share with this one. It may change in any release.
export { poolAt } from "./batches.js";
export { gradientJob } from "./gradient.js";
export { checkLayerOptions } from "./options.js";
export { planeAt, windowBytes } from "./windows.js";
