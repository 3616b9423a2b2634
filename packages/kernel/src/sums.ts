import { forEachEntry, type Vectors } from "./vectors.js";

/** One of several expansions over shared vectors: Σ weights[i] · k(vectors[support[i]], x) + bias. */
export interface WeightedSum {
  /** Rows of the shared vectors. It is fastest when they rise. */
  readonly support: Int32Array;
  readonly weights: Float64Array;
  readonly bias: number;
}

/** Any number of sums in four arrays. Sum i has the terms from `starts[i]` up to `starts[i + 1]`. */
export interface PackedSums {
  readonly starts: Int32Array;
  readonly support: Int32Array;
  readonly weights: Float64Array;
  readonly biases: Float64Array;
}

export function packSums(sums: readonly WeightedSum[]): PackedSums {
  const starts = new Int32Array(sums.length + 1);
  for (let i = 0; i < sums.length; i++) starts[i + 1] = starts[i] + sums[i].support.length;
  const support = new Int32Array(starts[sums.length]);
  const weights = new Float64Array(support.length);
  for (let i = 0; i < sums.length; i++) {
    support.set(sums[i].support, starts[i]);
    weights.set(sums[i].weights, starts[i]);
  }
  return { starts, support, weights, biases: Float64Array.from(sums, ({ bias }) => bias) };
}

/** A copy of one of the sums. */
export function sumAt({ starts, support, weights, biases }: PackedSums, index: number): WeightedSum {
  const [start, end] = [starts[index], starts[index + 1]];
  return { support: support.slice(start, end), weights: weights.slice(start, end), bias: biases[index] };
}

/** Σ weights[i] · vectors[support[i]]: under the linear kernel, the one vector that stands for them all. */
export function collapse(vectors: Vectors, { support, weights }: WeightedSum): Float64Array {
  const sum = new Float64Array(vectors.shape[1]);
  support.forEach((row, i) => {
    forEachEntry(vectors, row, (column, value) => {
      sum[column] += weights[i] * value;
    });
  });
  return sum;
}
