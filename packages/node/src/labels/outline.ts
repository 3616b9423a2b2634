// Tools also outline objects with polygons and turned boxes. We take the upright box around those.
import type { Point } from "@svmface/detector";
import type { Box } from "@svmface/image";

export function boundsOf(points: readonly Point[]): Box {
  const span = (axis: keyof Point) => {
    const low = points.reduce((least, point) => Math.min(least, point[axis]), Infinity);
    return [low, points.reduce((most, point) => Math.max(most, point[axis]), -Infinity) - low];
  };
  const [[x, width], [y, height]] = [span("x"), span("y")];
  return { x, y, width, height };
}

/** The points of a list x, y, x, y, … */
export const pointsOf = (values: readonly number[]): Point[] =>
  values.flatMap((x, i) => (i % 2 === 0 && i + 1 < values.length ? [{ x, y: values[i + 1] }] : []));

/** The bounds of a box that is turned about its centre. */
export function boundsOfTurned({ x, y, width, height }: Box, degrees: number): Box {
  // Rounded, so that quarter turns are exact.
  const [cos, sin] = [Math.cos, Math.sin].map((wave) =>
    Math.abs(Number(wave((degrees * Math.PI) / 180).toFixed(12))),
  );
  const [across, down] = [cos * width + sin * height, sin * width + cos * height];
  return { x: x + (width - across) / 2, y: y + (height - down) / 2, width: across, height: down };
}
