// The evaluator works in 16-bit integers. A grid carries any other numbers there, losing about 1 part in 10⁴ of a kernel value.
import { roundUp } from "@svmface/simd";
import { type Cascade, dimensionOf } from "./cascade.js";

/** No two points this near the origin have a squared distance past 2³¹. */
const RADIUS = 23000;
/** At this many times 1/√gamma from a vector, its kernel value is below 10⁻¹⁰. */
const REACH = 4.8;

export interface Grid {
  /** The cascade, in the grid's units. */
  readonly cascade: Cascade;
  /** Writes a point's place on the grid. */
  place(point: ArrayLike<number>, target: Int16Array, at: number): void;
}

/** Bytes are their own grid. */
export const byteGrid = (cascade: Cascade): Grid => ({
  cascade,
  place: (point, target, at) => target.set(point, at),
});

/** A grid as fine as the spread of the cascade's vectors allows. Every bank must cover the whole input. */
export function fitGrid(cascade: Cascade): Grid {
  const dimension = dimensionOf(cascade.shape);
  const origin = Float64Array.from(cascade.banks[0].vectors.subarray(0, dimension));
  const lengthAt = (values: ArrayLike<number>, start: number) => {
    let sum = 0;
    for (let i = 0; i < dimension; i++) sum += (values[start + i] - origin[i]) ** 2;
    return Math.sqrt(sum);
  };

  let radius = 0;
  for (const { vectors, gamma } of cascade.banks) {
    for (let start = 0; start < vectors.length; start += dimension) {
      radius = Math.max(radius, lengthAt(vectors, start) + REACH / Math.sqrt(gamma));
    }
  }
  // A power of two keeps whole numbers exact.
  const scale = 2 ** Math.floor(Math.log2((RADIUS - Math.sqrt(dimension)) / radius));

  const channels = roundUp(dimension, 8);
  const banks = cascade.banks.map(({ vectors, gamma }) => {
    const count = vectors.length / dimension;
    const placed = new Float32Array(count * channels);
    for (let n = 0; n < count; n++) {
      for (let i = 0; i < dimension; i++)
        placed[n * channels + i] = (vectors[n * dimension + i] - origin[i]) * scale;
    }
    return { region: { x: 0, y: 0, columns: 1, rows: 1 }, gamma: gamma / scale ** 2, vectors: placed };
  });
  return {
    cascade: { ...cascade, shape: { columns: 1, rows: 1, channels }, banks },
    place(point, target, at) {
      // A point beyond the radius is out of every vector's reach, and still is when drawn in to it.
      const length = lengthAt(point, 0);
      if (!Number.isFinite(length))
        throw new RangeError("The vectors hold a value that is not a finite number.");
      const factor = scale * Math.min(1, radius / length);
      for (let i = 0; i < dimension; i++) target[at + i] = Math.floor((point[i] - origin[i]) * factor + 0.5);
    },
  };
}
