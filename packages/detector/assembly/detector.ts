// Features and cascade share one memory here, so nothing is copied between them.
export { gradientCells, pixelCells } from "@svmface/image/assembly/cells";
export { toGrey } from "@svmface/image/assembly/grey";
export { halve, resample, warp } from "@svmface/image/assembly/sample";
export { evaluate } from "@svmface/rsv-cascade/assembly/evaluate";
export { packVector } from "@svmface/rsv-cascade/assembly/pack";
