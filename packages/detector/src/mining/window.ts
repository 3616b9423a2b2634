import { type Features, layoutOf } from "@svmface/image/internal";
import type { Random } from "@svmface/kernel";
import type { Scan, Window } from "../model.js";
import { type Pose, pointFrom } from "../pose.js";

/** A window of about `cells` cells, shaped like the object with `margin` of its size on every side. */
export function windowFor(features: Features, aspect: number, cells: number, margin: number): Window {
  const { cell, channels } = layoutOf(features);
  const [width, height] = [Math.sqrt(aspect) + 2 * margin, 1 / Math.sqrt(aspect) + 2 * margin];
  const cellsPerSize = Math.sqrt(cells / (width * height));
  const [columns, rows] = [width, height].map((side) =>
    Math.round(Math.min(64, Math.max(2, side * cellsPerSize))),
  );
  return { features, shape: { columns, rows, channels }, objectSize: cellsPerSize * cell };
}

/** Where the scan's nearest window to an object may fall, and a little beyond. */
export function nearestWindow(
  object: Pose,
  { features, stride, scaleStep, objectSize }: Omit<Scan, "cascade">,
  random: Random,
): Pose {
  const reach = Math.max(0.03, (0.55 * stride * layoutOf(features).cell) / objectSize);
  const { x, y } = pointFrom(
    { ...object, roll: 0 },
    random.uniform(-reach, reach),
    random.uniform(-reach, reach),
  );
  return { x, y, size: object.size * scaleStep ** random.uniform(-0.6, 0.6), roll: 0 };
}
