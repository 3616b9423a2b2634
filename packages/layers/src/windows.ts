import { demand } from "@svmface/checks";
import type { Image, View } from "@svmface/image";
import { checkView, loadOctaves, type Plane, readColour, renderView } from "@svmface/image/internal";
import { simd } from "./wasm.js";

/** One example to learn from. */
export interface LabelledWindow {
  /** As `cutWindows` gives them. */
  readonly pixels: Uint8Array;
  /** 0 for background, and from 1 up for the kinds of object. */
  readonly label: number;
  /** Numbers that the features should also tell, such as the corrections to a box. They should vary by about 1. NaN is not known. */
  readonly targets?: ArrayLike<number>;
}

/**
 * Square views of an image, each with an even side, as a JPEG holds them: the grey levels, then Cb and Cr at half the size.
 * @example
 * const [pixels] = cutWindows(image, [{ width: 18, height: 18, transform: [2, 0, 0, 2, x, y] }]);
 */
export function cutWindows(image: Image, views: readonly View[]): Uint8Array[] {
  for (const view of views) {
    checkView(view);
    demand(
      view.width === view.height && view.width % 2 === 0,
      "A view's size",
      `${view.width}×${view.height}`,
      "square, with an even side",
    );
  }
  // One buffer for all, as the garbage collector is slow with very many.
  let room = new Uint8Array(views.reduce((sum, { width }) => sum + windowBytes(width), 0));
  return simd.borrow((workspace) => {
    const octaves = loadOctaves(workspace, image, true);
    return views.map((view) => {
      const bytes = room.subarray(0, windowBytes(view.width));
      room = room.subarray(bytes.length);
      return workspace.scoped(() => readColour(workspace, renderView(workspace, octaves, view, true), bytes));
    });
  });
}

/** The bytes of one window. */
export const windowBytes = (side: number): number => 1.5 * side * side;

/** A window's bytes in a workspace, as a plane. */
export function planeAt(address: number, side: number): Plane {
  const half = (at: number): Plane => ({
    address: address + at * side * side,
    width: side / 2,
    height: side / 2,
    chroma: undefined,
  });
  return { address, width: side, height: side, chroma: [half(1), half(1.25)] };
}
