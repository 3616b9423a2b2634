// Tables and block patterns, for packages that link them into a WebAssembly module of their own.
export type { GreyImage, Size } from "@svmface/image";
export { packCorners } from "./corners.js";
export { integrate } from "./integrate.js";
export { type Placement, placeWindows } from "./placement.js";
