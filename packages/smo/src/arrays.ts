import { roundUp } from "@svmface/simd";

/** Joins lists, each padded for SIMD to a multiple of 4 by repeating its first item. */
export function joinPadded(lists: readonly ArrayLike<number>[]): Int32Array {
  const joined = new Int32Array(lists.reduce((sum, { length }) => sum + roundUp(length, 4), 0));
  let start = 0;
  for (const list of lists) {
    joined.fill(list[0], start).set(list, start);
    start += roundUp(list.length, 4);
  }
  return joined;
}

/** The values at the given positions; 0 where a position is −1. */
export function pick<Values extends Int32Array | Float64Array>(
  values: Values,
  positions: ArrayLike<number>,
): Values {
  const picked =
    values instanceof Int32Array ? new Int32Array(positions.length) : new Float64Array(positions.length);
  for (let i = 0; i < positions.length; i++) if (positions[i] >= 0) picked[i] = values[positions[i]];
  return picked as Values;
}

// A grid search poses hundreds of problems, and the typed arrays' own map, filter and reduce are ten times slower than loops.

/** a + factor · b. */
export function combine(a: Float64Array, factor: number, b: Float64Array): Float64Array {
  const sum = new Float64Array(a.length);
  for (let i = 0; i < a.length; i++) sum[i] = a[i] + factor * b[i];
  return sum;
}

export function placesOfNonzero(values: Float64Array): number[] {
  const places = [];
  for (let i = 0; i < values.length; i++) if (values[i] !== 0) places.push(i);
  return places;
}

/** 0 if there are none. */
export function largest(values: Int32Array): number {
  let most = 0;
  for (let i = 0; i < values.length; i++) most = Math.max(most, values[i]);
  return most;
}
