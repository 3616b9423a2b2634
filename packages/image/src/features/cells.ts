import { type Octaves, renderView } from "../octaves.js";
import type { View } from "../types.js";
import type { ImageWorkspace } from "../wasm.js";
import { CELL_SLACK } from "./kind.js";
import { type Features, kindOf, layoutOf } from "./kinds.js";

/** The whole cells that fit along `pixels`. */
export function cellsAlong(features: Features, pixels: number): number {
  const { cell, margin } = layoutOf(features);
  return Math.max(0, Math.floor((pixels - 2 * margin) / cell));
}

/** The pixels that `cells` are made from. */
export function pixelsAlong(features: Features, cells: number): number {
  const { cell, margin } = layoutOf(features);
  return cells * cell + 2 * margin;
}

/** Allocates the cells of views of one size, whose sides come from `pixelsAlong`, stacked into one map of 16-bit values. */
export type CellRenderer = (
  octaves: Octaves,
  views: readonly View[],
) => { address: number; columns: number; rows: number };

/** What this allocates must stay for as long as the renderer is used. */
export function createCellRenderer(workspace: ImageWorkspace, features: Features): CellRenderer {
  const writer = kindOf(features).createWriter(workspace, features);
  const { channels, colour } = layoutOf(features);
  return (octaves, views) => {
    const cells = {
      width: cellsAlong(features, views[0].width),
      height: cellsAlong(features, views[0].height),
    };
    const bytes = cells.width * cells.height * channels * 2;
    const address = workspace.allocate(views.length * bytes + CELL_SLACK);
    const { top } = workspace;
    for (let i = 0; i < views.length; i++) {
      writer.write(renderView(workspace, octaves, views[i], colour), cells, address + i * bytes);
      workspace.top = top;
    }
    writer.finish?.();
    return { address, columns: cells.width, rows: cells.height * views.length };
  };
}
