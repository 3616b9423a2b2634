import { checkOptions } from "@svmface/checks";
import { type Box, type Image, toGrey } from "@svmface/image";
import { integrate } from "./integrate.js";
import { simd } from "./module.js";

/** A summed-area table. Entry y · (width + 1) + x is the exact sum over the pixels above and left of (x, y). */
export interface IntegralImage {
  readonly data: Float64Array;
  readonly width: number;
  readonly height: number;
}

export interface TableOptions {
  /** Sums the squares of the grey values. Default: false. */
  readonly squared?: boolean;
}

/** @throws RangeError unless the table has the form that `integralImage` gives. */
export function checkTable(table: IntegralImage): void {
  if (
    !(table?.data instanceof Float64Array && table.data.length === (table.width + 1) * (table.height + 1))
  ) {
    throw new RangeError("The table must be one that integralImage made, with its data in a Float64Array.");
  }
}

/**
 * The table of an image's grey values. It takes 8 bytes a pixel.
 * @example
 * const mean = rectangleSum(integralImage(image), box) / (box.width * box.height);
 */
export function integralImage(image: Image, options: TableOptions = {}): IntegralImage {
  checkOptions(options, ["squared"]);
  const { squared = false } = options;
  const { data, width, height } = toGrey(image);
  const length = (width + 1) * (height + 1);
  return simd.borrow((workspace) => {
    const table = integrate(workspace, workspace.put(data), { width, height }, squared);
    return { data: workspace.view(Float64Array, table, length).slice(), width, height };
  });
}

/**
 * The sum over a box, in constant time.
 * @throws RangeError unless the box is whole pixels within the image.
 */
export function rectangleSum(table: IntegralImage, { x, y, width, height }: Box): number {
  checkTable(table);
  const whole = (value: number) => value >>> 0 === value;
  if (
    !(whole(x) && whole(y) && whole(width) && whole(height)) ||
    x + width > table.width ||
    y + height > table.height
  ) {
    throw new RangeError(
      `${width}×${height} at (${x}, ${y}) is not whole pixels of a ${table.width}×${table.height} image.`,
    );
  }
  const { data } = table;
  const top = y * (table.width + 1) + x;
  const bottom = top + height * (table.width + 1);
  return data[bottom + width] - data[bottom] - data[top + width] + data[top];
}
