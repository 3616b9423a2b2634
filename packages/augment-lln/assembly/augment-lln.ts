export { multiplyAdd } from "@svmface/simd/assembly/multiply";
