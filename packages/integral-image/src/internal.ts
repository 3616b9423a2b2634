// What sibling packages link into a WebAssembly module of their own. It may change in any release.
export type { GreyImage, Size } from "@svmface/image";
export { joinCorners, packCorners } from "./corners.js";
export { integrate } from "./integrate.js";
export { type Placement, placeWindows } from "./placement.js";
