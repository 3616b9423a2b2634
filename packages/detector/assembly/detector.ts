// Features and cascade share one memory here, so nothing is copied between them.
export * from "@svmface/image/assembly/features";
export { evaluate } from "@svmface/rsv-cascade/assembly/evaluate";
export { packVector } from "@svmface/rsv-cascade/assembly/pack";
