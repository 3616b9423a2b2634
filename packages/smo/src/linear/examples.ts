// Rows and weights in SIMD memory: see assembly/linear/examples.ts.
import type { SparseMatrix } from "@svmface/kernel";
import {
  centreOf,
  isSparse,
  normsAbout,
  pickVectors,
  range,
  readRow,
  toSparse,
  type Vectors,
  valuesOf,
} from "@svmface/kernel/internal";
import { roundUp } from "@svmface/simd";
import type { Fit } from "../fits.js";
import type { Formulation, Sample } from "../formulations.js";
import type { Space } from "../wasm.js";

/** Float64 values in an example's record, and the places of some. */
const RECORD = 9;
const [TARGET, LOWER, UPPER, WEIGHT] = [1, 2, 3, 4];
/** From this share of filled cells up, SIMD on whole rows is faster than skipping the zeros. */
const DENSE_SHARE = 0.4;
/** The last column, as a share of a row's length. More slows coordinate descent, and less slows its bias. */
const CONSTANT_SHARE = 0.2;
const SAMPLES = 31;

/** The rows, each with a last column that holds `constant`. */
export interface PlacedRows {
  readonly constant: number;
  readonly values: number;
  /** 0 if the rows are dense. */
  readonly columns: number;
  readonly starts: Int32Array;
  /** The share of the given cells that are not 0. */
  readonly density: number;
  /** What was subtracted from each row. That changes only the bias, and a large offset then costs no digits. */
  readonly shift?: Float64Array;
}

function placeSparse(
  space: Space,
  { shape: [rows, width], starts, indices, values }: SparseMatrix,
  constant: number,
) {
  const count = values.length + rows;
  const placed = {
    values: space.allocate(count * 8),
    columns: space.allocate(count * 4),
    starts: new Int32Array(rows + 1),
  };
  const floats = space.view(Float64Array, placed.values, count);
  const offsets = space.view(Int32Array, placed.columns, count);
  for (let row = 0, at = 0; row < rows; placed.starts[++row] = at) {
    for (let k = starts[row]; k < starts[row + 1]; k++) {
      floats[at] = values[k];
      offsets[at++] = indices[k] * 8;
    }
    floats[at] = constant;
    offsets[at++] = width * 8;
  }
  return placed;
}

function placeDense(space: Space, vectors: Vectors, constant: number) {
  const [rows, width] = vectors.shape;
  const stride = roundUp(width + 1, 4);
  const placed = { values: space.zeros(rows * stride * 8), columns: 0, starts: new Int32Array(rows + 1) };
  const floats = space.view(Float64Array, placed.values, rows * stride);
  const shift = centreOf(vectors);
  const row = new Float64Array(width);
  for (let i = 0; i < rows; i++) {
    readRow(vectors, i, row);
    for (let j = 0; j < width; j++) floats[i * stride + j] = row[j] - shift[j];
    floats[i * stride + width] = constant;
    placed.starts[i + 1] = (i + 1) * stride;
  }
  return { ...placed, shift };
}

/** The median distance of some rows from their centre. */
function usualLength(vectors: Vectors): number {
  const [rows] = vectors.shape;
  const sample = pickVectors(
    vectors,
    range(0, SAMPLES).map((i) => (i * rows) / SAMPLES),
  );
  return Math.sqrt(normsAbout(centreOf(sample), sample).sort()[SAMPLES >> 1]);
}

export function placeRows(space: Space, vectors: Vectors): PlacedRows {
  const stored = valuesOf(vectors);
  let filled = stored.length;
  if (!isSparse(vectors)) for (let k = 0; k < stored.length; k++) if (stored[k] === 0) filled--;
  const density = filled / (vectors.shape[0] * vectors.shape[1]);
  const constant = CONSTANT_SHARE * (usualLength(vectors) || 1);
  const placed =
    density < DENSE_SHARE
      ? placeSparse(space, toSparse(vectors), constant)
      : placeDense(space, vectors, constant);
  return { density, constant, ...placed };
}

/** Returns the address of the records. */
export function writeExamples(
  space: Space,
  { starts }: PlacedRows,
  { type, C }: Formulation,
  sample: Sample,
): number {
  const { examples, targets, importance, hint } = sample;
  const address = space.allocate(examples.length * RECORD * 8);
  const floats = space.view(Float64Array, address, examples.length * RECORD);
  const words = space.view(Int32Array, address, examples.length * RECORD * 2);
  const classifies = type === "c-svc";
  for (let i = 0, at = 0; i < examples.length; i++, at += RECORD) {
    words[2 * at] = starts[examples[i]];
    words[2 * at + 1] = starts[examples[i] + 1] - starts[examples[i]];
    const lower = classifies && targets[i] > 0 ? 0 : -C * importance[i];
    const upper = classifies && targets[i] < 0 ? 0 : C * importance[i];
    floats[at + TARGET] = targets[i];
    floats[at + LOWER] = lower;
    floats[at + UPPER] = upper;
    floats[at + WEIGHT] = hint ? Math.min(Math.max(hint[i], lower), upper) : 0;
  }
  return address;
}

export function readWeights(
  space: Space,
  address: number,
  examples: Int32Array,
): Pick<Fit, "support" | "weights" | "bounded"> {
  const records = space.view(Float64Array, address, examples.length * RECORD);
  const support = new Int32Array(examples.length);
  const weights = new Float64Array(examples.length);
  let count = 0;
  let bounded = 0;
  for (let i = 0, at = 0; i < examples.length; i++, at += RECORD) {
    const weight = records[at + WEIGHT];
    if (weight === 0) continue;
    if (weight === records[at + LOWER] || weight === records[at + UPPER]) bounded++;
    support[count] = examples[i];
    weights[count++] = weight;
  }
  return { support: support.slice(0, count), weights: weights.slice(0, count), bounded };
}
