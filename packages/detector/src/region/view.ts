import {
  type Box,
  checkImage,
  FEATURE_LAYOUTS,
  type Features,
  type Image,
  type PixelImage,
  pixelsAlong,
  type View,
} from "@svmface/image/simd";
import type { Shape } from "@svmface/rsv-cascade/simd";
import { crop, squareAround } from "../crop.js";
import { sharedArea } from "../overlap.js";

/** A box in an image's pixels, perhaps turned clockwise about its centre by `roll` degrees. */
export interface ImageRegion extends Box {
  readonly roll?: number;
}

/**
 * The piece of an image around a region, and the view of that piece whose cells cover the region.
 * @throws RangeError if the region has no area, is not finite, or lies outside the image.
 */
export function viewRegion(
  image: Image,
  region: ImageRegion,
  features: Features,
  { columns, rows }: Shape,
): { piece: PixelImage; view: View } {
  const pixels = checkImage(image);
  const { x, y, width, height, roll = 0 } = region ?? {};
  const valid = [x, y, width, height, roll].every(Number.isFinite) && width > 0 && height > 0;
  if (!valid || sharedArea(region, { x: 0, y: 0, width: pixels.width, height: pixels.height }) === 0) {
    throw new RangeError(
      `The region must be a box that meets the ${pixels.width}×${pixels.height} image, but is ${width}×${height} at (${x}, ${y}).`,
    );
  }
  const { cell } = FEATURE_LAYOUTS[features];
  const [across, down] = [pixelsAlong(features, columns), pixelsAlong(features, rows)];
  const [stepX, stepY] = [width / (columns * cell), height / (rows * cell)];
  // Only this piece is made grey and halved, so the cost does not grow with the image.
  const piece = crop(pixels, squareAround(region, Math.hypot((across + 2) * stepX, (down + 2) * stepY)));
  const [cos, sin] = [Math.cos((roll * Math.PI) / 180), Math.sin((roll * Math.PI) / 180)];
  const [a, b, c, d] = [cos * stepX, sin * stepX, -sin * stepY, cos * stepY];
  const left = x + width / 2 - piece.x - (a * across + c * down) / 2;
  const top = y + height / 2 - piece.y - (b * across + d * down) / 2;
  return { piece, view: { width: across, height: down, transform: [a, b, c, d, left, top] } };
}
