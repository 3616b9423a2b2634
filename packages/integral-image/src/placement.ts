import type { Size } from "@svmface/image";

/** A grid of windows in an image, the first at its top left. `width` and `height` are those of one window, in pixels. */
export interface Placement extends Size {
  readonly scale: number;
  /** Pixels from one window to the next. */
  readonly step: number;
  /** Windows in a row, and in a column. */
  readonly across: number;
  readonly down: number;
}

/**
 * Where a pattern fits in an image, enlarged by `scale` and moving by `stride` of its own pixels.
 * @throws RangeError if the stride is not above 0, or the scale leaves no pixel.
 */
export function placeWindows(image: Size, pattern: Size, scale: number, stride: number): Placement {
  const [width, height] = [Math.round(pattern.width * scale), Math.round(pattern.height * scale)];
  if (!(Math.min(width, height) >= 1 && stride > 0 && stride * scale < Infinity)) {
    throw new RangeError(`There are no windows at a scale of ${scale} and a stride of ${stride}.`);
  }
  const step = Math.max(1, Math.round(stride * scale));
  const along = (room: number) => Math.max(0, Math.floor(room / step) + 1);
  return {
    scale,
    step,
    width,
    height,
    across: along(image.width - width),
    down: along(image.height - height),
  };
}
