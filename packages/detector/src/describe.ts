import { layoutOf } from "@svmface/image/internal";
import { type CellMap, dimensionOf, type Shape } from "@svmface/rsv-cascade/internal";
import { type Frame, renderCells, type Verdicts } from "./frame.js";
import type { Window } from "./model.js";
import { mirrorView, type Pose, viewOfWindow } from "./pose.js";

/** The vector of the window whose first cell is at (x, y) in a map. */
function cut({ workspace }: Frame, map: CellMap, shape: Shape, x: number, y: number): Uint8Array {
  const run = shape.columns * shape.channels;
  const pitch = map.columns * shape.channels;
  const cells = workspace.view(
    Int16Array,
    map.address + (y * pitch + x * shape.channels) * 2,
    (shape.rows - 1) * pitch + run,
  );
  const vector = new Uint8Array(dimensionOf(shape));
  for (let row = 0; row < shape.rows; row++)
    vector.set(cells.subarray(row * pitch, row * pitch + run), row * run);
  return vector;
}

/** The vector of one of the windows that were judged. */
export function cutWindow(frame: Frame, verdicts: Verdicts, shape: Shape, window: number): Uint8Array {
  const { map, across, step } = verdicts;
  return cut(frame, map, shape, (window % across) * step, Math.floor(window / across) * step);
}

/** The vector of a window at a pose, or of its mirror image. A scan sees it among its neighbours, and a verifier alone. */
export function describeWindow(
  frame: Frame,
  window: Window,
  pose: Pose,
  seenBy: "scan" | "verifier",
  mirror = false,
): Uint8Array {
  const rings = seenBy === "scan" ? layoutOf(window.features).context : 0;
  return frame.workspace.scoped(() => {
    const view = viewOfWindow(window, pose, rings);
    const map = renderCells(frame, window.features, [mirror ? mirrorView(view) : view]);
    return cut(frame, map, window.shape, rings, rings);
  });
}
