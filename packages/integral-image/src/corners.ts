import type { Pattern } from "./pattern.js";

/**
 * The pattern as the records that assembly/pattern.ts declares. Rectangles that meet share their corners, so there is
 * one record for each point where the four levels around it do not cancel.
 */
export function packCorners({ data, width, height }: Pattern): Float64Array {
  const level = (x: number, y: number) =>
    x < 0 || y < 0 || x === width || y === height ? 0 : data[y * width + x];
  const records = new Float64Array(3 * (width + 1) * (height + 1));
  const positions = new Uint16Array(records.buffer);
  let length = 0;
  for (let y = 0; y <= height; y++) {
    for (let x = 0; x <= width; x++) {
      const [a, b, c, d] = [level(x - 1, y - 1), level(x, y - 1), level(x - 1, y), level(x, y)];
      records[length] = a - b - c + d;
      records[length + 1] = a * a - b * b - c * c + d * d;
      positions.set([x, y], 4 * (length + 2));
      if (records[length] || records[length + 1]) length += 3;
    }
  }
  return records.slice(0, length);
}

/** The corners that any of up to four packed patterns has, as records with no weight; and for each, the four patterns' weights. */
export function joinCorners(patterns: readonly Float64Array[]): {
  corners: Float64Array;
  weights: Float64Array;
} {
  const byPosition = new Map<number, number[]>();
  patterns.forEach((records, lane) => {
    const words = new Uint32Array(records.buffer);
    for (let at = 0; at < records.length; at += 3) {
      const position = words[2 * (at + 2)];
      byPosition.set(position, (byPosition.get(position) ?? [0, 0, 0, 0]).with(lane, records[at]));
    }
  });
  const sorted = [...byPosition].sort(([a], [b]) => a - b);
  return {
    corners: new Float64Array(
      Uint32Array.from(sorted.flatMap(([position]) => [0, 0, 0, 0, position, 0])).buffer,
    ),
    weights: Float64Array.from(sorted.flatMap(([, weights]) => weights)),
  };
}
