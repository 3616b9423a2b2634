import { type Box, pixelsAlong, type View } from "@svmface/image/internal";
import type { Window } from "./model.js";

export interface Point {
  readonly x: number;
  readonly y: number;
}

/** Where an object is: its centre and size in pixels, and its clockwise turn in radians. */
export interface Pose extends Point {
  readonly size: number;
  readonly roll: number;
}

/** A pose with all that the passes so far say about it. */
export interface Candidate extends Pose {
  /** The logarithm of its width over its height, less that of the model's `aspect`. */
  readonly stretch: number;
  /** Not yet calibrated. */
  readonly score: number;
  readonly landmarks: readonly Point[];
  /** What a labeller took it for. */
  readonly label?: string;
}

/** What a pass's first read-outs mean. Distances are in object sizes, along the window's axes. */
export const POSE_READOUTS = ["right", "down", "log of size", "stretch", "roll"] as const;

/** The point that lies `right` and `down` of a pose's centre, in its sizes and along its axes. */
export function pointFrom({ x, y, size, roll }: Pose, right: number, down: number): Point {
  const cos = Math.cos(roll) * size;
  const sin = Math.sin(roll) * size;
  return { x: x + cos * right - sin * down, y: y + sin * right + cos * down };
}

/** The inverse of `pointFrom`. */
export function offsetFrom(pose: Pose, { x, y }: Point): [right: number, down: number] {
  const cos = Math.cos(pose.roll) / pose.size;
  const sin = Math.sin(pose.roll) / pose.size;
  return [cos * (x - pose.x) + sin * (y - pose.y), cos * (y - pose.y) - sin * (x - pose.x)];
}

/** The same angle, from −π to π. */
export const wrapAngle = (radians: number): number =>
  radians - 2 * Math.PI * Math.round(radians / (2 * Math.PI));

/** No window can tell of a larger correction than this, whatever its read-outs say. */
export const bounded = (readout: number) => Math.max(-1, Math.min(1, readout)) || 0;

/** The candidate that a window at `pose` stands for, given its `count` read-outs from `at` on. */
export function refine(
  pose: Pose,
  score: number,
  readouts: Float32Array,
  at: number,
  count: number,
): Candidate {
  if (count === 0) return { ...pose, stretch: 0, score, landmarks: [] };
  const landmarks: Point[] = [];
  for (let i = at + POSE_READOUTS.length; i < at + count; i += 2) {
    landmarks.push(pointFrom(pose, readouts[i], readouts[i + 1]));
  }
  const { x, y } = pointFrom(pose, bounded(readouts[at]), bounded(readouts[at + 1]));
  const size = pose.size * Math.exp(bounded(readouts[at + 2]));
  return {
    x,
    y,
    size,
    roll: pose.roll + bounded(readouts[at + 4]),
    stretch: bounded(readouts[at + 3]),
    score,
    landmarks,
  };
}

/** The read-outs with which `refine` would turn `pose` into `truth`. */
export function readoutsFor(pose: Pose, truth: Omit<Candidate, "score">): number[] {
  const landmarks = truth.landmarks.flatMap((point) => offsetFrom(pose, point));
  const turn = wrapAngle(truth.roll - pose.roll);
  return [...offsetFrom(pose, truth), Math.log(truth.size / pose.size), truth.stretch, turn, ...landmarks];
}

/** The width of a candidate's upright box. That keeps its area as the object turns: square at 45°, and on its side at 90°. */
export const widthOf = ({ size, roll, stretch }: Omit<Candidate, "score">, aspect: number): number =>
  size * Math.exp(((Math.log(aspect) + stretch) * Math.cos(2 * roll)) / 2);

/** The upright box of a candidate. */
export function boxOf(candidate: Omit<Candidate, "score">, aspect: number): Box {
  const { x, y, size } = candidate;
  const width = widthOf(candidate, aspect);
  const height = (size * size) / width;
  return { x: x - width / 2, y: y - height / 2, width, height };
}

/** The view that is centred on a pose and turned with it, at `scale` source pixels for each of its own. */
export function viewAround(
  { x, y, roll }: Omit<Pose, "size">,
  scale: number,
  width: number,
  height: number,
): View {
  const cos = Math.cos(roll) * scale;
  const sin = Math.sin(roll) * scale;
  const left = x - (cos * width - sin * height) / 2;
  const top = y - (sin * width + cos * height) / 2;
  return { width, height, transform: [cos, sin, -sin, cos, left, top] };
}

/** The same view, with left and right swapped. */
export function mirrorView({ width, height, transform: [a, b, c, d, e, f] }: View): View {
  return { width, height, transform: [-a, -b, c, d, e + a * width, f + b * width] };
}

/** The pixels that make a window at a pose, with `rings` of further cells around it. */
export function viewOfWindow({ features, shape, objectSize }: Window, pose: Pose, rings: number): View {
  const width = pixelsAlong(features, shape.columns + 2 * rings);
  return viewAround(pose, pose.size / objectSize, width, pixelsAlong(features, shape.rows + 2 * rings));
}
