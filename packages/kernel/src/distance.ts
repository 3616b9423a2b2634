// Squared distances from exact differences: slower than x·x − 2x·z + z·z, but nothing cancels.
import { isSparse, readRow, wrapRows } from "./matrix.js";
import { pickVectors, toSparse, type Vectors } from "./vectors.js";

/** The squared distance of a row of some matrix from a fixed point. */
export type DistanceOf = (row: number) => number;

/** The centre is the median of so many rows. */
const CENTRE_SAMPLES = 31;

function denseDistances(point: Float64Array, data: ArrayLike<number>): DistanceOf {
  return (row) => {
    let sum = 0;
    for (let j = 0, k = row * point.length; j < point.length; j++, k++) {
      const difference = data[k] - point[j];
      sum += difference * difference;
    }
    return sum;
  };
}

/** The distances of the rows of `vectors` from row `row` of `source`, over all columns or over those listed. */
export function distancesFrom(
  source: Vectors,
  row: number,
  vectors: Vectors,
  columns?: readonly number[],
): DistanceOf {
  if (columns || !isSparse(vectors)) {
    const point = new Float64Array(source.shape[1]);
    readRow(source, row, point);
    if (!columns && !isSparse(vectors)) return denseDistances(point, vectors.data);
    const other = new Float64Array(point.length);
    return (each) => {
      readRow(vectors, each, other);
      return (columns ?? []).reduce((sum, j) => sum + (point[j] - other[j]) ** 2, 0);
    };
  }
  const point = toSparse(pickVectors(source, [row]));
  const { starts, indices, values } = vectors;
  return (each) => {
    const end = starts[each + 1];
    let sum = 0;
    for (let i = 0, k = starts[each]; i < point.indices.length || k < end; ) {
      const own = i < point.indices.length ? point.indices[i] : Infinity;
      const other = k < end ? indices[k] : Infinity;
      const difference = (own <= other ? point.values[i++] : 0) - (other <= own ? values[k++] : 0);
      sum += difference * difference;
    }
    return sum;
  };
}

/** A point among most of the rows, which a few huge values do not move: each column's median in a sample. */
export function centreOf(vectors: Vectors): Float64Array {
  const [rows, columns] = vectors.shape;
  const count = Math.min(rows, CENTRE_SAMPLES);
  const chosen = Array.from({ length: count }, (_, i) => Math.floor((i * rows) / count));
  const sample = pickVectors(vectors, chosen);
  const centre = new Float64Array(columns);
  const values = new Float64Array(count);
  if (!isSparse(sample)) {
    for (let j = 0; j < columns; j++) {
      for (let i = 0; i < count; i++) values[i] = sample.data[i * columns + j];
      centre[j] = values.sort()[count >> 1];
    }
    return centre;
  }
  const filled = new Map<number, number[]>();
  sample.indices.forEach((j, k) => {
    filled.set(j, [...(filled.get(j) ?? []), sample.values[k]]);
  });
  for (const [j, list] of filled) {
    if (2 * list.length < count) continue;
    values.fill(0).set(list);
    centre[j] = values.sort()[count >> 1];
  }
  return centre;
}

/** The squared distance of each row from `centre`. */
export function normsAbout(centre: Float64Array, vectors: Vectors): Float64Array {
  const distanceOf = distancesFrom(wrapRows(centre, centre.length), 0, vectors);
  const norms = new Float64Array(vectors.shape[0]);
  for (let row = 0; row < norms.length; row++) norms[row] = distanceOf(row);
  return norms;
}
