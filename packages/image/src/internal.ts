// What svmface's other packages share with this one. It may change in any release.
export * from "./box.js";
export { checkImage, checkSize, checkView, IMAGE_LIMITS } from "./check.js";
export * from "./features/architecture.js";
export * from "./features/cells.js";
export { CELL_SLACK } from "./features/kind.js";
export * from "./features/kinds.js";
export { packNetwork, WINDOWS_AT_ONCE, writeInput } from "./features/network.js";
export { loadOctaves, type Octaves, octavesOf, renderView, stepOf } from "./octaves.js";
export { type Plane, readColour } from "./plane.js";
export type * from "./types.js";
export { type ImageExports, type ImageWorkspace, simd } from "./wasm.js";
