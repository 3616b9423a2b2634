export type { TrainingData } from "./examples.js";
export { type IncrementalOptions, trainIncremental } from "./incremental.js";
export type { ValidatedTraining } from "./loop.js";
export { type ReductionOptions, trainReduction } from "./reduction.js";
export type { Training, TrainingOptions } from "./training.js";
export {
  type ChunkingOptions,
  trainChunking,
  trainIncrementalValidating,
  type ValidatingOptions,
} from "./validating.js";
