export { multiplyAdd } from "@svmface/simd/assembly/multiply";
export { evaluate } from "./evaluate";
export { packVector } from "./pack";
export { activate, adamStep, gather, propagate } from "./tune";
