export { type DotOptions, patternDots } from "./dots.js";
export { useWasm } from "./module.js";
export { closing, opening, quantise } from "./morphology.js";
export { enlarge, type Pattern } from "./pattern.js";
export type { Placement } from "./placement.js";
export { operationsOf, type Rectangle, rectanglesOf } from "./rectangles.js";
export { type IntegralImage, integralImage, rectangleSum, type TableOptions } from "./table.js";
