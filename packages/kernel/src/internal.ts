// What svmface's other packages share. Any release may change it.

export { checkKernel } from "./check-kernel.js";
export { centreOf, normsAbout } from "./distance.js";
export { demandArrays } from "./errors.js";
export { createEvaluator, type Evaluator, type SumOf } from "./evaluator.js";
export { mapInOrder } from "./executor.js";
export { checkExpansion } from "./expansion.js";
export { createGram, createGrams, type Gram, type GramRows } from "./gram.js";
export { isSparse, readRow, shapeOf, zeroRows } from "./matrix.js";
export { applyScaler } from "./scaler.js";
export { createSignEvaluator } from "./signs.js";
export { collapse, type PackedSums, packSums, sumAt, type WeightedSum } from "./sums.js";
export { pace } from "./task.js";
export {
  forEachEntry,
  pickVectors,
  range,
  stackSparse,
  toSparse,
  toVectors,
  type Vectors,
  valuesOf,
} from "./vectors.js";
