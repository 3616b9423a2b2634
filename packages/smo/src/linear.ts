// Under the linear kernel, a C-SVC and an ε-SVR are this problem, in one signed weight w for each row x:
//
//   minimise ½ ‖Σ w x‖² − targetsᵀw + ε Σ |w|   subject to   lower ≤ w ≤ upper   and   Σ w = 0.
//
// With the vector Σ w x kept up to date, moving one weight costs only its row's filled cells (Hsieh et al., 2008). The
// sum's constraint is what leaves the bias unregularised. It is met by the method of multipliers: a penalty on Σ w, and
// a bias that follows it after each pass. Since Σ w ends at 0, the rows may also be centred, which speeds up the descent.
import type { TaskOptions } from "@svmface/kernel";
import {
  centreOf,
  isSparse,
  pace,
  readRow,
  toSparse,
  type Vectors,
  valuesOf,
} from "@svmface/kernel/internal";
import { roundUp } from "@svmface/simd";
import type { Fit } from "./fits.js";
import type { Formulation, Sample } from "./formulations.js";
import { DEFAULT_TOLERANCE, defaultIterations, type SolverSettings } from "./solve.js";
import { type Space, simd } from "./wasm.js";

/** Float64 values in an example's record: see assembly/linear.ts. */
const RECORD = 8;
const [TARGET, LOWER, UPPER, WEIGHT] = [1, 2, 3, 4];
/** From this share of filled cells up, SIMD on whole rows is faster than skipping the zeros. */
const DENSE_SHARE = 0.4;
const VALUES_PER_PAUSE = 2 ** 22;

/** Rows in SIMD memory. */
interface PlacedRows {
  readonly values: number;
  /** 0 if the rows are dense. */
  readonly columns: number;
  readonly starts: ArrayLike<number>;
  /** What was subtracted from each row, so that a large offset costs no digits. */
  readonly shift?: Float64Array;
}

function placeRows(space: Space, vectors: Vectors, width: number): PlacedRows {
  const [rows, columns] = vectors.shape;
  const stored = valuesOf(vectors);
  let filled = stored.length;
  if (!isSparse(vectors)) for (let k = 0; k < stored.length; k++) if (stored[k] === 0) filled--;
  if (filled < DENSE_SHARE * rows * columns) {
    const { starts, indices, values } = toSparse(vectors);
    const placed = {
      values: space.allocate(values.length * 8),
      columns: space.allocate(values.length * 4),
      starts,
    };
    space.view(Float64Array, placed.values, values.length).set(values);
    const offsets = space.view(Int32Array, placed.columns, values.length);
    for (let k = 0; k < offsets.length; k++) offsets[k] = indices[k] * 8;
    return placed;
  }
  const shift = centreOf(vectors);
  const address = space.zeros(rows * width * 8);
  const values = space.view(Float64Array, address, rows * width);
  const starts = new Int32Array(rows + 1);
  const row = new Float64Array(columns);
  for (let i = 0; i < rows; i++) {
    readRow(vectors, i, row);
    for (let j = 0; j < columns; j++) values[i * width + j] = row[j] - shift[j];
    starts[i + 1] = (i + 1) * width;
  }
  return { values: address, columns: 0, starts, shift };
}

function writeRecords(
  space: Space,
  { starts }: PlacedRows,
  { type, C }: Formulation,
  sample: Sample,
): number {
  const { examples, targets, importance, hint } = sample;
  const address = space.allocate(examples.length * RECORD * 8);
  const floats = space.view(Float64Array, address, examples.length * RECORD);
  const words = space.view(Int32Array, address, examples.length * RECORD * 2);
  for (let i = 0, at = 0; i < examples.length; i++, at += RECORD) {
    words[2 * at] = starts[examples[i]];
    words[2 * at + 1] = starts[examples[i] + 1] - starts[examples[i]];
    const lower = type === "c-svc" && targets[i] > 0 ? 0 : -C * importance[i];
    const upper = type === "c-svc" && targets[i] < 0 ? 0 : C * importance[i];
    floats[at + TARGET] = targets[i];
    floats[at + LOWER] = lower;
    floats[at + UPPER] = upper;
    floats[at + WEIGHT] = hint ? Math.min(Math.max(hint[i], lower), upper) : 0;
  }
  return address;
}

function readRecords(
  records: Float64Array,
  examples: Int32Array,
): Pick<Fit, "support" | "weights" | "bounded"> {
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

export type LinearSolver = (
  formulation: Formulation,
  sample: Sample,
  options: SolverSettings & TaskOptions,
) => Promise<Fit>;

/** Lays out the rows once, for any number of C-SVCs or ε-SVRs on samples of them. A step of theirs is one pass. */
export function createLinearSolver(vectors: Vectors): LinearSolver {
  const space = simd.instantiate();
  const { wasm } = space;
  const width = roundUp(vectors.shape[1], 4);
  const rows = placeRows(space, vectors, width);
  const visitsPerPause = Math.ceil(VALUES_PER_PAUSE / (8 + rows.starts[vectors.shape[0]] / vectors.shape[0]));

  return (formulation, sample, options) =>
    space.scopedAsync(async () => {
      const { length } = sample.examples;
      const {
        tolerance = DEFAULT_TOLERANCE,
        shrinking = true,
        maxIterations = defaultIterations(length),
      } = options;
      const limit = Math.min(maxIterations, 2 ** 31 - 1);
      const records = writeRecords(space, rows, formulation, sample);
      const [order, normal] = [space.allocate(length * 4), space.zeros(width * 8)];
      const epsilon = formulation.type === "c-svc" ? 0 : formulation.epsilon;
      wasm.beginLinear(rows.values, rows.columns, records, length, order, normal, width, epsilon, 0.1);

      let fraction = 0;
      for (let goal = 0.9 * tolerance; ; goal /= 2) {
        while (
          !wasm.descend(goal, shrinking, limit, visitsPerPause, 1.4, 0.1) &&
          wasm.linearPasses() < limit
        ) {
          fraction = Math.max(
            fraction,
            Math.min(1, Math.log(2 / wasm.linearGap()) / Math.log(2 / tolerance)) || 0,
          );
          await pace(options, "Solving", fraction);
        }
        wasm.settleLinear();
        await pace(options, "Solving", fraction);
        if (!(wasm.linearGap() > tolerance) || wasm.linearPasses() >= limit) break;
      }

      const sum = space.view(Float64Array, normal, width);
      const [gap, objective] = [wasm.linearGap(), wasm.linearObjective()];
      return {
        ...readRecords(space.view(Float64Array, records, length * RECORD), sample.examples),
        bias: wasm.linearBias() - (rows.shift?.reduce((total, value, j) => total + value * sum[j], 0) ?? 0),
        objective,
        iterations: wasm.linearPasses(),
        gap,
        converged: gap <= tolerance && Number.isFinite(objective),
      };
    });
}
