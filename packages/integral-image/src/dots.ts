import { checkOptions } from "@svmface/checks";
import { roundUp } from "@svmface/simd";
import { packCorners } from "./corners.js";
import { simd } from "./module.js";
import { checkPattern, type Pattern } from "./pattern.js";
import { type Placement, placeWindows } from "./placement.js";
import { checkTable, type IntegralImage } from "./table.js";

export interface DotOptions {
  /** Enlarges the pattern, as `enlarge` does. Default 1. */
  readonly scale?: number;
  /** The distance between windows, in the pattern's own pixels; it is rounded to the image's. Default 1. */
  readonly stride?: number;
}

/**
 * The dot product of a pattern with each window of an image, row by row. One takes time in the number of the pattern's
 * rectangles, whatever the scale. With whole levels from −255 to 255 it is exact.
 * @example
 * const edge = { width: 2, height: 1, data: Float32Array.of(-1, 1) };
 * const { dots, across } = patternDots(integralImage(image), edge, { scale: 8 });
 * @throws RangeError if the pattern or an option is not valid.
 */
export function patternDots(
  table: IntegralImage,
  pattern: Pattern,
  options: DotOptions = {},
): Placement & { readonly dots: Float64Array } {
  checkOptions(options, ["scale", "stride"]);
  const { scale = 1, stride = 1 } = options;
  checkTable(table);
  checkPattern(pattern);
  const placement = placeWindows(table, pattern, scale, stride);
  const { step, across, down } = placement;
  const dots = new Float64Array(across * down);
  if (dots.length === 0) return { ...placement, dots };
  const rowBytes = (table.width + 1) * 8;
  const records = packCorners(pattern);
  simd.borrow((workspace) => {
    const sums = workspace.put(table.data);
    const corners = workspace.put(records);
    const end = corners + records.byteLength;
    const origins = workspace.put(new Int32Array(roundUp(across, 4)).map((_, x) => (x % across) * step * 8));
    const row = workspace.allocate(roundUp(across, 4) * 8);
    workspace.wasm.placeCorners(corners, end, scale, rowBytes);
    for (let y = 0; y < down; y++) {
      workspace.wasm.writeDots(row, sums + y * step * rowBytes, origins, across, corners, end);
      dots.set(workspace.view(Float64Array, row, across), y * across);
    }
  });
  return { ...placement, dots };
}
