import { demand } from "@svmface/checks";
import { badValue, demandArrays } from "./errors.js";
import {
  allocateLike,
  isSparse,
  type Matrix,
  pickRows,
  type Rows,
  rowOf,
  type SparseMatrix,
  toRows,
  type Values,
} from "./matrix.js";
import { viewRows } from "./ndarray.js";

/** A matrix as the library keeps it: contiguous rows, or sparse ones. */
export type Vectors = Rows | SparseMatrix;

const MAX_SPARSE_COLUMNS = 2 ** 26;

/** All the stored values. */
export const valuesOf = (vectors: Vectors): Values => (isSparse(vectors) ? vectors.values : vectors.data);

function checkStructure(
  { shape: [rows, columns], starts, indices, values }: SparseMatrix,
  name: string,
): void {
  demandArrays(`The matrix of ${name}`, starts, indices, values);
  demand(
    columns <= MAX_SPARSE_COLUMNS,
    `The number of columns in ${name}`,
    columns,
    `at most ${MAX_SPARSE_COLUMNS}`,
  );
  if (
    starts.length !== rows + 1 ||
    starts[0] !== 0 ||
    starts[rows] !== values.length ||
    indices.length !== values.length
  ) {
    throw new RangeError(`The starts, indices and values of ${name} do not describe ${rows} sparse rows.`);
  }
  for (let i = 0; i < rows; i++) {
    if (starts[i + 1] < starts[i]) throw new RangeError(`Row ${i} of ${name} ends before it starts.`);
    for (let k = starts[i], previous = -1; k < starts[i + 1]; previous = indices[k++]) {
      if (indices[k] > previous && indices[k] < columns) continue;
      throw new RangeError(
        `Row ${i} of ${name} lists column ${indices[k]}, but its columns must rise from 0 and stay below ${columns}.`,
      );
    }
  }
}

function holdsBytes(values: Values): boolean {
  for (let k = 0; k < values.length; k++) if ((values[k] & 255) !== values[k]) return false;
  return true;
}

function firstNonFinite(values: Values): number {
  for (let k = 0; k < values.length; k++) if (!Number.isFinite(values[k])) return k;
  return -1;
}

/**
 * Checks a matrix, and brings it into its fastest form. Sparse rows stay sparse; whole numbers from 0 to 255 become bytes.
 * @param name What to call the matrix in an error.
 * @throws If it is malformed or holds a value that is not finite, naming the row.
 */
export function toVectors(matrix: Matrix, name = "vectors"): Vectors {
  const vectors = matrix instanceof Object && isSparse(matrix) ? matrix : toRows(matrix, name);
  if (isSparse(vectors)) checkStructure(vectors, name);
  const values = valuesOf(vectors);
  if (values instanceof Uint8Array) return vectors;
  if (holdsBytes(values)) {
    const bytes = new Uint8Array(values);
    return isSparse(vectors)
      ? { ...vectors, values: bytes }
      : viewRows(bytes, vectors.shape[0], vectors.shape[1]);
  }
  const at = firstNonFinite(values);
  if (at < 0) return vectors;
  if (!isSparse(vectors))
    throw badValue(name, Math.floor(at / vectors.shape[1]), at % vectors.shape[1], values[at]);
  throw badValue(name, vectors.starts.findIndex((start) => start > at) - 1, vectors.indices[at], values[at]);
}

/** A copy of the given rows, in the given order, sparse if they were. */
export function pickVectors(vectors: Vectors, rows: ArrayLike<number>): Vectors {
  if (!isSparse(vectors)) return pickRows(vectors, rows);
  const starts = new Int32Array(rows.length + 1);
  for (let i = 0; i < rows.length; i++)
    starts[i + 1] = starts[i] + vectors.starts[rows[i] + 1] - vectors.starts[rows[i]];
  const indices = new Int32Array(starts[rows.length]);
  const values = allocateLike(vectors.values, indices.length);
  for (let i = 0; i < rows.length; i++) {
    for (let k = starts[i], source = vectors.starts[rows[i]]; k < starts[i + 1]; k++, source++) {
      indices[k] = vectors.indices[source];
      values[k] = vectors.values[source];
    }
  }
  return { shape: [rows.length, vectors.shape[1]], starts, indices, values };
}

/** Calls `visit` with each value in the row that is not 0, from left to right. */
export function forEachEntry(
  vectors: Vectors,
  row: number,
  visit: (column: number, value: number) => void,
): void {
  if (isSparse(vectors)) {
    const { starts, indices, values } = vectors;
    for (let k = starts[row]; k < starts[row + 1]; k++) if (values[k] !== 0) visit(indices[k], values[k]);
  } else {
    const values = rowOf(vectors, row);
    for (let column = 0; column < values.length; column++)
      if (values[column] !== 0) visit(column, values[column]);
  }
}

/** The same rows as sparse ones. */
export function toSparse(vectors: Vectors): SparseMatrix {
  if (isSparse(vectors)) return vectors;
  const values = vectors.data.filter((value) => value !== 0);
  const starts = new Int32Array(vectors.shape[0] + 1);
  const indices = new Int32Array(values.length);
  for (let row = 0, filled = 0; row < vectors.shape[0]; starts[++row] = filled) {
    forEachEntry(vectors, row, (column) => {
      indices[filled++] = column;
    });
  }
  return { shape: vectors.shape, starts, indices, values };
}

/** Sparse matrices of one width, one below the other. */
export function stackSparse(matrices: readonly SparseMatrix[]): SparseMatrix {
  const rows = matrices.reduce((sum, { shape }) => sum + shape[0], 0);
  const starts = new Int32Array(rows + 1);
  const indices = new Int32Array(matrices.reduce((sum, { values }) => sum + values.length, 0));
  const values = new Float64Array(indices.length);
  let row = 0;
  for (const matrix of matrices) {
    const filled = starts[row];
    indices.set(matrix.indices, filled);
    values.set(matrix.values, filled);
    for (let i = 1; i < matrix.starts.length; i++) starts[++row] = filled + matrix.starts[i];
  }
  return { shape: [rows, matrices[0].shape[1]], starts, indices, values };
}

/** The whole numbers from `start` up to, but without, `end`. */
export function range(start: number, end: number): Int32Array {
  const numbers = new Int32Array(end - start);
  for (let i = 0; i < numbers.length; i++) numbers[i] = start + i;
  return numbers;
}
