import type { Size } from "@svmface/image";
import type { Workspace } from "@svmface/simd";
import type { Exports } from "../wasm/integral-image.js";

/** Allocates the float64 table of the bytes at `pixels`, or of their squares. */
export function integrate(
  workspace: Workspace<Pick<Exports, "integrate">>,
  pixels: number,
  { width, height }: Size,
  squared: boolean,
): number {
  const table = workspace.allocate(((width + 1) * (height + 1) + 3) * 8);
  workspace.wasm.integrate(table, pixels, width, height, squared);
  return table;
}
