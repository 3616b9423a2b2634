// What sibling packages share, such as the evaluator for a WebAssembly module of their own. It may change in any release.
export { blockStages, scanBlocks, useBlockWasm } from "./blocks.js";
export * from "./cascade.js";
export { findCascadeProblem } from "./check.js";
export { type CascadeExports, type PackedCascade, packCascade } from "./pack.js";
export { type CellMap, evaluateWindows, type WindowScores } from "./windows.js";
