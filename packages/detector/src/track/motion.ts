// An alpha-beta filter whose gain grows with its surprise: it averages away a still object's jitter, follows steady
// motion with no lag, and jumps when the object does.

import { sizeOf } from "@svmface/image/internal";
import type { Detection } from "../detector.js";
import { type Point, wrapAngle } from "../pose.js";

/** Where an object is believed to be, and how far it moves in a frame. */
export interface Motion {
  readonly estimate: Detection;
  readonly velocity: Point;
  /** The running mean of the gaps from prediction to detection. Noise cancels in it, and real motion adds up. */
  readonly drift: Point;
  /** The number of detections behind the estimate. */
  readonly sightings: number;
}

/** A detection is believed in full at a drift of this many sizes, or at this logarithm of growth. */
const SURPRISE = { drift: 0.08, growth: 0.4 };
const DRIFT_GAIN = 0.3;

const centreOf = ({ x, y, width, height }: Detection): Point => ({ x: x + width / 2, y: y + height / 2 });

/** The detection, moved. */
export const shifted = (detection: Detection, by: Point): Detection => ({
  ...detection,
  x: detection.x + by.x,
  y: detection.y + by.y,
  landmarks: detection.landmarks.map(({ name, x, y }) => ({ name, x: x + by.x, y: y + by.y })),
});

/** How far a detection is from an expected one: between their centres in sizes, and as the logarithm of their ratio. */
export function gapBetween(expected: Detection, seen: Detection) {
  const [from, to] = [centreOf(expected), centreOf(seen)];
  const [x, y] = [to.x - from.x, to.y - from.y];
  const size = sizeOf(expected);
  return { x, y, shift: Math.hypot(x, y) / size, growth: Math.abs(Math.log(sizeOf(seen) / size)) };
}

export const startMotion = (seen: Detection): Motion => ({
  estimate: seen,
  velocity: { x: 0, y: 0 },
  drift: { x: 0, y: 0 },
  sightings: 1,
});

/** One frame later. */
export const predict = (motion: Motion): Motion => ({
  ...motion,
  estimate: shifted(motion.estimate, motion.velocity),
});

/** Draws a prediction toward what was seen, `frames` after the last sighting. `smoothing` is from 0 to 1. */
export function correct(motion: Motion, seen: Detection, frames: number, smoothing: number): Motion {
  const { estimate, velocity, sightings } = motion;
  const gap = gapBetween(estimate, seen);
  // The first few detections are simply averaged.
  const calm = Math.max(1 - smoothing, 2 / (sightings + 2));
  const follow = (axis: "x" | "y") => motion.drift[axis] + DRIFT_GAIN * (gap[axis] - motion.drift[axis]);
  const drift = { x: follow("x"), y: follow("y") };
  const gain = Math.min(1, calm + (Math.hypot(drift.x, drift.y) / sizeOf(estimate) / SURPRISE.drift) ** 2);
  const shapeGain = Math.min(1, calm + (gap.growth / SURPRISE.growth) ** 2);
  // Benedict and Bordner's relation, which damps the filter just enough.
  const velocityGain = gain ** 2 / (2 - gain) / frames;

  const centre = centreOf(estimate);
  const width = estimate.width + shapeGain * (seen.width - estimate.width);
  const height = estimate.height + shapeGain * (seen.height - estimate.height);
  const turn = wrapAngle(((seen.roll - estimate.roll) * Math.PI) / 180);
  const landmarkGain = Math.max(gain, shapeGain);
  return {
    estimate: {
      ...seen,
      x: centre.x + gain * gap.x - width / 2,
      y: centre.y + gain * gap.y - height / 2,
      width,
      height,
      roll: (wrapAngle((estimate.roll * Math.PI) / 180 + landmarkGain * turn) * 180) / Math.PI,
      landmarks: seen.landmarks.map((point, i) => {
        const { x, y } = estimate.landmarks[i] ?? point;
        return { name: point.name, x: x + landmarkGain * (point.x - x), y: y + landmarkGain * (point.y - y) };
      }),
    },
    velocity: { x: velocity.x + velocityGain * gap.x, y: velocity.y + velocityGain * gap.y },
    drift,
    sightings: sightings + 1,
  };
}
