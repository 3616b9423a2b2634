// What svmface's other packages share. Any release may change it.
export { mapInOrder } from "./executor.js";
export { collapse, createEvaluator, type WeightedSum } from "./expansion.js";
export { createGram, createGrams, type Gram, type GramRows } from "./gram.js";
export { isSparse, readRow, shapeOf } from "./matrix.js";
export { checkKernel } from "./plan.js";
export { pace } from "./task.js";
export { forEachEntry, pickVectors, range, toSparse, toVectors, type Vectors, valuesOf } from "./vectors.js";
