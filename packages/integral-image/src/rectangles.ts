import type { Box } from "@svmface/image";
import { checkPattern, type Pattern } from "./pattern.js";

/** Whole pixels of one level. */
export interface Rectangle extends Box {
  readonly level: number;
}

/**
 * Disjoint rectangles that make up the pattern. Each is the largest that starts at the first pixel not yet covered.
 * @throws RangeError if the pattern is not valid.
 */
export function rectanglesOf(pattern: Pattern): Rectangle[] {
  checkPattern(pattern);
  const { width, height } = pattern;
  const uncovered = new Float32Array(pattern.data);
  const rectangles: Rectangle[] = [];
  uncovered.forEach((level, first) => {
    if (Number.isNaN(level)) return;
    const [x, y] = [first % width, Math.floor(first / width)];
    let best = { x, y, width: 1, height: 1, level };
    for (let rows = 1, widest = width - x; y + rows <= height && widest > 0; rows++) {
      let run = 0;
      while (run < widest && uncovered[first + (rows - 1) * width + run] === level) run++;
      widest = run;
      if (run * rows > best.width * best.height) best = { x, y, width: run, height: rows, level };
    }
    for (let row = 0; row < best.height; row++) {
      uncovered.fill(NaN, first + row * width, first + row * width + best.width);
    }
    rectangles.push(best);
  });
  return rectangles;
}

/** The cost of a dot product as Rätsch et al. count it: four additions for each rectangle, and a product for each level. */
export const operationsOf = (pattern: Pattern): number =>
  4 * rectanglesOf(pattern).length + new Set(pattern.data).size;
