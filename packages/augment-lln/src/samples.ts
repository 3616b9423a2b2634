import { type Matrix, type Rows, toRows, type Values, wrapRows } from "@svmface/kernel";
import { toVectors } from "@svmface/kernel/internal";

/** About how many samples are made at a time. */
export const BATCH = 1024;

/** Synthetic examples in batches, made as they are asked for. Every pass gives the same ones. */
export type Samples<Data extends Values = Values> = Iterable<Rows<Data>>;

/** The batches that `make` gives for each range of `step` out of `count` items. */
export function batched<Data extends Values>(
  count: number,
  step: number,
  make: (first: number, end: number) => Rows<Data>,
): Samples<Data> {
  return {
    *[Symbol.iterator]() {
      for (let first = 0; first < count; first += step) yield make(first, Math.min(first + step, count));
    },
  };
}

/** Rows of the type of `like`, with a way to fill one that rounds and clamps if they are bytes. */
export function allocateRows(like: Values, rows: number, columns: number) {
  const length = rows * columns;
  const floats = like instanceof Float32Array ? Float32Array : Float64Array;
  const target = like instanceof Uint8Array ? new Uint8ClampedArray(length) : new floats(length);
  const data: Values = target instanceof Uint8ClampedArray ? new Uint8Array(target.buffer) : target;
  function setSum(row: number, origin: Values, offset: Float32Array): void {
    for (let d = 0, at = row * columns; d < columns; d++) target[at + d] = origin[d] + offset[d];
  }
  return { rows: wrapRows(data, columns), setSum };
}

/** `vector − origin`. Float32 keeps such differences exactly enough, whatever the offset of the data. */
export function difference(vector: Values, origin: Values): Float32Array {
  const result = new Float32Array(vector.length);
  for (let d = 0; d < result.length; d++) result[d] = vector[d] - origin[d];
  return result;
}

/** @throws RangeError unless there are examples, all of finite numbers. */
export function checkedRows(vectors: Matrix): Rows {
  const rows = toRows(vectors);
  // Only for its checks: it would turn floats that are whole numbers into bytes.
  toVectors(rows);
  if (rows.data.length === 0) throw new RangeError("There are no examples to synthesise from.");
  return rows;
}
