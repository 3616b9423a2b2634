export { type Executor, type ExecutorOptions, inProcess, type Job, mapJob } from "./executor.js";
export { evaluateExpansion } from "./expansion.js";
export {
  type Matrix,
  pickRows,
  type Rows,
  rowOf,
  type SparseMatrix,
  type StridedMatrix,
  stackRows,
  toRows,
  type Values,
  wrapRows,
} from "./matrix.js";
export { kernelMatrix, squaredDistances } from "./pairwise.js";
export { createRandom, type Random } from "./random.js";
export type { Progress, TaskOptions } from "./task.js";
export type * from "./types.js";
export { useWasm } from "./wasm.js";
