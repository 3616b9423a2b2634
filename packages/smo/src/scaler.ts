import { demand } from "@svmface/checks";
import type { Scaler } from "@svmface/kernel";
import { demandArrays, isSparse, type Vectors, valuesOf } from "@svmface/kernel/internal";

/** "range" brings each column to [−1, 1], and "standard" to mean 0 and deviation 1. */
export type Scaling = "range" | "standard";

/** Data with a smaller share of filled cells is not shifted, which would fill them all. */
const SHIFT_DENSITY = 0.1;
/** A column that spans so many times more than a quarter of the others drowns them. */
const DROWNING = 100;

/** The mean, variance and range of each column, and the share of all cells that are not 0. */
export function describeColumns(vectors: Vectors) {
  const [rows, columns] = vectors.shape;
  const [counts, means, variances] = [0, 0, 0].map(() => new Float64Array(columns));
  const lows = new Float64Array(columns).fill(Infinity);
  const highs = new Float64Array(columns).fill(-Infinity);
  const values = valuesOf(vectors);
  const indices = isSparse(vectors) ? vectors.indices : undefined;
  let filled = 0;
  for (let k = 0; k < values.length; k++) {
    const [column, value] = [indices ? indices[k] : k % columns, values[k]];
    if (value !== 0) filled++;
    counts[column]++;
    means[column] += value;
    if (value < lows[column]) lows[column] = value;
    if (value > highs[column]) highs[column] = value;
  }
  for (let column = 0; column < columns; column++) {
    means[column] /= rows;
    if (counts[column] === rows) continue;
    variances[column] = (rows - counts[column]) * means[column] ** 2;
    lows[column] = Math.min(lows[column], 0);
    highs[column] = Math.max(highs[column], 0);
  }
  // A second pass, which a large offset cannot spoil.
  for (let k = 0; k < values.length; k++) {
    const column = indices ? indices[k] : k % columns;
    const deviation = values[k] - means[column];
    variances[column] += deviation * deviation;
  }
  for (let column = 0; column < columns; column++)
    variances[column] = highs[column] > lows[column] ? variances[column] / rows : 0;
  return { means, variances, lows, highs, density: filled / (rows * columns) };
}

function fitScaler(vectors: Vectors, scaling: Scaling): Scaler {
  const { means, variances, lows, highs, density } = describeColumns(vectors);
  const centres = scaling === "standard" ? means : lows.map((low, j) => (low + highs[j]) / 2);
  const offsets = density < SHIFT_DENSITY ? centres.fill(0) : centres;
  const spreads =
    scaling === "standard"
      ? variances.map(Math.sqrt)
      : offsets.map((offset, j) => Math.max(highs[j] - offset, offset - lows[j]));
  return { offsets, factors: spreads.map((spread, j) => (highs[j] > lows[j] ? 1 / spread : 1)) };
}

/** The scaler that the option `scale` asks for. */
export function toScaler(scale: Scaling | Scaler, vectors: Vectors): Scaler {
  if (scale === "range" || scale === "standard") return fitScaler(vectors, scale);
  demand(scale?.factors !== undefined, "scale", scale, '"range", "standard" or a scaler');
  demandArrays("The scaler", scale.offsets, scale.factors);
  const [offsets, factors] = [scale.offsets, scale.factors].map((values) => Float64Array.from(values));
  demand(
    offsets.length === factors.length,
    "The number of offsets",
    offsets.length,
    `${factors.length}, one for each factor`,
  );
  return { offsets, factors };
}

/** A sentence if the columns differ in scale by orders of magnitude. */
export function describeImbalance(vectors: Vectors): string | undefined {
  const { lows, highs } = describeColumns(vectors);
  const spans = highs
    .map((high, j) => high - lows[j])
    .filter((span) => span > 0)
    .sort();
  const [narrow, widest] = [spans[(spans.length - 1) >> 2], spans[spans.length - 1]];
  if (!(widest >= DROWNING * narrow)) return undefined;
  const [large, small] = [widest, narrow].map((span) => Number(span.toPrecision(3)));
  return `The features differ in scale: one spans ${large} and another ${small}, so the widest will decide nearly alone.`;
}
