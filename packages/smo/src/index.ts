export type { Expansion, Kernel, Matrix, SparseMatrix } from "@svmface/kernel";
export { calibrate, type HeldOut } from "./calibrate.js";
export { decodeSvm, encodeSvm } from "./encoding.js";
export { formatLibsvmData, parseLibsvmData } from "./files/libsvm-data.js";
export { formatLibsvmModel, parseLibsvmModel } from "./files/libsvm-model.js";
export type { IndexOptions, SparseOptions } from "./files/sparse-lines.js";
export type { Fit, SvmType } from "./formulations.js";
export type { Label, Machine, SvmModel } from "./model.js";
export type { SvmOptions, TrainingData } from "./options.js";
export { decisionValues, predict, predictProbabilities, toExpansion } from "./predict.js";
export { type RocCurve, type RocPoint, rocCurve } from "./roc.js";
export type { Report, SolverSettings } from "./solve.js";
export { createSolver, type SolverOptions } from "./solver.js";
export { trainSvm } from "./train.js";
export {
  type CrossValidation,
  type CrossValidationOptions,
  crossValidate,
  type GridCell,
  type GridOptions,
  type GridSearch,
  gridSearch,
} from "./validate.js";
export { useWasm } from "./wasm.js";
