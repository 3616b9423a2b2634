export { iou, sharedArea, sizeOf } from "./box.js";
export type { Architecture, LayerShape } from "./features/architecture.js";
export type { FeatureLayout } from "./features/kind.js";
export { type Features, layoutOf } from "./features/kinds.js";
export type { LearnedFeatures } from "./features/learned.js";
export type { Layer } from "./features/network.js";
export * from "./operations.js";
export type * from "./types.js";
export { useWasm } from "./wasm.js";
