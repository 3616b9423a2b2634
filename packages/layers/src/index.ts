export type { WindowPool } from "./batches.js";
export type { LayerCheckpoint, LayerOptions, LayerProgress } from "./options.js";
export { trainLayers } from "./train.js";
export { useWasm } from "./wasm.js";
export { cutWindows, type LabelledWindow } from "./windows.js";
