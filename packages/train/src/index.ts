export {
  boxesFor,
  chooseLabel,
  imageOf,
  type LabelledBox,
  type LabelledPhoto,
  labelsIn,
} from "@svmface/detector/internal";
export { type CalibrateOptions, calibrateModel } from "./calibrate.js";
export type { Checkpoints } from "./checkpoints.js";
export type { Estimate, LabelEstimate, UnlabelledObject } from "./estimate.js";
export {
  atFalsePositives,
  atThreshold,
  type EvaluateOptions,
  type Evaluation,
  evaluateDetections,
  type Judged,
  type OperatingPoint,
  type Outcome,
} from "./evaluate.js";
export {
  type Confusion,
  evaluateLabels,
  type LabelFigures,
  type LabelsEvaluation,
} from "./evaluate-labels.js";
export type { LabellerPlan } from "./labeller/plan.js";
export type * from "./learned/plan.js";
export { addLearnedPasses, type LearnedOptions } from "./learned/train.js";
export type { Mined } from "./mining/mine.js";
export { type PartPlan, type PartsOptions, type PartsPlan, trainPartModel } from "./parts.js";
export { type PassContext, type PassTrainer, trainPass } from "./pass.js";
export { gridOfRegions, type PassPlan, type Plan, type ScanPlan, type VerifierPlan } from "./plan.js";
export type { TrainingProgress } from "./progress.js";
export type { Misalignment } from "./region/aligner.js";
export type { RegionExample } from "./region/looks.js";
export { type RegionOptions, trainRegionModel } from "./region/train.js";
export { type TrainOptions, trainDetector } from "./train.js";
export type { Augmentation } from "./vary.js";
