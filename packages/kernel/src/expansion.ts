import { prepareBasis } from "./basis.js";
import { demand } from "./errors.js";
import type { Matrix } from "./matrix.js";
import { planFor } from "./plan.js";
import type { Expansion, Kernel } from "./types.js";
import { range, toVectors, type Vectors, valuesOf } from "./vectors.js";
import { type Space, simd } from "./wasm.js";

/** One of several expansions over shared vectors: Σ weights[i] · k(vectors[support[i]], x) + bias. */
export interface Readout {
  /** Rows of the shared vectors. It is fastest when they rise. */
  readonly support: Int32Array;
  readonly weights: Float64Array;
  readonly bias: number;
}

/** The error allowed in a result. Where float32 would pass it, as with very large weights, float64 is used. */
const TOLERANCE = 1e-4;

/** Puts the weights in groups of four neighbours, leaving out the groups that have none. */
function putWeights(space: Space, { support, weights, bias }: Readout, valueSize: number) {
  const offsets: number[] = [];
  const grouped: number[] = [];
  support.forEach((row, i) => {
    const offset = (row & ~3) * valueSize;
    if (offsets.at(-1) !== offset) {
      offsets.push(offset);
      grouped.push(0, 0, 0, 0);
    }
    grouped[grouped.length - 4 + (row & 3)] += weights[i];
  });
  return {
    offsets: space.put(new Int32Array(offsets)),
    weights: space.put(new Float64Array(grouped)),
    quads: offsets.length,
    bias,
  };
}

function prepare(space: Space, kernel: Kernel, basis: Vectors, readouts: readonly Readout[], bytes: boolean) {
  const gain = readouts.reduce(
    (most, { weights }) =>
      Math.max(
        most,
        weights.reduce((sum, w) => sum + w * w, 0),
      ),
    1,
  );
  const plan = planFor(kernel, basis, bytes, TOLERANCE / Math.sqrt(gain));
  const sweep = prepareBasis(space, plan, basis, range(0, basis.shape[0]));
  const sums = readouts.map((readout) => putWeights(space, readout, plan.output));
  return (queries: Vectors) => {
    const [rows, columns] = queries.shape;
    if (rows > 0 && basis.shape[0] > 0 && columns !== basis.shape[1]) {
      throw new RangeError(`Row 0 of vectors has ${columns} values, but the model takes ${basis.shape[1]}.`);
    }
    const results = new Float64Array(rows * sums.length);
    if (basis.shape[0] === 0) return results.map((_, i) => sums[i % sums.length].bias);
    sweep(queries, range(0, rows), (address, row) => {
      for (let i = 0; i < sums.length; i++) {
        const { offsets, weights, quads, bias } = sums[i];
        results[row * sums.length + i] =
          space.wasm.weightedSum(plan.output, address, offsets, weights, quads) + bias;
      }
    });
    return results;
  };
}

/**
 * f(x) for each row x of `vectors`, within about 10⁻⁴ at worst.
 * @throws RangeError if the widths differ or a value is not finite.
 */
export function evaluateExpansion(expansion: Expansion, vectors: Matrix): Float64Array {
  const { kernel, weights, bias } = expansion;
  const basis = toVectors(expansion.vectors, "expansion.vectors");
  const queries = toVectors(vectors);
  demand(
    weights.length === basis.shape[0],
    "The number of weights",
    weights.length,
    `${basis.shape[0]}, one for each vector`,
  );
  const readout = { support: range(0, weights.length), weights, bias };
  return simd.borrow((space) =>
    prepare(space, kernel, basis, [readout], valuesOf(queries) instanceof Uint8Array)(queries),
  );
}

/**
 * Lays out `vectors` once, for many calls and for several expansions over them.
 * @returns A function from checked rows (see `toVectors`) to their results: all readouts of row 0, then of row 1, and so on.
 */
export function createEvaluator(
  kernel: Kernel,
  vectors: Vectors,
  readouts: readonly Readout[],
): (queries: Vectors) => Float64Array {
  const prepared = new Map<boolean, ReturnType<typeof prepare>>();
  return (queries) => {
    const bytes = valuesOf(queries) instanceof Uint8Array && valuesOf(vectors) instanceof Uint8Array;
    const evaluate = prepared.get(bytes) ?? prepare(simd.instantiate(), kernel, vectors, readouts, bytes);
    prepared.set(bytes, evaluate);
    return evaluate(queries);
  };
}
