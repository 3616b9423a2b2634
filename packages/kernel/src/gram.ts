import { roundUp } from "@svmface/simd";
import { prepareBasis } from "./basis.js";
import { prefersBatches } from "./panels.js";
import { horizonOf, type Plan, planFor } from "./plan.js";
import { pace, type TaskOptions } from "./task.js";
import type { Kernel } from "./types.js";
import { range, type Vectors } from "./vectors.js";
import { type Space, simd, viewFloats } from "./wasm.js";

/** Calls `visit` with the kernel values of each of `rows`, and its position in `rows`. They last until `visit` returns. */
export type GramRows = (
  rows: Int32Array,
  visit: (values: Float32Array | Float64Array, position: number) => void,
) => void;

/** The kernel matrix of a set of examples, computed on demand: all that a solver needs to know about them. */
export interface Gram {
  /** k(x, x) for each example. */
  readonly diagonal: Float64Array;
  /** Whether four rows at once cost much less than four rows apart. */
  readonly prefersBatches: boolean;
  /** Prepares to compute the given columns of any rows. The result works until the enclosing `scoped` ends. */
  columns(examples: Int32Array): GramRows;
  /** Like `columns`, for the length of `work`. */
  withColumns(examples: Int32Array, work: (compute: GramRows) => void): void;
  /** Runs `work`, then frees the columns that it prepared. */
  scoped<Result>(work: () => Promise<Result>): Promise<Result>;
}

/** The most memory for a table of all distances. */
const MAX_TABLE_BYTES = 2 ** 30;
/** The distance of shorter rows takes less time to compute again than to store and fetch. */
const TABLE_FROM_COLUMNS = 16;

function columnsOf(space: Space, plan: Plan, vectors: Vectors, examples: Int32Array): GramRows {
  const sweep = prepareBasis(space, plan, vectors, examples);
  return (rows, visit) =>
    sweep(vectors, rows, (address, position) =>
      visit(viewFloats(space, plan.output, address, examples.length), position),
    );
}

function toGram(
  space: Space,
  diagonal: Float64Array,
  prefersBatches: boolean,
  columns: Gram["columns"],
): Gram {
  return {
    diagonal,
    prefersBatches,
    columns,
    withColumns: (examples, work) => space.scoped(() => work(columns(examples))),
    scoped: (work) => space.scopedAsync(work),
  };
}

function diagonalOf(space: Space, plan: Plan, vectors: Vectors): Float64Array {
  const { measure } = plan;
  const diagonal = new Float64Array(vectors.shape[0]);
  if (measure.type === "gaussian") return diagonal.fill(1);
  if (measure.type === "parts") return diagonal.fill(measure.parts.length);
  const blockSize = plan.indexed ? 512 : 32;
  for (let first = 0; first < diagonal.length; first += blockSize) {
    const block = range(first, Math.min(diagonal.length, first + blockSize));
    space.scoped(() =>
      columnsOf(
        space,
        plan,
        vectors,
        block,
      )(block, (values, i) => {
        diagonal[first + i] = values[i];
      }),
    );
  }
  const huge = diagonal.findIndex((value) => !Number.isFinite(Math.fround(4 * value)));
  if (huge < 0) return diagonal;
  throw new RangeError(
    `The kernel of row ${huge} with itself is ${diagonal[huge]}, which is too large: scale the data.`,
  );
}

/**
 * The kernel matrix of checked rows (see `toVectors`).
 * @param tolerance The error allowed in a value, which decides between float32 and float64.
 * @throws RangeError if the kernel is invalid, or its values pass the range of float32.
 */
export function createGram(kernel: Kernel, vectors: Vectors, tolerance: number): Gram {
  return gramIn(simd.instantiate(), kernel, vectors, tolerance);
}

function gramIn(space: Space, kernel: Kernel, vectors: Vectors, tolerance: number): Gram {
  const plan = planFor(kernel, vectors, true, tolerance);
  return toGram(space, diagonalOf(space, plan, vectors), prefersBatches(plan, vectors), (examples) =>
    columnsOf(space, plan, vectors, examples),
  );
}

/**
 * Like `createGram` for the kernel with each of `gammas`, to be used one after the other. Gaussian kernels share one table
 * of distances, if the rows are long and it fits in 1 GiB.
 */
export async function* createGrams(
  kernel: Kernel,
  gammas: readonly number[],
  vectors: Vectors,
  tolerance: number,
  task: TaskOptions = {},
): AsyncGenerator<Gram> {
  const plan = planFor(withGamma(kernel, Math.max(...gammas)), vectors, true, tolerance);
  const { output } = plan;
  const [size, width] = vectors.shape;
  const space = simd.instantiate();
  const shares = kernel.type === "gaussian" && gammas.length > 1 && width >= TABLE_FROM_COLUMNS;
  if (!shares || size * size * output > MAX_TABLE_BYTES) {
    for (const gamma of gammas) yield gramIn(space, withGamma(kernel, gamma), vectors, tolerance);
    return;
  }
  const table = space.allocate(size * size * output);
  const distancesOf = (row: number) => viewFloats(space, output, table + row * size * output, size);
  const doubt = { ...plan.doubt, horizon: horizonOf(Math.min(...gammas)) };
  const measure = columnsOf(
    space,
    { ...plan, measure: { type: "distance" }, doubt },
    vectors,
    range(0, size),
  );
  for (let first = 0; first < size; first += 32) {
    measure(range(first, Math.min(size, first + 32)), (values, i) => distancesOf(first + i).set(values));
    await pace(task, "Measuring distances", first / size);
  }
  for (const gamma of gammas) {
    const columns = (examples: Int32Array): GramRows => {
      const count = roundUp(examples.length, 4);
      const out = space.zeros(count * output);
      // The columns usually start as 0, 1, 2, …, and these can be copied at once.
      let run = 0;
      while (examples[run] === run) run++;
      return (rows, visit) => {
        const values = viewFloats(space, output, out, examples.length);
        rows.forEach((row, position) => {
          const distances = distancesOf(row);
          values.set(distances.subarray(0, run));
          for (let i = run; i < examples.length; i++) values[i] = distances[examples[i]];
          space.wasm.gaussian(output, out, out, count, gamma, false);
          visit(values, position);
        });
      };
    };
    yield toGram(space, new Float64Array(size).fill(1), false, columns);
  }
}

const withGamma = (kernel: Kernel, gamma: number): Kernel =>
  "gamma" in kernel ? { ...kernel, gamma } : kernel;
