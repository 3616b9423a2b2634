// With a precomputed kernel, a row holds an example's kernel values with the training examples. A decision function is
// then linear in the row: each support vector is a unit vector that picks out one column.
import { demand } from "@svmface/checks";
import type { Kernel, SparseMatrix } from "@svmface/kernel";
import { type Gram, range, readRow, type Vectors } from "@svmface/kernel/internal";

export interface PrecomputedKernel {
  readonly type: "precomputed";
  /** The column that holds the kernel values of each training example. By default example i has column i. */
  readonly columns?: ArrayLike<number>;
}

export type SvmKernel = Kernel | PrecomputedKernel;

/** The kernel under which a model's vectors are compared with a row. */
export const kernelToEvaluate = (kernel: SvmKernel): Kernel =>
  kernel.type === "precomputed" ? { type: "linear" } : kernel;

export function checkPrecomputed({ columns }: PrecomputedKernel, { shape: [rows, width] }: Vectors): void {
  const count = columns?.length ?? width;
  demand(count === rows, "The number of a precomputed kernel's columns", count, `${rows}, one for each row`);
  if (!columns) return;
  const at = Array.from(columns).findIndex(
    (column) => !(Number.isInteger(column) && column >= 0 && column < width),
  );
  demand(at < 0, `kernel.columns[${at}]`, columns[at], `a column from 0 to ${width - 1}`);
}

/** The vectors that stand for these training examples. */
export function unitVectors(
  { columns }: PrecomputedKernel,
  examples: Int32Array,
  width: number,
): SparseMatrix {
  return {
    shape: [examples.length, width],
    starts: range(0, examples.length + 1),
    indices: examples.map((example) => columns?.[example] ?? example),
    values: new Uint8Array(examples.length).fill(1),
  };
}

export function precomputedGram(kernel: PrecomputedKernel, vectors: Vectors): Gram {
  const [rows, width] = vectors.shape;
  const columnOf = unitVectors(kernel, range(0, rows), width).indices;
  const row = new Float64Array(width);
  const columns: Gram["columns"] = (examples) => {
    const values = new Float64Array(examples.length);
    return (wanted, visit) => {
      wanted.forEach((example, position) => {
        readRow(vectors, example, row);
        for (let i = 0; i < values.length; i++) values[i] = row[columnOf[examples[i]]];
        visit(values, position);
      });
    };
  };
  const diagonal = Float64Array.from(columnOf, (column, example) => {
    readRow(vectors, example, row);
    return row[column];
  });
  return {
    diagonal,
    prefersBatches: false,
    columns,
    withColumns: (examples, work) => work(columns(examples)),
    scoped: (work) => work(),
  };
}
