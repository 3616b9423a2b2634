import { prepareBasis } from "./basis.js";
import { planFor } from "./plan.js";
import type { Kernel } from "./types.js";
import { range, type Vectors } from "./vectors.js";
import { simd, viewFloats } from "./wasm.js";

/** Calls `visit` with the kernel values of each of `rows`, and its position in `rows`. They last until `visit` returns. */
export type GramRows = (
  rows: Int32Array,
  visit: (values: Float32Array | Float64Array, position: number) => void,
) => void;

/** The kernel matrix of a set of examples, computed on demand: all that a solver needs to know about them. */
export interface Gram {
  /** k(x, x) for each example. */
  readonly diagonal: Float64Array;
  /** Prepares to compute the given columns of any rows. The result works until the enclosing `scoped` ends. */
  columns(examples: Int32Array): GramRows;
  /** Runs `work`, then frees the columns that it prepared. */
  scoped<Result>(work: () => Promise<Result>): Promise<Result>;
}

const DIAGONAL_BLOCK = 32;

/**
 * The kernel matrix of checked rows (see `toVectors`).
 * @param tolerance The error allowed in a value, which decides between float32 and float64.
 * @throws RangeError if the kernel is invalid, or its values pass the range of float32.
 */
export function createGram(kernel: Kernel, vectors: Vectors, tolerance: number): Gram {
  const space = simd.instantiate();
  const plan = planFor(kernel, vectors, true, tolerance);

  function columns(examples: Int32Array): GramRows {
    const sweep = prepareBasis(space, plan, vectors, examples);
    return (rows, visit) =>
      sweep(vectors, rows, (address, position) =>
        visit(viewFloats(space, plan.output, address, examples.length), position),
      );
  }

  const diagonal = new Float64Array(vectors.shape[0]);
  if (kernel.type === "gaussian") diagonal.fill(1);
  else if (kernel.type === "parts") diagonal.fill(kernel.parts.length);
  else {
    for (let first = 0; first < diagonal.length; first += DIAGONAL_BLOCK) {
      const block = range(first, Math.min(diagonal.length, first + DIAGONAL_BLOCK));
      space.scoped(() =>
        columns(block)(block, (values, i) => {
          diagonal[first + i] = values[i];
        }),
      );
    }
  }
  const huge = diagonal.findIndex((value) => !Number.isFinite(Math.fround(4 * value)));
  if (huge >= 0)
    throw new RangeError(
      `The kernel of row ${huge} with itself is ${diagonal[huge]}, which is too large: scale the data.`,
    );

  return {
    diagonal,
    columns,
    async scoped(work) {
      const top = space.top;
      try {
        return await work();
      } finally {
        space.top = top;
      }
    },
  };
}
