// What svmface's other packages, recipes and benchmarks share with this one. It may change in any release.
export { type Dataset, prepareDataset } from "./dataset.js";
export { negativesJob } from "./learned/negatives.js";
export { miningJob } from "./mining/job.js";
export { trainPasses } from "./passes.js";
