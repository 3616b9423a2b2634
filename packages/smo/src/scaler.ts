import type { Scaler } from "@svmface/kernel";
import { forEachEntry, type Vectors } from "@svmface/kernel/internal";

/** "range" brings each column to [−1, 1], and "standard" to mean 0 and deviation 1. */
export type Scaling = "range" | "standard";

/** Data with a smaller share of filled cells is not shifted, which would fill them all. */
const SHIFT_DENSITY = 0.1;

/** The mean, variance and range of each column, and the share of all cells that are not 0. */
export function describeColumns(vectors: Vectors) {
  const [rows, columns] = vectors.shape;
  const [counts, means, variances] = [0, 0, 0].map(() => new Float64Array(columns));
  const lows = new Float64Array(columns).fill(Infinity);
  const highs = new Float64Array(columns).fill(-Infinity);
  const tally = (column: number, value: number, times = 1) => {
    // Welford's update, which a large offset cannot spoil.
    const deviation = value - means[column];
    counts[column] += times;
    means[column] += (deviation * times) / counts[column];
    variances[column] += (times * deviation * (value - means[column])) / rows;
    if (value < lows[column]) lows[column] = value;
    if (value > highs[column]) highs[column] = value;
  };
  for (let row = 0; row < rows; row++) forEachEntry(vectors, row, tally);
  const density = counts.reduce((sum, count) => sum + count, 0) / (rows * columns);
  for (let column = 0; column < columns; column++)
    if (counts[column] < rows) tally(column, 0, rows - counts[column]);
  return { means, variances, lows, highs, density };
}

export function fitScaler(vectors: Vectors, scaling: Scaling): Scaler {
  const { means, variances, lows, highs, density } = describeColumns(vectors);
  const centres = scaling === "standard" ? means : lows.map((low, j) => (low + highs[j]) / 2);
  const offsets = density < SHIFT_DENSITY ? centres.fill(0) : centres;
  const spreads =
    scaling === "standard"
      ? variances.map(Math.sqrt)
      : offsets.map((offset, j) => Math.max(highs[j] - offset, offset - lows[j]));
  return { offsets, factors: spreads.map((spread, j) => (highs[j] > lows[j] ? 1 / spread : 1)) };
}
