export * from "./cascade.js";
export { type CascadeScores, evaluateCascade, useWasm } from "./evaluate.js";
export { quantiseCascade } from "./quantise.js";
