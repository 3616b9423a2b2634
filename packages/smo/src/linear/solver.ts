// Under the linear kernel, a C-SVC and an ε-SVR are this problem, in one signed weight w for each row x:
//
//   minimise ½ ‖Σ w x‖² − targetsᵀw + ε Σ |w|   subject to   lower ≤ w ≤ upper   and   Σ w = 0.
//
// The sum's constraint is what leaves the bias unregularised. With the vector Σ w x kept up to date, no kernel value is
// needed, and a pass over the rows costs only their filled cells.
//
// Rows that hardly overlap, such as texts, are solved fastest by moving one weight at a time (Hsieh et al., 2008), with
// a penalty on Σ w and a bias that follows it. On other rows that takes thousands of passes, and on unscaled ones
// millions. Newton's method solves those, and whatever else the descent has left: see newton.ts.
import type { TaskOptions } from "@svmface/kernel";
import { pace, type Vectors } from "@svmface/kernel/internal";
import { roundUp } from "@svmface/simd";
import type { Fit } from "../fits.js";
import type { Formulation, Sample } from "../formulations.js";
import { DEFAULT_TOLERANCE, type SolverSettings } from "../solve.js";
import { simd } from "../wasm.js";
import { placeRows, readWeights, writeExamples } from "./examples.js";
import { createNewton } from "./newton.js";

/** Below this share of filled cells, rows hardly overlap. */
const SCATTERED = 1 / 32;
/** The descent gets the work of so many passes over all rows. A pass over a few of them counts as at least this share. */
const MAX_PASSES = 200;
const LEAST_PASS = 0.01;
/** Newton's method takes about five rounds of ten steps. Far more means that rounding errors are in its way. */
const MAX_ROUNDS = 50;
const MAX_STEPS_PER_ROUND = 200;
/** Each round lets the weights move so many times more freely than the one before, up to a limit. */
const LOOSENING = 3;
const MAX_LOOSENING = 1e6;
/** Σ w is 0 only to this share of a bound. Summed from rows far from the origin, Σ w x magnifies that by their squared offset. */
const SUM_ROUNDING = 1e-9;

export type LinearSolver = (
  formulation: Formulation,
  sample: Sample,
  options: SolverSettings & TaskOptions,
) => Promise<Fit>;

/** The least and the largest bound of a weight, and the size of a gradient at the start. */
function scalesOf({ C }: Formulation, { targets, importance }: Sample) {
  let [least, most, low, high] = [Infinity, 0, Infinity, -Infinity];
  for (let i = 0; i < targets.length; i++) {
    least = Math.min(least, importance[i]);
    most = Math.max(most, importance[i]);
    low = Math.min(low, targets[i]);
    high = Math.max(high, targets[i]);
  }
  return { least: C * least, most: C * most, spread: (high - low) / 2 || 1 };
}

/** Lays out the rows once, for any number of C-SVCs or ε-SVRs on samples of them. */
export function createLinearSolver(vectors: Vectors): LinearSolver {
  const space = simd.instantiate();
  const { wasm } = space;
  const width = vectors.shape[1];
  const rows = placeRows(space, vectors);
  const offset = rows.shift?.reduce((total, value) => total + value * value, 0) ?? 0;

  async function solve(
    formulation: Formulation,
    sample: Sample,
    options: SolverSettings & TaskOptions,
  ): Promise<Fit> {
    const { tolerance = DEFAULT_TOLERANCE, shrinking = true, maxIterations = Infinity } = options;
    const { length } = sample.examples;
    const { least, most, spread } = scalesOf(formulation, sample);
    const examples = writeExamples(space, rows, formulation, sample);
    const [lists, normal] = [space.allocate(length * 8), space.zeros(roundUp(width + 1, 4) * 8)];
    const epsilon = formulation.type === "c-svc" ? 0 : formulation.epsilon;
    wasm.beginLinear(
      rows.values,
      rows.columns,
      examples,
      length,
      lists,
      normal,
      normal + width * 8,
      rows.constant,
      epsilon,
    );
    const newton = createNewton(space, normal, width);
    const sum = space.view(Float64Array, normal, width + 1);
    let iterations = 0;

    /** Whether the weights are optimal once their sum is exactly 0. Leaves the survey of them. */
    function settle(): boolean {
      wasm.sumRows();
      wasm.survey(normal);
      if (!(wasm.surveyedGap() <= tolerance && Math.abs(sum[width]) <= least * rows.constant)) return false;
      wasm.balance();
      wasm.survey(normal);
      return wasm.surveyedGap() <= tolerance;
    }

    async function descend(): Promise<boolean> {
      wasm.beginDescent();
      for (let goal = tolerance, work = 0; work < MAX_PASSES && iterations < maxIterations; ) {
        await pace(options, "Solving", work / MAX_PASSES / 2);
        work += Math.max(wasm.activeCount() / length, LEAST_PASS);
        iterations++;
        if (!wasm.descend(goal, shrinking)) continue;
        if (settle()) return true;
        goal /= 2;
      }
      return false;
    }

    /** Resolves to the vector of the decision function, if it has converged. */
    async function iterate(): Promise<Float64Array | undefined> {
      if (iterations > 0 || sample.hint) {
        if (settle()) return sum;
        newton.startFrom(wasm.surveyedLevel() / rows.constant + sum[width]);
      }
      for (let round = 0, misses = 0; round < MAX_ROUNDS && iterations < maxIterations; round++) {
        wasm.survey(newton.u.byteOffset);
        if (round > 0 && wasm.surveyedGap() <= tolerance) {
          // Half of this error is what the primal objective can be above the dual one, beyond the gap's share.
          const certain = newton.error() <= 1e-7 * Math.abs(wasm.surveyedObjective());
          if (settle()) return sum;
          wasm.survey(newton.u.byteOffset);
          // Where columns are huge, rounding keeps the weights from adding up to the vector that Newton's method has found.
          if (certain && ++misses > 2 && wasm.surveyedGap() <= tolerance) return newton.u;
        }
        const sigma = (most / spread / 2) * Math.min(LOOSENING ** (round - misses), MAX_LOOSENING);
        const limit = Math.min(maxIterations, iterations + MAX_STEPS_PER_ROUND);
        const margin = shrinking && round > 0 ? wasm.surveyedSlope() / 2 : Infinity;
        for (const stepping of newton.round(sigma, margin, 1e-3 ** misses)) {
          if (iterations === limit && stepping) break;
          if (stepping) iterations++;
          await pace(options, "Solving", 1 - 0.5 * 0.7 ** round);
        }
      }
      return undefined;
    }

    const descends = rows.density < SCATTERED || width > length;
    const solution = descends && (await descend()) ? sum : await iterate();
    const vector = solution ?? newton.u;
    if (solution === newton.u) wasm.balance();
    if (!solution) wasm.survey(vector.byteOffset);
    const objective = wasm.surveyedObjective();
    const shifted = rows.shift?.reduce((total, value, j) => total + value * vector[j], 0) ?? 0;
    return {
      ...readWeights(space, examples, sample.examples),
      ...((vector !== sum || SUM_ROUNDING * most * offset > tolerance) && { normal: vector.slice(0, width) }),
      bias: wasm.surveyedLevel() + vector[width] * rows.constant - shifted,
      objective,
      iterations,
      gap: wasm.surveyedGap(),
      converged: solution !== undefined && Number.isFinite(objective),
    };
  }

  return (formulation, sample, options) => space.scopedAsync(() => solve(formulation, sample, options));
}
