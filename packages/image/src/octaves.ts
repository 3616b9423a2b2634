import { allocatePlane, type ImageWorkspace, loadPlane, type Plane } from "./plane.js";
import type { Image, View } from "./types.js";

/** An image, then each half-size copy of the one before. Any scale is a short, unaliased step from one of them. */
export type Octaves = readonly Plane[];

/** Steps longer than this many pixels skip too many of them, and take the next octave. */
const LONGEST_STEP = 1.7;

const octaveFor = (step: number) => Math.max(0, Math.ceil(Math.log2(step / LONGEST_STEP)));

/** The longest distance in its source between neighbouring pixels of a view. */
export const stepOf = ({ transform: [a, b, c, d] }: View): number =>
  Math.sqrt(Math.max(a * a + b * b, c * c + d * d));

/** Loads an image with the octaves that views of up to `longestStep` need. */
export function loadOctaves(workspace: ImageWorkspace, image: Image, longestStep = Infinity): Octaves {
  let last = loadPlane(workspace, image);
  const octaves = [last];
  while (octaves.length <= octaveFor(longestStep) && Math.min(last.width, last.height) > 1) {
    const half = allocatePlane(workspace, { width: last.width >> 1, height: last.height >> 1 });
    workspace.wasm.halve(half.address, last.address, last.width, last.height);
    octaves.push(half);
    last = half;
  }
  return octaves;
}

/** Renders a view of the image into a new plane. */
export function renderView(workspace: ImageWorkspace, octaves: Octaves, view: View): Plane {
  const { width, height, transform } = view;
  const octave = Math.min(octaveFor(stepOf(view)), octaves.length - 1);
  const source = octaves[octave];
  const shrink = 1 / (1 << octave);
  const a = transform[0] * shrink;
  const b = transform[1] * shrink;
  const c = transform[2] * shrink;
  const d = transform[3] * shrink;
  // The loops count pixels by their centres.
  const e = transform[4] * shrink + (a + c - 1) / 2;
  const f = transform[5] * shrink + (b + d - 1) / 2;

  const plane = allocatePlane(workspace, view);
  const { wasm, top } = workspace;
  const scratch = workspace.allocate(8 * width + source.width + 160);
  if (b === 0 && c === 0 && a > 0 && a <= 2) {
    wasm.resample(
      plane.address,
      width,
      height,
      source.address,
      source.width,
      source.height,
      e,
      f,
      a,
      d,
      scratch,
    );
  } else {
    wasm.warp(
      plane.address,
      width,
      height,
      source.address,
      source.width,
      source.height,
      a,
      b,
      c,
      d,
      e,
      f,
      scratch,
    );
  }
  workspace.top = top;
  return plane;
}
