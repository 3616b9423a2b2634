import type { Box } from "./types.js";

/** The area that two boxes share. */
export function sharedArea(a: Box, b: Box): number {
  const width = Math.min(a.x + a.width, b.x + b.width) - Math.max(a.x, b.x);
  const height = Math.min(a.y + a.height, b.y + b.height) - Math.max(a.y, b.y);
  return width > 0 && height > 0 ? width * height : 0;
}

/** Intersection over union: 0 for boxes that are apart, and 1 for equal ones. */
export function iou(a: Box, b: Box): number {
  const shared = sharedArea(a, b);
  return shared && shared / (a.width * a.height + b.width * b.height - shared);
}

/** A box's size: the side of a square of its area. */
export const sizeOf = ({ width, height }: Box): number => Math.sqrt(width * height);

/** The square of a given side around a box's centre. */
export const squareAround = ({ x, y, width, height }: Box, side: number): Box => ({
  x: x + (width - side) / 2,
  y: y + (height - side) / 2,
  width: side,
  height: side,
});
