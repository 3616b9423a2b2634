// Every formulation is this problem, in signed weights w with one example each:
//
//   minimise ½ wᵀKw − targetsᵀw   subject to   lower ≤ w ≤ upper,   and each group of weights keeps its sum.
//
// With gradients g = targets − Kw, it is solved when in each group no weight that may rise has a higher gradient than
// one that may fall. The largest such difference is the gap. Each step moves weight between two variables, chosen
// with second-order information (Fan, Chen and Lin, 2005).
import { type Gram, pace, type TaskOptions } from "@svmface/kernel";
import { KernelRows } from "./rows.js";
import { joinPadded, Subproblem } from "./subproblem.js";
import { type Space, simd } from "./wasm.js";

export interface Problem {
  readonly examples: Int32Array;
  readonly targets: Float64Array;
  readonly lower: Float64Array;
  readonly upper: Float64Array;
  /** Where to start: within the bounds, and with the sums that are to be kept. */
  readonly weights: Float64Array;
  readonly groups: readonly (readonly number[])[];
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
  readonly report: Report;
}

/** The memory that the solves of one training share, one after the other. */
export interface Bench {
  readonly gram: Gram;
  readonly space: Space;
}

export const createBench = (gram: Gram): Bench => ({ gram, space: simd.instantiate() });

export const DEFAULT_TOLERANCE = 1e-3;
const STEPS_PER_ROUND = 1000;
/** Setting variables aside pays once no more than this share remains. */
const SHRINK_TO = 0.6;

const gapOf = (problem: Subproblem) =>
  Math.max(0, ...problem.extremes().map(({ highest, lowest }) => highest - lowest));

/** Splits off the variables that sit at a bound and that no partner could now pull from it. */
function splitSettled(problem: Subproblem): { active: number[][]; settled: number[] } {
  const { weights, lower, upper, gradients, groups } = problem;
  const settled: number[] = [];
  const active = problem.extremes().map(({ highest, lowest }, g) => {
    const list: number[] = [];
    for (let i = groups[g].start; i < groups[g].end; i++) {
      const mayRise = weights[i] < upper[i] && gradients[i] >= lowest;
      const mayFall = weights[i] > lower[i] && gradients[i] <= highest;
      (mayRise || mayFall ? list : settled).push(i);
    }
    return list;
  });
  return { active, settled };
}

function levelsOf(problem: Subproblem): number[] {
  const { weights, lower, upper, gradients, groups } = problem;
  return problem.extremes().map(({ highest, lowest }, g) => {
    let sum = 0;
    let count = 0;
    for (let i = groups[g].start; i < groups[g].end; i++) {
      if (weights[i] === lower[i] || weights[i] === upper[i]) continue;
      sum += gradients[i];
      count++;
    }
    if (count > 0) return sum / count;
    const ends = [highest, lowest].filter(Number.isFinite);
    return ends.reduce((mean, end) => mean + end / ends.length, 0);
  });
}

/** The net change of each example's weight, where there is one. */
function changesOf(examples: Int32Array, change: (variable: number) => number): Map<number, number> {
  const changes = new Map<number, number>();
  examples.forEach((example, i) => {
    const amount = change(i);
    if (amount !== 0) changes.set(example, amount + (changes.get(example) ?? 0));
  });
  return changes;
}

/** Solves the problem to the tolerance, or reports that it could not. */
export async function solve(
  { gram, space }: Bench,
  problem: Problem,
  options: SolverSettings & TaskOptions,
): Promise<Optimum> {
  const { tolerance = DEFAULT_TOLERANCE, cacheSize = 512, shrinking = true } = options;
  const { maxIterations = Math.max(1e7, 100 * problem.examples.length) } = options;
  let iterations = 0;
  let firstGap = 0;
  let fraction = 0;
  const pause = () => pace(options, "Solving", fraction);

  async function scoped<Result>(work: () => Promise<Result>): Promise<Result> {
    const top = space.top;
    const result = await gram.scoped(work);
    space.top = top;
    return result;
  }

  async function optimise(current: Subproblem, rows: KernelRows, goal: number): Promise<void> {
    const { length } = current.examples;
    for (let gap = gapOf(current); gap > goal && iterations < maxIterations; gap = gapOf(current)) {
      firstGap = Math.max(firstGap, gap);
      fraction = Math.max(fraction, Math.log(firstGap / gap) / Math.log(firstGap / tolerance));
      const limit = Math.min(length, STEPS_PER_ROUND, maxIterations - iterations);
      const steps = await current.step(rows, limit, goal, pause);
      iterations += steps;
      if (steps === 0) return;
      if (!shrinking || steps < limit) continue;
      const { active, settled } = splitSettled(current);
      if (length - settled.length <= SHRINK_TO * length && length > 64)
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
    const changes = await scoped(async () => {
      const part = new Subproblem(space, gram.diagonal, current, active);
      await optimise(part, rows.part(joinPadded(active)), goal);
      const { sources, weights, gradients } = part;
      const changes = changesOf(part.examples, (i) =>
        sources[i] < 0 ? 0 : weights[i] - current.weights[sources[i]],
      );
      const target = current.gradients;
      sources.forEach((source, i) => {
        if (source < 0) return;
        current.weights[source] = weights[i];
        target[source] = gradients[i];
      });
      return changes;
    });
    const sums = await scoped(() =>
      rows.part(joinPadded([settled])).sum([...changes.keys()], [...changes.values()], pause),
    );
    const { gradients } = current;
    settled.forEach((variable, i) => {
      gradients[variable] -= sums[i];
    });
  }

  return scoped(async () => {
    await pause();
    const whole = new Subproblem(
      space,
      gram.diagonal,
      { ...problem, gradients: problem.targets },
      problem.groups,
    );
    const rows = new KernelRows(space, gram, whole.examples, cacheSize * 2 ** 20);
    const start = changesOf(whole.examples, (i) => whole.weights[i]);
    const sums = await rows.sum([...start.keys()], [...start.values()], pause);
    whole.gradients.set(whole.gradients.map((target, i) => target - sums[i]));
    await optimise(whole, rows, tolerance);

    const { gradients } = whole;
    const weights = new Float64Array(problem.examples.length);
    let objective = 0;
    whole.sources.forEach((source, i) => {
      if (source < 0) return;
      weights[source] = whole.weights[i];
      objective -= (weights[source] * (problem.targets[source] + gradients[i])) / 2;
    });
    const gap = gapOf(whole);
    const converged = gap <= tolerance && Number.isFinite(objective);
    return { weights, levels: levelsOf(whole), report: { objective, iterations, gap, converged } };
  });
}
