// Many weighted sums over one set of vectors. A row's kernel values are computed once, and each sum only if it is asked for.
import { prepareBasis } from "./basis.js";
import { isSparse } from "./matrix.js";
import { type Plan, planFor } from "./plan.js";
import { suitsShorts } from "./shorts.js";
import { collapse, type PackedSums, sumAt } from "./sums.js";
import type { Kernel } from "./types.js";
import { range, type Vectors, valuesOf } from "./vectors.js";
import { type Space, simd, viewFloats } from "./wasm.js";

/** The value of a sum, by its index, on the current row. */
export type SumOf = (index: number) => number;

/** Calls `visit` for each of the checked rows (see `toVectors`) in turn. */
export type Evaluator = (queries: Vectors, visit: (sumOf: SumOf, row: number) => void) => void;

/** The error allowed in a result. Where float32 would pass it, as with very large weights, float64 is used. */
const TOLERANCE = 1e-4;
/** A sum of fewer terms is not worth a copy in SIMD memory, nor a call there. */
const FEW_TERMS = 24;
/** The most values in all the weight vectors of a linear model, unless there is just one. */
const MAX_NORMAL_VALUES = 2 ** 22;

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

function prepareLinear(basis: Vectors, sums: PackedSums): Evaluator {
  const normals = Array.from(sums.biases, (_, index) => collapse(basis, sumAt(sums, index)));
  return (queries, visit) => {
    let row = 0;
    const sumOf: SumOf = (index) => dot(queries, row, normals[index]) + sums.biases[index];
    for (; row < queries.shape[0]; row++) visit(sumOf, row);
  };
}

/** The most by which a sum magnifies random errors in its kernel values. */
export function gainOf({ starts, weights }: PackedSums): number {
  let most = 1;
  for (let index = 1; index < starts.length; index++) {
    let squares = 0;
    for (let k = starts[index - 1]; k < starts[index]; k++) squares += weights[k] * weights[k];
    if (squares > most) most = squares;
  }
  return Math.sqrt(most);
}

/** Puts the weights of the long sums in groups of four neighbours, leaving out the groups that have none. */
function putQuads(space: Space, { starts, support, weights }: PackedSums, valueSize: number) {
  const quadStarts = new Int32Array(starts.length);
  const opensQuad = (k: number, index: number) =>
    k === starts[index] || support[k] >> 2 !== support[k - 1] >> 2;
  for (let index = 0, count = 0; index < starts.length - 1; quadStarts[++index] = count) {
    if (starts[index + 1] - starts[index] < FEW_TERMS) continue;
    for (let k = starts[index]; k < starts[index + 1]; k++) if (opensQuad(k, index)) count++;
  }
  const count = quadStarts[starts.length - 1];
  const [offsetsAddress, weightsAddress] = [space.allocate(count * 4), space.zeros(count * 32)];
  const offsets = space.view(Int32Array, offsetsAddress, count);
  const grouped = space.view(Float64Array, weightsAddress, count * 4);
  for (let index = 0, quad = -1; quad < count - 1; index++) {
    if (quadStarts[index] === quadStarts[index + 1]) continue;
    for (let k = starts[index]; k < starts[index + 1]; k++) {
      if (opensQuad(k, index)) offsets[++quad] = (support[k] & ~3) * valueSize;
      grouped[quad * 4 + (support[k] & 3)] += weights[k];
    }
  }
  return { quadStarts, offsetsAddress, weightsAddress };
}

export function prepareKernel(space: Space, plan: Plan, basis: Vectors, sums: PackedSums): Evaluator {
  const { output } = plan;
  const sweep = prepareBasis(space, plan, basis, range(0, basis.shape[0]));
  const { quadStarts, offsetsAddress, weightsAddress } = putQuads(space, sums, output);
  const { starts, support, weights, biases } = sums;
  const { weightedSum } = space.wasm;
  const memory = viewFloats(space, output, 0, space.size / output);
  let values = 0;
  const sumOf: SumOf = (index) => {
    const first = quadStarts[index];
    const quads = quadStarts[index + 1] - first;
    let sum = biases[index];
    if (quads > 0)
      return (
        sum + weightedSum(output, values, offsetsAddress + first * 4, weightsAddress + first * 32, quads)
      );
    const base = (values / output) | 0;
    for (let k = starts[index]; k < starts[index + 1]; k++) sum += weights[k] * memory[base + support[k]];
    return sum;
  };
  return (queries, visit) =>
    sweep(queries, range(0, queries.shape[0]), (address, row) => {
      values = address;
      visit(sumOf, row);
    });
}

/** What of the queries decides how the vectors are laid out. */
export type QueryKind = "floats" | "bytes" | "many bytes";

export function kindOf(queries: Vectors, basis: Vectors): QueryKind {
  if (!(valuesOf(queries) instanceof Uint8Array && valuesOf(basis) instanceof Uint8Array)) return "floats";
  return suitsShorts(queries) ? "many bytes" : "bytes";
}

function planOf(kernel: Kernel, basis: Vectors, sums: PackedSums, kind: QueryKind): Plan {
  const plan = planFor(kernel, basis, kind !== "floats", TOLERANCE / gainOf(sums));
  return kind === "many bytes" && plan.input === 1 ? { ...plan, shortScale: 1 } : plan;
}

/** An evaluator that lives in `space`, which nothing else may use meanwhile. */
export function prepareEvaluator(
  space: Space,
  kernel: Kernel,
  basis: Vectors,
  sums: PackedSums,
  kind: QueryKind,
): Evaluator {
  const [rows, columns] = basis.shape;
  const count = sums.biases.length;
  const collapses = kernel.type === "linear" && (count === 1 || count * columns <= MAX_NORMAL_VALUES);
  const evaluate =
    collapses || rows === 0
      ? prepareLinear(basis, sums)
      : prepareKernel(space, planOf(kernel, basis, sums, kind), basis, sums);
  return (queries, visit) => {
    const [height, width] = queries.shape;
    if (height > 0 && rows > 0 && width !== columns)
      throw new RangeError(`Row 0 of vectors has ${width} values, but the model takes ${columns}.`);
    if (rows > 0) evaluate(queries, visit);
    else for (let row = 0; row < height; row++) visit((index) => sums.biases[index], row);
  };
}

/** Lays out `vectors` once, for many calls. */
export function createEvaluator(kernel: Kernel, vectors: Vectors, sums: PackedSums): Evaluator {
  const prepared = new Map<QueryKind, Evaluator>();
  return (queries, visit) => {
    const kind = kindOf(queries, vectors);
    const evaluate = prepared.get(kind) ?? prepareEvaluator(simd.instantiate(), kernel, vectors, sums, kind);
    prepared.set(kind, evaluate);
    evaluate(queries, visit);
  };
}
