// What svmface's other packages share, and the jobs that an executor's workers import. Any release may change it.
export { fitSigmoid } from "./calibrate.js";
export { libsvmPlaces } from "./files/libsvm-model.js";
export { formatRanges, type Interval, parseRanges, type Ranges } from "./files/libsvm-range.js";
export { toUtf8 } from "./files/text.js";
export { libsvmObstacle } from "./files/write-libsvm-model.js";
export { firstFailure, type PackedFits, packFits, reportAt } from "./fits.js";
export { fitMachines, machinesJob } from "./fitting.js";
export { foldsJob } from "./folds.js";
export { PARAMETERS } from "./formulations.js";
export { amendModel, assembleModel, fieldsOf, type Packed, packedOf, sidesIn } from "./machines.js";
export type { Sides } from "./model.js";
export { scaleFor, toQueries, votesOf, widen } from "./predict.js";
export { predictJob } from "./predict-on.js";
export { describeColumns } from "./scaler.js";
export { toModel } from "./train.js";
export { prepareTraining, type Training } from "./training.js";
export { validateTraining } from "./validate.js";
