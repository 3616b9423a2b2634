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
