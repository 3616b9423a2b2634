import ndarray, { type NdArray } from "ndarray";

/** Any two-dimensional ndarray over a plain or typed array. */
export interface StridedMatrix {
  readonly data: ArrayLike<number>;
  readonly shape: readonly number[];
  readonly stride: readonly number[];
  readonly offset: number;
}

/** One example in each row. */
export type Matrix = StridedMatrix | readonly ArrayLike<number>[];

export type Values = Uint8Array | Float32Array | Float64Array;

/** An ndarray whose `data` holds exactly its rows, one after the other. */
export type Rows<Data extends Values = Values> = NdArray<Data>;

/** Wraps `data`, without a copy, as rows of `columns` values. */
export function wrapRows<Data extends Values>(data: Data, columns: number): Rows<Data> {
  return ndarray(data, [data.length / columns, columns]);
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

function allocateLike(data: ArrayLike<number>, length: number): Values {
  if (data instanceof Uint8Array || data instanceof Uint8ClampedArray) return new Uint8Array(length);
  return data instanceof Float32Array ? new Float32Array(length) : new Float64Array(length);
}

/**
 * The matrix as contiguous rows, copied only if it has to be. Bytes and float32 keep their type; all else becomes float64.
 * @param name What to call the matrix in an error.
 * @throws RangeError if its rows differ in length.
 */
export function toRows(matrix: Matrix, name = "vectors"): Rows {
  const [rows, columns] = shapeOf(matrix);
  if (!("shape" in matrix)) {
    const copy = allocateLike(
      matrix.every((row) => row instanceof Uint8Array) ? matrix[0] : [],
      rows * columns,
    );
    matrix.forEach((row, i) => {
      if (row.length !== columns) {
        throw new RangeError(`Row ${i} of ${name} has ${row.length} values, but row 0 has ${columns}.`);
      }
      copy.set(row, i * columns);
    });
    return ndarray(copy, [rows, columns]);
  }
  const { data, stride, offset } = matrix;
  const usable = data instanceof Uint8Array || data instanceof Float32Array || data instanceof Float64Array;
  if (usable && stride[0] === columns && stride[1] === 1) {
    return ndarray(data.subarray(offset, offset + rows * columns), [rows, columns]);
  }
  const copy = allocateLike(data, rows * columns);
  for (let i = 0; i < rows; i++) {
    for (let j = 0; j < columns; j++) copy[i * columns + j] = data[offset + i * stride[0] + j * stride[1]];
  }
  return ndarray(copy, [rows, columns]);
}

/** A copy of the given rows, in the given order. */
export function pickRows<Data extends Values>(rows: Rows<Data>, indices: ArrayLike<number>): Rows<Data> {
  const columns = rows.shape[1];
  const picked = allocateLike(rows.data, indices.length * columns) as Data;
  for (let i = 0; i < indices.length; i++) picked.set(rowOf(rows, indices[i]), i * columns);
  return ndarray(picked, [indices.length, columns]);
}

/** One or more matrices of the same width, one below the other, in the widest of their types. */
export function stackRows<Data extends Values>(matrices: readonly Rows<Data>[]): Rows<Data> {
  const widest = matrices.reduce((a, b) => (b.data.BYTES_PER_ELEMENT > a.data.BYTES_PER_ELEMENT ? b : a));
  const columns = widest.shape[1];
  const rows = matrices.reduce((sum, { shape }) => sum + shape[0], 0);
  const stacked = allocateLike(widest.data, rows * columns) as Data;
  let filled = 0;
  for (const { data, shape } of matrices) {
    if (shape[1] !== columns)
      throw new RangeError(`Cannot stack rows of ${shape[1]} and of ${columns} values.`);
    stacked.set(data, filled);
    filled += data.length;
  }
  return ndarray(stacked, [rows, columns]);
}
