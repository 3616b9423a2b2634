// The evaluator, for packages that link it into a WebAssembly module of their own.
export { blockStages, scanBlocks, useBlockWasm } from "./blocks.js";
export * from "./cascade.js";
export { faultOfCascade } from "./check.js";
export { type CascadeExports, type PackedCascade, packCascade } from "./pack.js";
export { type CellMap, evaluateWindows, type WindowScores } from "./windows.js";
