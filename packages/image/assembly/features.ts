// All that loading, viewing and the kinds of features need. Other packages link this into modules of their own.
export { gradientCells, pixelCells } from "./cells";
export { toChroma, toGrey } from "./colour";
export { normaliseWindow, packWeights, runLayer } from "./layers";
export { halve, resample, warp } from "./sample";
