import type { ImageWorkspace, Plane } from "./plane.js";
import type { Features } from "./types.js";

export interface FeatureLayout {
  /** The side of a cell, in pixels. */
  readonly cell: number;
  /** Values in a cell, each from 0 to 255. */
  readonly channels: number;
  /** Pixels that are read on every side of the cells. */
  readonly margin: number;
  /** A cell's values also depend on this many rings of cells around it. */
  readonly context: number;
}

/** The geometry of each kind of features. */
export const FEATURE_LAYOUTS: Readonly<Record<Features, FeatureLayout>> = {
  gradients: { cell: 4, channels: 8, margin: 3, context: 1 },
  pixels: { cell: 1, channels: 1, margin: 0, context: 0 },
};

/** Added to the contrast that divides a cell: about that of a rise of one grey level. It keeps noise from looking sharp. */
const CONTRAST_FLOOR = 256;

/** Writing cells may touch this many bytes after them. */
export const CELL_SLACK = 48;

/** The whole cells that fit along `pixels`. */
export function cellsAlong(features: Features, pixels: number): number {
  const { cell, margin } = FEATURE_LAYOUTS[features];
  return Math.max(0, Math.floor((pixels - 2 * margin) / cell));
}

/** The pixels that `cells` are made from. */
export function pixelsAlong(features: Features, cells: number): number {
  const { cell, margin } = FEATURE_LAYOUTS[features];
  return cells * cell + 2 * margin;
}

/** Writes a plane's cells, 16 bits a value, at `target`. Its sides must come from `pixelsAlong`. */
export function writeCells(
  workspace: ImageWorkspace,
  features: Features,
  plane: Plane,
  target: number,
): void {
  const columns = cellsAlong(features, plane.width);
  const rows = cellsAlong(features, plane.height);
  if (features === "pixels") workspace.wasm.pixelCells(target, plane.address, columns * rows);
  else {
    const { top } = workspace;
    const scratch = workspace.allocate((columns + 8) * (200 + 4 * rows));
    workspace.wasm.gradientCells(target, plane.address, columns, rows, CONTRAST_FLOOR, scratch);
    workspace.top = top;
  }
}
