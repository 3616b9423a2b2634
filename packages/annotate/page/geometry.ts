import type { Box, Point } from "@svmface/detector";

export type Size = Pick<Box, "width" | "height">;

export const clamp = (value: number, low: number, high: number) => Math.max(low, Math.min(high, value));

export const distance = (a: Point, b: Point) => Math.hypot(a.x - b.x, a.y - b.y);

export const centreOf = ({ x, y, width, height }: Box): Point => ({ x: x + width / 2, y: y + height / 2 });

/** In an order where corner 3 − i is opposite corner i. */
export const cornersOf = ({ x, y, width, height }: Box): Point[] =>
  [y, y + height].flatMap((y) => [x, x + width].map((x) => ({ x, y })));

export const contains = ({ x, y, width, height }: Box, point: Point) =>
  point.x >= x && point.x <= x + width && point.y >= y && point.y <= y + height;

/** The nearest point of a picture. */
export const within = ({ width, height }: Size, { x, y }: Point): Point => ({
  x: clamp(x, 0, width),
  y: clamp(y, 0, height),
});

export const between = (a: Point, b: Point): Box => ({
  x: Math.min(a.x, b.x),
  y: Math.min(a.y, b.y),
  width: Math.abs(a.x - b.x),
  height: Math.abs(a.y - b.y),
});

/** The box moved, though never so far that its centre leaves the picture. */
export const shifted = <Kind extends Box>(
  box: Kind,
  right: number,
  down: number,
  { width, height }: Size,
): Kind => ({
  ...box,
  x: clamp(box.x + right, -box.width / 2, width - box.width / 2),
  y: clamp(box.y + down, -box.height / 2, height - box.height / 2),
});
