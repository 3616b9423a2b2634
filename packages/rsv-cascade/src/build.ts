export { appendSvm } from "./build/assemble.js";
export {
  buildBurgesCascade,
  buildRomdhaniCascade,
  type CascadeOptions,
  type StageOptions,
} from "./build/cascades.js";
export { useWasm } from "./build/field.js";
export type { BlockOptions } from "./build/haar.js";
export type { ReducedModel, ReduceModelOptions } from "./build/model/reduce-model.js";
export {
  buildReducedSet,
  distanceBetween,
  type ReducedSetOptions,
  type RefineOptions,
  reduce,
  refineReducedSet,
} from "./build/reduced-set.js";
export { refitStages } from "./build/refit.js";
export type { Calibration } from "./build/sieve.js";
export {
  buildOptimalSetCascade,
  buildPairCascade,
  buildSubsetCascade,
  type CalibratedOptions,
  type SubsetOptions,
} from "./build/subsets.js";
export {
  type CascadeMeasure,
  marginRule,
  measureCascade,
  setThresholds,
  type ThresholdRule,
} from "./build/thresholds.js";
export type { TuningExamples } from "./tune/objective.js";
export { type TuneOptions, tuneCascade } from "./tune/tune.js";
