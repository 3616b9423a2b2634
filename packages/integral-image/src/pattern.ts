import type { Size } from "@svmface/image";

/** A small picture of any real levels, row by row. It is a block pattern when few rectangles of one level make it up. */
export interface Pattern extends Size {
  readonly data: Float32Array | Uint8Array;
}

const MAX_SIDE = 65535;

/** @throws RangeError unless both sides are whole numbers from 1 to 65,535. */
export function checkSides(name: string, { width, height }: Size): void {
  if (![width, height].every((side) => Number.isInteger(side) && side >= 1 && side <= MAX_SIDE)) {
    throw new RangeError(
      `The sides of ${name} must be whole and from 1 to 65,535, but are ${width}×${height}.`,
    );
  }
}

/** @throws RangeError unless the pattern has a finite level for each of its pixels. */
export function checkPattern(pattern: Pattern): void {
  const { data, width, height } = pattern;
  checkSides("a pattern", pattern);
  if (data?.length !== width * height) {
    throw new RangeError(
      `A ${width}×${height} pattern needs ${width * height} levels, but has ${data?.length}.`,
    );
  }
  if (!data.every(Number.isFinite))
    throw new RangeError("A pattern has a level that is not a finite number.");
}

/**
 * The pattern as `patternDots` sees it at a scale: each edge between its pixels moves to the nearest whole pixel.
 * @throws RangeError if the pattern is not valid, or the result would be empty.
 */
export function enlarge(pattern: Pattern, scale: number): Pattern {
  checkPattern(pattern);
  const edge = (index: number) => Math.round(index * scale);
  const [width, height] = [edge(pattern.width), edge(pattern.height)];
  checkSides(`the pattern at scale ${scale}`, { width, height });
  const data = new Float32Array(width * height);
  pattern.data.forEach((level, i) => {
    const [x, y] = [i % pattern.width, Math.floor(i / pattern.width)];
    for (let row = edge(y); row < edge(y + 1); row++) {
      data.fill(level, row * width + edge(x), row * width + edge(x + 1));
    }
  });
  return { data, width, height };
}
