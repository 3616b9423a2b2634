import { demand, describe } from "@svmface/checks";
import type { NdArray } from "ndarray";
import { badValue, demandArrays } from "./errors.js";
import { type Values, viewRows } from "./ndarray.js";

const MAX_VALUES = 2 ** 28;

/** Any two-dimensional ndarray over a plain or typed array. */
export interface StridedMatrix {
  readonly data: ArrayLike<number>;
  readonly shape: readonly number[];
  readonly stride: readonly number[];
  readonly offset: number;
}

/** Compressed sparse rows: row i holds `values[k]` in column `indices[k]`, for k from `starts[i]` up to `starts[i + 1]`. */
export interface SparseMatrix {
  readonly shape: readonly number[];
  readonly starts: Int32Array;
  /** From 0, and rising within each row. */
  readonly indices: Int32Array;
  readonly values: Values;
}

/** One example in each row. */
export type Matrix = StridedMatrix | SparseMatrix | readonly ArrayLike<number>[];

export type { Values };

/** An ndarray whose `data` holds exactly its rows, one after the other. */
export type Rows<Data extends Values = Values> = NdArray<Data>;

/**
 * Wraps `data`, without a copy, as rows of `columns` values.
 * @throws RangeError if the values do not fill whole rows.
 */
export function wrapRows<Data extends Values>(data: Data, columns: number): Rows<Data> {
  const rows = data.length && data.length / columns;
  if (!Number.isInteger(rows)) demand(false, "columns", columns, `a divisor of the ${data.length} values`);
  return viewRows(data, rows, columns);
}

/** Whether the matrix is in compressed sparse rows. */
export function isSparse(matrix: Matrix): matrix is SparseMatrix {
  return "starts" in matrix;
}

/** The number of rows and of columns. */
export function shapeOf(matrix: Matrix): [rows: number, columns: number] {
  return "shape" in matrix ? [matrix.shape[0], matrix.shape[1]] : [matrix.length, matrix[0]?.length ?? 0];
}

/** Row `index`, as a view. */
export function rowOf<Data extends Values>(rows: Rows<Data>, index: number): Data {
  const columns = rows.shape[1];
  return rows.data.subarray(index * columns, (index + 1) * columns) as Data;
}

/** Copies row `index` to `target`, from position `at` on. */
export function readRow(matrix: Rows | SparseMatrix, index: number, target: Values, at = 0): void {
  if (isSparse(matrix)) {
    const { starts, indices, values } = matrix;
    target.fill(0, at, at + matrix.shape[1]);
    for (let k = starts[index]; k < starts[index + 1]; k++) target[at + indices[k]] = values[k];
  } else target.set(rowOf(matrix, index), at);
}

/** Zeros of the type that holds `data`: bytes, float32, or else float64. */
export function allocateLike(data: ArrayLike<number>, length: number): Values {
  if (data instanceof Uint8Array || data instanceof Uint8ClampedArray) return new Uint8Array(length);
  return data instanceof Float32Array ? new Float32Array(length) : new Float64Array(length);
}

/** Like `allocateLike`, for a matrix. @throws RangeError past the limit for dense rows. */
export function allocateRows(
  like: ArrayLike<number>,
  [rows, columns]: readonly number[],
  name: string,
): Values {
  if (rows * columns > MAX_VALUES) {
    throw new RangeError(
      `There are ${rows} × ${columns} values in ${name}, and the limit for dense rows is ${MAX_VALUES}.`,
    );
  }
  return allocateLike(like, rows * columns);
}

/** A matrix of float64 zeros. @throws RangeError, calling it `name`, past the limit for dense rows. */
export function zeroRows(rows: number, columns: number, name: string): Rows<Float64Array> {
  return viewRows(allocateRows([], [rows, columns], name) as Float64Array, rows, columns);
}

function joinRows(list: readonly ArrayLike<number>[], name: string): Values {
  const shape = shapeOf(list);
  for (const [i, row] of list.entries()) {
    if (typeof row !== "object" || row?.length === undefined) {
      throw new TypeError(`Row ${i} of ${name} is ${describe(row)}, but must be an array of numbers.`);
    }
    if (row.length !== shape[1]) {
      throw new RangeError(`Row ${i} of ${name} has ${row.length} values, but row 0 has ${shape[1]}.`);
    }
  }
  const uniform = list.length > 0 && list.every((row) => row.constructor === list[0].constructor);
  const joined = allocateRows(uniform ? list[0] : [], shape, name);
  list.forEach((row, i) => {
    // Copying would turn null and "" into 0.
    const column = Array.isArray(row) ? row.findIndex((value) => typeof value !== "number") : -1;
    if (column >= 0) throw badValue(name, i, column, row[column]);
    joined.set(row, i * shape[1]);
  });
  return joined;
}

/**
 * The matrix as dense, contiguous rows, copied only if it has to be. Bytes and float32 keep their type; all else becomes
 * float64.
 * @param name What to call the matrix in an error.
 * @throws If it is no matrix of numbers, its rows differ in length, or a copy would pass 2²⁸ values.
 */
export function toRows(matrix: Matrix, name = "vectors"): Rows {
  if (!Array.isArray(matrix) && (matrix as StridedMatrix | undefined)?.shape?.length !== 2) {
    throw new TypeError(
      `Expected ${name} to be an array of rows, a two-dimensional ndarray or a sparse matrix.`,
    );
  }
  const [rows, columns] = shapeOf(matrix);
  if (!("shape" in matrix)) return viewRows(joinRows(matrix, name), rows, columns);
  if (isSparse(matrix)) {
    const dense = viewRows(allocateRows(matrix.values, matrix.shape, name), rows, columns);
    for (let i = 0; i < rows; i++) readRow(matrix, i, rowOf(dense, i));
    return dense;
  }
  const { data, stride, offset } = matrix;
  demandArrays(`The matrix of ${name}`, data);
  const last = offset + Math.max(0, (rows - 1) * stride[0]) + Math.max(0, (columns - 1) * stride[1]);
  if (rows * columns > 0 && last >= data.length) {
    throw new RangeError(
      `The shape of ${name} is ${rows} × ${columns}, but its data has only ${data.length} values.`,
    );
  }
  const usable = data instanceof Uint8Array || data instanceof Float32Array || data instanceof Float64Array;
  if (usable && stride[0] === columns && stride[1] === 1) {
    return viewRows(data.subarray(offset, offset + rows * columns), rows, columns);
  }
  const copy = allocateRows(data, matrix.shape, name);
  for (let i = 0; i < rows; i++) {
    for (let j = 0; j < columns; j++) copy[i * columns + j] = data[offset + i * stride[0] + j * stride[1]];
  }
  return viewRows(copy, rows, columns);
}

/** A copy of the given rows, in the given order. */
export function pickRows<Data extends Values>(rows: Rows<Data>, indices: ArrayLike<number>): Rows<Data> {
  const columns = rows.shape[1];
  const picked = allocateLike(rows.data, indices.length * columns) as Data;
  for (let i = 0; i < indices.length; i++) picked.set(rowOf(rows, indices[i]), i * columns);
  return viewRows(picked, indices.length, columns);
}

/**
 * One or more matrices of the same width, one below the other, in the widest of their types. One without rows may have
 * any width.
 * @throws As `toRows` does, and if the widths differ.
 * @example
 * stackRows([[[1, 2]], [[3, 4], [5, 6]]]).shape; // [3, 2]
 */
export function stackRows<Data extends Values>(matrices: readonly Rows<Data>[]): Rows<Data>;
export function stackRows(matrices: readonly Matrix[]): Rows;
export function stackRows(matrices: readonly Matrix[]): Rows {
  demand(matrices?.length > 0, "The number of matrices", matrices?.length, "at least 1");
  const all = matrices.map((matrix, i) => toRows(matrix, `matrices[${i}]`));
  const filled = all.filter(({ shape }) => shape[0] > 0);
  if (filled.length === 0) return all[0];
  const widest = filled.reduce((a, b) => (b.data.BYTES_PER_ELEMENT > a.data.BYTES_PER_ELEMENT ? b : a));
  const columns = widest.shape[1];
  const rows = filled.reduce((sum, { shape }) => sum + shape[0], 0);
  const stacked = allocateLike(widest.data, rows * columns);
  let at = 0;
  for (const { data, shape } of filled) {
    if (shape[1] !== columns)
      throw new RangeError(`Cannot stack rows of ${shape[1]} and of ${columns} values.`);
    stacked.set(data, at);
    at += data.length;
  }
  return viewRows(stacked, rows, columns);
}
