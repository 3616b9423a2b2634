import { demand } from "@svmface/checks";
import { prepareBasis } from "./basis.js";
import { isSparse, type Matrix } from "./matrix.js";
import { planFor } from "./plan.js";
import type { Expansion, Kernel } from "./types.js";
import { forEachEntry, range, toVectors, type Vectors, valuesOf } from "./vectors.js";
import { type Space, simd } from "./wasm.js";

/** One of several expansions over shared vectors: Σ weights[i] · k(vectors[support[i]], x) + bias. */
export interface WeightedSum {
  /** Rows of the shared vectors. It is fastest when they rise. */
  readonly support: Int32Array;
  readonly weights: Float64Array;
  readonly bias: number;
}

/** The error allowed in a result. Where float32 would pass it, as with very large weights, float64 is used. */
const TOLERANCE = 1e-4;

/** Puts the weights in groups of four neighbours, leaving out the groups that have none. */
function putWeights(space: Space, { support, weights }: WeightedSum, valueSize: number) {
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
  };
}

/** Σ weights[i] · vectors[support[i]]: under the linear kernel, the one vector that stands for them all. */
export function collapse(vectors: Vectors, { support, weights }: WeightedSum): Float64Array {
  const sum = new Float64Array(vectors.shape[1]);
  support.forEach((row, i) => {
    forEachEntry(vectors, row, (column, value) => {
      sum[column] += weights[i] * value;
    });
  });
  return sum;
}

function dot(vectors: Vectors, row: number, normal: Float64Array): number {
  let sum = 0;
  if (isSparse(vectors)) {
    const { starts, indices, values } = vectors;
    for (let k = starts[row]; k < starts[row + 1]; k++) sum += values[k] * normal[indices[k]];
  } else {
    const { data } = vectors;
    for (let j = 0, k = row * normal.length; j < normal.length; j++, k++) sum += data[k] * normal[j];
  }
  return sum;
}

/** Adds each readout's sum for each query to `results`. */
type AddSums = (queries: Vectors, results: Float64Array) => void;

function prepareLinear(basis: Vectors, readouts: readonly WeightedSum[]): AddSums {
  const normals = readouts.map((readout) => collapse(basis, readout));
  return (queries, results) => {
    for (let row = 0, at = 0; row < queries.shape[0]; row++) {
      for (const normal of normals) results[at++] += dot(queries, row, normal);
    }
  };
}

function prepareKernel(
  space: Space,
  kernel: Kernel,
  basis: Vectors,
  readouts: readonly WeightedSum[],
  bytes: boolean,
): AddSums {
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
  return (queries, results) => {
    sweep(queries, range(0, queries.shape[0]), (address, row) => {
      let at = row * sums.length;
      for (const { offsets, weights, quads } of sums)
        results[at++] += space.wasm.weightedSum(plan.output, address, offsets, weights, quads);
    });
  };
}

function prepare(
  space: Space,
  kernel: Kernel,
  basis: Vectors,
  readouts: readonly WeightedSum[],
  bytes: boolean,
) {
  const addSums =
    kernel.type === "linear"
      ? prepareLinear(basis, readouts)
      : prepareKernel(space, kernel, basis, readouts, bytes);
  return (queries: Vectors) => {
    const [rows, columns] = queries.shape;
    const results = new Float64Array(rows * readouts.length);
    for (let at = 0; at < results.length; at++) results[at] = readouts[at % readouts.length].bias;
    if (rows === 0 || basis.shape[0] === 0) return results;
    if (columns !== basis.shape[1]) {
      throw new RangeError(`Row 0 of vectors has ${columns} values, but the model takes ${basis.shape[1]}.`);
    }
    addSums(queries, results);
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
  readouts: readonly WeightedSum[],
): (queries: Vectors) => Float64Array {
  const prepared = new Map<boolean, ReturnType<typeof prepare>>();
  return (queries) => {
    const bytes = valuesOf(queries) instanceof Uint8Array && valuesOf(vectors) instanceof Uint8Array;
    const evaluate = prepared.get(bytes) ?? prepare(simd.instantiate(), kernel, vectors, readouts, bytes);
    prepared.set(bytes, evaluate);
    return evaluate(queries);
  };
}
