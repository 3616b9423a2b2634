import {
  type Box,
  checkImage,
  type Features,
  type Image,
  layoutOf,
  type PixelImage,
  pixelsAlong,
  type Size,
  sharedArea,
  squareAround,
  type View,
} from "@svmface/image/internal";
import type { Shape } from "@svmface/rsv-cascade/internal";
import { crop } from "../crop.js";
import { pointFrom } from "../pose.js";

/** A box in an image's pixels, perhaps turned clockwise about its centre by `roll` degrees. */
export interface ImageRegion extends Box {
  readonly roll?: number;
}

/** A region, moved along its own axes by shares of its sides, grown by a logarithm, and turned by radians. */
export function adjustRegion(
  region: ImageRegion,
  [right, down, growth, turn]: readonly number[],
): ImageRegion {
  const { x, y, width, height, roll = 0 } = region;
  const pose = { x: x + width / 2, y: y + height / 2, size: 1, roll: (roll * Math.PI) / 180 };
  const centre = pointFrom(pose, right * width, down * height);
  const [across, tall] = [width * Math.exp(growth), height * Math.exp(growth)];
  return {
    x: centre.x - across / 2,
    y: centre.y - tall / 2,
    width: across,
    height: tall,
    roll: roll + (turn * 180) / Math.PI,
  };
}

/** @throws RangeError if the region has no area, is not finite, or lies outside the image. */
export function checkRegion(region: ImageRegion, image: Size): void {
  const { x, y, width, height, roll = 0 } = region ?? {};
  const valid = [x, y, width, height, roll].every(Number.isFinite) && width > 0 && height > 0;
  if (!valid || sharedArea(region, { x: 0, y: 0, width: image.width, height: image.height }) === 0) {
    throw new RangeError(
      `The region must be a box that meets the ${image.width}×${image.height} image, but is ${width}×${height} at (${x}, ${y}).`,
    );
  }
}

/** The piece of an image around a region, and the view of that piece whose cells cover the region. */
export function viewRegion(
  image: Image,
  region: ImageRegion,
  features: Features,
  { columns, rows }: Shape,
): { piece: PixelImage; view: View } {
  const pixels = checkImage(image);
  const { x, y, width, height, roll = 0 } = region;
  const { cell } = layoutOf(features);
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
