import { allocatePlane, loadPlane, type Plane } from "./plane.js";
import type { Image, View } from "./types.js";
import type { ImageWorkspace } from "./wasm.js";

/** An image, then each half-size copy of the one before. Any scale is a short, unaliased step from one of them. */
export type Octaves = readonly Plane[];

/** Steps longer than this many pixels skip too many of them, and take the next octave. */
const LONGEST_STEP = 1.7;

const octaveFor = (step: number) => Math.max(0, Math.ceil(Math.log2(step / LONGEST_STEP)));

/** The longest distance in its source between neighbouring pixels of a view. */
export const stepOf = ({ transform: [a, b, c, d] }: View): number =>
  Math.sqrt(Math.max(a * a + b * b, c * c + d * d));

function halve(workspace: ImageWorkspace, target: Plane, source: Plane): void {
  workspace.wasm.halve(target.address, source.address, source.width, source.height);
  if (!target.chroma || !source.chroma) return;
  halve(workspace, target.chroma[0], source.chroma[0]);
  halve(workspace, target.chroma[1], source.chroma[1]);
}

/** A plane, with the octaves that views of up to `longestStep` need. */
export function octavesOf(workspace: ImageWorkspace, plane: Plane, longestStep: number): Octaves {
  let last = plane;
  const octaves = [last];
  while (octaves.length <= octaveFor(longestStep) && Math.min(last.width, last.height) > 1) {
    const size = { width: last.width >> 1, height: last.height >> 1 };
    const half = allocatePlane(workspace, size, last.chroma !== undefined);
    halve(workspace, half, last);
    octaves.push(half);
    last = half;
  }
  return octaves;
}

/** Loads an image, in grey or with its `colour`, and makes its octaves. */
export const loadOctaves = (
  workspace: ImageWorkspace,
  image: Image,
  colour = false,
  longestStep = Infinity,
): Octaves => octavesOf(workspace, loadPlane(workspace, image, colour), longestStep);

/** `shrink` leads from the image to its octave `source`, and `shift` does that for the view's corner. */
function sample(
  workspace: ImageWorkspace,
  target: Plane,
  source: Plane,
  { transform }: View,
  shrink: number,
  shift: number,
): void {
  const a = transform[0] * shrink;
  const b = transform[1] * shrink;
  const c = transform[2] * shrink;
  const d = transform[3] * shrink;
  // The loops count pixels by their centres.
  const e = transform[4] * shift + (a + c - 1) / 2;
  const f = transform[5] * shift + (b + d - 1) / 2;

  const { address, width, height } = target;
  const { wasm, top } = workspace;
  const scratch = workspace.allocate(8 * width + source.width + 160);
  if (b === 0 && c === 0 && a > 0 && a <= 2) {
    wasm.resample(address, width, height, source.address, source.width, source.height, e, f, a, d, scratch);
  } else {
    wasm.warp(address, width, height, source.address, source.width, source.height, a, b, c, d, e, f, scratch);
  }
  workspace.top = top;
}

/** Renders a view of the image into a new plane: in grey, or with the `colour` that the octaves hold. */
export function renderView(workspace: ImageWorkspace, octaves: Octaves, view: View, colour = false): Plane {
  const octave = Math.min(octaveFor(stepOf(view)), octaves.length - 1);
  const source = octaves[octave];
  const shrink = 1 / (1 << octave);
  const plane = allocatePlane(workspace, view, colour && source.chroma !== undefined);
  sample(workspace, plane, source, view, shrink, shrink);
  if (plane.chroma && source.chroma) {
    // Both sides are at half the size, so only the corner moves.
    sample(workspace, plane.chroma[0], source.chroma[0], view, shrink, shrink / 2);
    sample(workspace, plane.chroma[1], source.chroma[1], view, shrink, shrink / 2);
  }
  return plane;
}
