// Every formulation is this problem, in signed weights w with one example each:
//
//   minimise ½ wᵀKw − targetsᵀw   subject to   lower ≤ w ≤ upper,   and each group of weights keeps its sum.
//
// With gradients g = targets − Kw, it is solved when in each group no weight that may rise has a higher gradient than
// one that may fall. The largest such difference is the gap. Each step moves weight between two variables, chosen
// with second-order information (Fan, Chen and Lin, 2005). Where steps are slow, a leap moves many at once.
import type { TaskOptions } from "@svmface/kernel";
import { pace } from "@svmface/kernel/internal";
import { combine, pick } from "./arrays.js";
import type { KernelRows, Terms } from "./rows.js";
import { Subproblem } from "./subproblem.js";
import type { Variables } from "./variables.js";

export interface Problem {
  readonly examples: Int32Array;
  readonly targets: Float64Array;
  readonly lower: Float64Array;
  readonly upper: Float64Array;
  /** Where to start: within the bounds, and with the sums that are to be kept. */
  readonly weights: Float64Array;
  readonly groups: readonly ArrayLike<number>[];
  /** Kw at the start, if it is known. */
  readonly sums?: Float64Array;
}

/** How the solver works, whatever the formulation. */
export interface SolverSettings {
  /** Stop when the KKT gap is at most this. Default 0.001. */
  readonly tolerance?: number;
  /** The most memory for cached kernel rows, in MiB, up to 1024. Default 512. */
  readonly cacheSize?: number;
  /** Whether to set aside the variables that have settled. Default true. */
  readonly shrinking?: boolean;
  /** Stop after so many steps. Default 10⁷, or 100 for each variable if that is more. */
  readonly maxIterations?: number;
}

export interface OwnSettings extends SolverSettings {
  /** Makes no leaps. */
  readonly stepsOnly?: boolean;
}

/** How a run of the solver ended. */
export interface Report {
  /** The dual objective, as LIBSVM prints it. */
  readonly objective: number;
  readonly iterations: number;
  /** The largest violation of the KKT conditions. */
  readonly gap: number;
  /** Whether the gap came within the tolerance. */
  readonly converged: boolean;
}

export interface Optimum {
  readonly weights: Float64Array;
  /** For each group, the gradient of the weights that lie between their bounds. */
  readonly levels: number[];
  /** Kw. */
  readonly sums: Float64Array;
  readonly report: Report;
}

export const DEFAULT_TOLERANCE = 1e-3;
const STEPS_PER_ROUND = 1000;
/** Setting variables aside pays once no more than this share remains. */
const SHRINK_TO = 0.6;
const SMALLEST_TO_SHRINK = 64;

export const SOLVER_SETTINGS = ["tolerance", "cacheSize", "shrinking", "maxIterations"] as const;

/** Just the settings, which unlike other options can be sent to a worker. */
export const settingsOf = ({
  tolerance,
  cacheSize,
  shrinking,
  maxIterations,
}: SolverSettings): SolverSettings => ({
  tolerance,
  cacheSize,
  shrinking,
  maxIterations,
});

/** The net change of each example's weight, where there is one. */
function changesOf(
  pool: KernelRows,
  examples: Int32Array,
  after: Float64Array,
  before?: Float64Array,
): Terms {
  const changes = new Float64Array(pool.gram.diagonal.length);
  const changed: number[] = [];
  for (let i = 0; i < examples.length; i++) {
    const change = before ? after[i] - before[i] : after[i];
    if (change === 0) continue;
    if (changes[examples[i]] === 0) changed.push(examples[i]);
    changes[examples[i]] += change;
  }
  return { examples: new Int32Array(changed), weights: pick(changes, changed) };
}

function objectiveOf(
  targets: Float64Array,
  { weights, gradients }: Pick<Variables, "weights" | "gradients">,
): number {
  let objective = 0;
  for (let i = 0; i < weights.length; i++) objective -= (weights[i] * (targets[i] + gradients[i])) / 2;
  return objective;
}

/** The most steps that the solver takes unless told otherwise. */
export const defaultIterations = (variables: number): number => Math.max(1e7, 100 * variables);

/** Solves the problem to the tolerance, or reports that it could not. `pool` must cover the problem's examples. */
export async function solve(
  pool: KernelRows,
  problem: Problem,
  options: OwnSettings & TaskOptions,
): Promise<Optimum> {
  const { tolerance = DEFAULT_TOLERANCE, shrinking = true } = options;
  const { maxIterations = defaultIterations(problem.examples.length) } = options;
  let iterations = 0;
  let visitsSinceLeap = 0;
  let firstGap = 0;
  let fraction = 0;
  const pause = () => pace(options, "Solving", fraction);

  async function optimise(current: Subproblem, rows: KernelRows, goal: number): Promise<void> {
    const { length } = current;
    for (let gap = current.gap(); gap > goal && iterations < maxIterations; gap = current.gap()) {
      firstGap = Math.max(firstGap, gap);
      fraction = Math.max(fraction, Math.log(firstGap / gap) / Math.log(firstGap / tolerance));
      const limit = Math.min(length, STEPS_PER_ROUND, maxIterations - iterations);
      const steps = await current.step(rows, limit, goal, pause);
      iterations += steps;
      if (steps === 0) return;
      visitsSinceLeap += steps * length;
      if (steps < limit) continue;
      if (!options.stepsOnly && current.leap(rows, visitsSinceLeap)) visitsSinceLeap = 0;
      if (!shrinking || length <= SMALLEST_TO_SHRINK) continue;
      const { active, settled } = current.splitSettled();
      if (settled.length < length && length - settled.length <= SHRINK_TO * length)
        await optimisePart(current, rows, active, settled, goal);
    }
  }

  /** Solves for the active variables alone, then brings the gradients of the settled ones up to date. */
  async function optimisePart(
    current: Subproblem,
    rows: KernelRows,
    active: number[][],
    settled: number[],
    goal: number,
  ): Promise<void> {
    const before = current.weights.slice();
    await pool.scoped(async () => {
      const part = new Subproblem(pool, current, active);
      await optimise(part, rows.against(part.examples.slice()), goal);
      part.copyTo(current);
    });
    const changes = changesOf(pool, current.examples, current.weights, before);
    const sums = await rows.sum(changes, pick(current.examples, settled), pause);
    const { gradients } = current;
    for (let i = 0; i < settled.length; i++) gradients[settled[i]] -= sums[i];
  }

  await pause();
  const { examples, targets, weights } = problem;
  const sums = problem.sums ?? (await pool.sum(changesOf(pool, examples, weights), examples, pause));
  const variables = {
    ...problem,
    weights: weights.slice(),
    gradients: combine(targets, -1, sums),
  };
  return pool.scoped(async () => {
    const whole = new Subproblem(pool, variables, problem.groups);
    await optimise(whole, pool.against(whole.examples.slice()), tolerance);
    whole.copyTo(variables);
    const objective = objectiveOf(targets, variables);
    const gap = whole.gap();
    const converged = gap <= tolerance && Number.isFinite(objective);
    return {
      weights: variables.weights,
      sums: combine(targets, -1, variables.gradients),
      levels: whole.levels(),
      report: { objective, iterations, gap, converged },
    };
  });
}
