export { blur } from "./blur";
export { gradientCells, pixelCells } from "./cells";
export { toGrey } from "./grey";
export { halve, resample, warp } from "./sample";
