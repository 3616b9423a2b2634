import { checkOptions } from "@svmface/checks";
import { checkImage, checkView } from "./check.js";
import { cellsAlong, createCellRenderer, pixelsAlong } from "./features/cells.js";
import { type Features, findFeaturesProblem, layoutOf } from "./features/kinds.js";
import { loadOctaves, renderView, stepOf } from "./octaves.js";
import { allocatePlane, loadPlane, readPlane } from "./plane.js";
import type { GreyImage, Image, Size, StridedImage, View } from "./types.js";
import { simd } from "./wasm.js";

/** A grey copy of an image, by BT.601 luma. */
export function toGrey(image: Image): GreyImage {
  return simd.borrow((workspace) => readPlane(workspace, loadPlane(workspace, image)));
}

/** Renders several views of one image, in grey. That is cheaper than one `warp` for each. */
export function warpAll(image: Image, views: readonly View[]): GreyImage[] {
  views.forEach(checkView);
  const longestStep = views.reduce((longest, view) => Math.max(longest, stepOf(view)), 0);
  return simd.borrow((workspace) => {
    const octaves = loadOctaves(workspace, image, false, longestStep);
    return views.map((view) =>
      workspace.scoped(() => readPlane(workspace, renderView(workspace, octaves, view))),
    );
  });
}

/** Renders a view of an image in grey: bilinear, averaged where it shrinks, and with the edge repeated outward. */
export const warp = (image: Image, view: View): GreyImage => warpAll(image, [view])[0];

const stretched = (from: Size, { width, height }: Size): View => ({
  width,
  height,
  transform: [from.width / width, 0, 0, from.height / height, 0, 0],
});

/**
 * The whole image at another size, in grey.
 * @example
 * const small = resize(image, { width: 320, height: 240 });
 */
export function resize(image: Image, size: Size): GreyImage {
  const source = checkImage(image);
  return warp(source, stretched(source, size));
}

export interface PyramidOptions {
  /** Each level is this many times smaller than the one before. Default 1.2. */
  readonly step?: number;
  /** No level has a side below this many pixels. Default 16. */
  readonly minSide?: number;
}

/** The image in grey, then ever smaller copies of it. */
export function pyramid(image: Image, options: PyramidOptions = {}): GreyImage[] {
  checkOptions(options, ["step", "minSide"]);
  const { step = 1.2, minSide = 16 } = options;
  if (!(step >= 1.01 && minSide >= 1)) {
    throw new RangeError(
      `step must be at least 1.01 and minSide at least 1, but they are ${step} and ${minSide}.`,
    );
  }
  const source = checkImage(image);
  const views: View[] = [];
  for (let scale = 1; Math.min(source.width, source.height) / scale >= minSide; scale *= step) {
    views.push(
      stretched(source, {
        width: Math.round(source.width / scale),
        height: Math.round(source.height / scale),
      }),
    );
  }
  return warpAll(source, views);
}

/** A grey copy under a Gaussian blur, whose deviation `sigma` is from 0 to 100 pixels. */
export function blur(image: Image, sigma: number): GreyImage {
  if (!(sigma >= 0 && sigma <= 100)) throw new RangeError(`sigma must be from 0 to 100, but is ${sigma}.`);
  const radius = Math.ceil(3 * sigma);
  if (radius === 0) return toGrey(image);
  const bell = Array.from({ length: 2 * radius + 1 }, (_, tap) =>
    Math.exp(-(((tap - radius) / sigma) ** 2) / 2),
  );
  const total = bell.reduce((sum, value) => sum + value);
  const weights = Int16Array.from(bell, (value) => Math.round((32767 * value) / total));
  return simd.borrow((workspace) => {
    const source = loadPlane(workspace, image);
    const { address, width, height } = allocatePlane(workspace, source);
    const scratch = workspace.allocate(2 * (width + 2 * radius + 16));
    workspace.wasm.blur(address, source.address, width, height, workspace.put(weights), radius, scratch);
    return readPlane(workspace, { address, width, height });
  });
}

/**
 * The cells of an image, as the fields of an ndarray of bytes with the shape [rows, columns, channels].
 * @example
 * const { data, shape } = featureMap(image, "gradients");
 */
export function featureMap(image: Image, features: Features = "gradients"): StridedImage {
  const source = checkImage(image);
  const problem = findFeaturesProblem(features);
  if (problem) throw new RangeError(`This feature map cannot be made: ${problem}.`);
  const { channels, colour } = layoutOf(features);
  const [rows, columns] = [cellsAlong(features, source.height), cellsAlong(features, source.width)];
  const data = new Uint8Array(rows * columns * channels);
  if (data.length > 0) {
    simd.borrow((workspace) => {
      const size = { width: pixelsAlong(features, columns), height: pixelsAlong(features, rows) };
      const render = createCellRenderer(workspace, features);
      const { address } = render(loadOctaves(workspace, source, colour, 1), [stretched(size, size)]);
      data.set(workspace.view(Int16Array, address, data.length));
    });
  }
  return { data, shape: [rows, columns, channels], stride: [columns * channels, channels, 1], offset: 0 };
}
