export * from "./executor.js";
export { collapse, createEvaluator, evaluateExpansion, type Readout } from "./expansion.js";
export { createGram, createGrams, type Gram, type GramRows } from "./gram.js";
export {
  isSparse,
  type Matrix,
  pickRows,
  type Rows,
  readRow,
  rowOf,
  type SparseMatrix,
  type StridedMatrix,
  shapeOf,
  stackRows,
  toRows,
  type Values,
  wrapRows,
} from "./matrix.js";
export { kernelMatrix, squaredDistances } from "./pairwise.js";
export { checkKernel } from "./plan.js";
export * from "./random.js";
export * from "./task.js";
export type * from "./types.js";
export { forEachEntry, pickVectors, range, toSparse, toVectors, type Vectors, valuesOf } from "./vectors.js";
export { useWasm } from "./wasm.js";
