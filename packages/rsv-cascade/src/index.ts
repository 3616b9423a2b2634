export { type BlockScanOptions, type BlockScores, scanBlocks, useBlockWasm } from "./blocks.js";
export type { Bank, Cascade, Hinge, Readout, Region, Shape, Stage } from "./cascade.js";
export { type CascadeScores, evaluateCascade } from "./evaluate.js";
export { decodeCascade, encodeCascade } from "./format.js";
export { useWasm } from "./module.js";
export { quantiseCascade } from "./quantise.js";
