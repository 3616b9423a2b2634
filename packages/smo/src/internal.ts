// What svmface's other packages share, and the jobs that an executor's workers import. Any release may change it.
export { fitSigmoid } from "./calibrate.js";
export { libsvmPlace } from "./files/libsvm-model.js";
export { foldsJob } from "./folds.js";
export { solveJob } from "./solver.js";
