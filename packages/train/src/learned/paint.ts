// Changes to the pixels of a square window or patch, as `cutWindows` lays them out.
import type { Box } from "@svmface/image";
import { createRandom, type Random } from "@svmface/kernel";

/** Calls `paint` for the grey levels and for each chroma plane, with where it starts, its side, and its scale. */
function forEachPlane(side: number, paint: (start: number, side: number, scale: number) => void): void {
  paint(0, side, 1);
  paint(side * side, side / 2, 0.5);
  paint(1.25 * side * side, side / 2, 0.5);
}

function edgesOf({ x, y, width, height }: Box, side: number, scale: number) {
  const within = (value: number, low: number) =>
    Math.max(low, Math.min(side - 1 + low, Math.round(value * scale)));
  return [within(x, 0), within(y, 0), within(x + width, 1), within(y + height, 1)];
}

/** Replaces all outside a box: by the same pixels of `other`, or else by the box's edge repeated outward, as past a photo's edge. */
export function frame(pixels: Uint8Array, side: number, box: Box, other?: Uint8Array): void {
  forEachPlane(side, (start, width, scale) => {
    const [left, top, right, bottom] = edgesOf(box, width, scale);
    for (let y = 0; y < width; y++) {
      const row = start + y * width;
      const inside = y >= top && y < bottom;
      if (other) {
        for (let at = row; at < row + (inside ? left : width); at++) pixels[at] = other[at];
        for (let at = row + (inside ? right : width); at < row + width; at++) pixels[at] = other[at];
        continue;
      }
      const nearest = start + Math.max(top, Math.min(bottom - 1, y)) * width;
      if (!inside) pixels.copyWithin(row, nearest, nearest + width);
      for (let x = 0; x < left; x++) pixels[row + x] = pixels[row + left];
      for (let x = right; x < width; x++) pixels[row + x] = pixels[row + right - 1];
    }
  });
}

/** Covers the ellipse in a box: with the middle of `other`, or if `flat` with the one colour of its centre. */
export function cover(
  pixels: Uint8Array,
  side: number,
  { x, y, width, height }: Box,
  other: Uint8Array,
  flat: boolean,
): void {
  forEachPlane(side, (start, length, scale) => {
    const [centreX, centreY] = [Math.round((x + width / 2) * scale), Math.round((y + height / 2) * scale)];
    const [across, down] = [(width * scale) / 2, (height * scale) / 2];
    const middle = start + (length / 2) * (length + 1);
    for (let row = Math.max(0, Math.ceil(centreY - down)); row < Math.min(length, centreY + down); row++) {
      const reach = Math.floor(across * Math.sqrt(Math.max(0, 1 - ((row - centreY) / down) ** 2)));
      const source = middle + (row - centreY) * length - centreX;
      for (let column = Math.max(0, centreX - reach); column < Math.min(length, centreX + reach); column++)
        pixels[start + row * length + column] = other[flat ? middle : source + column];
    }
  });
}

/** How a window's light differs from the photo's. */
export interface Light {
  /** Bends the grey levels: above 0 it lifts the shadows, and below it deepens them. From −1 to 1. */
  readonly bend: number;
  readonly brightness: number;
  /** The deviation of the noise, in grey levels. */
  readonly grain: number;
  readonly saturation: number;
  /** Added to Cb and to Cr. */
  readonly tint: readonly [number, number];
}

const NOISE_LENGTH = 2 ** 16;
let noise: Float32Array | undefined;

export function relight(
  pixels: Uint8Array,
  side: number,
  { bend, brightness, grain, saturation, tint }: Light,
  random: Random,
): void {
  if (!noise) {
    const { normal } = createRandom(0);
    noise = new Float32Array(NOISE_LENGTH).map(normal);
  }
  const levels = new Uint8ClampedArray(pixels.buffer, pixels.byteOffset, pixels.length);
  const count = side * side;
  const first = random.below(NOISE_LENGTH - count);
  const [linear, square] = [brightness * (1 + bend), (-brightness * bend) / 255];
  for (let i = 0; i < count; i++)
    levels[i] = (pixels[i] * (linear + square * pixels[i]) + grain * noise[first + i] + 0.5) | 0;
  const gain = saturation * brightness;
  for (let plane = 0, i = count; plane < 2; plane++) {
    const shift = 128.5 - 128 * gain + tint[plane] * brightness;
    for (const end = i + count / 4; i < end; i++) levels[i] = (pixels[i] * gain + shift) | 0;
  }
}
