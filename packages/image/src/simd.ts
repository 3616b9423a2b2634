// The image routines, for packages that link them into a WebAssembly module of their own.
export * from "./box.js";
export { checkImage } from "./check.js";
export * from "./features.js";
export { loadOctaves, type Octaves, renderView } from "./octaves.js";
export type { ImageExports, ImageWorkspace, Plane } from "./plane.js";
export type * from "./types.js";
