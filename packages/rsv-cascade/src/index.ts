export { type BlockScanOptions, type BlockScores, blockStages, scanBlocks, useBlockWasm } from "./blocks.js";
export * from "./cascade.js";
export { type CascadeScores, evaluateCascade } from "./evaluate.js";
export { decodeCascade, encodeCascade } from "./format.js";
export { useWasm } from "./module.js";
export { quantiseCascade } from "./quantise.js";
