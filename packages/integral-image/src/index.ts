import { type Box, type Image, toGrey } from "@svmface/image";
import { defineModule } from "@svmface/simd";
import inlined from "../wasm/integral-image.js";

const simd = /* @__PURE__ */ defineModule<{ integrate(...addressesAndSizes: number[]): void }>(inlined);

/** Supplies the compiled `integral-image.wasm`, for runtimes that refuse to compile bytes. */
export const useWasm = (compiled: object): void => simd.use(compiled);

/** A summed-area table. Entry y · (width + 1) + x is the exact sum over the pixels above and left of (x, y). */
export interface IntegralImage {
  readonly data: Float64Array;
  readonly width: number;
  readonly height: number;
}

/** The table of an image's grey values or, with `squared`, of their squares. It takes 8 bytes a pixel. */
export function integralImage(image: Image, { squared = false } = {}): IntegralImage {
  const { data, width, height } = toGrey(image);
  const length = (width + 1) * (height + 1);
  return simd.borrow((workspace) => {
    const table = workspace.allocate((length + 3) * 8);
    workspace.wasm.integrate(table, workspace.put(data), width, height, Number(squared));
    return { data: workspace.view(Float64Array, table, length).slice(), width, height };
  });
}

/**
 * The sum over a box, in constant time.
 * @throws RangeError unless the box is whole pixels within the image.
 */
export function rectangleSum(table: IntegralImage, { x, y, width, height }: Box): number {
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
