// Burges's phase 2: vectors move together to minimise ‖w − Σ βφ(z)‖². The weights β are solved exactly at every step, so
// the gradient for zⱼ is −2 βⱼ ∇r(zⱼ), where r is the SVM less its approximation.
import type { TaskOptions } from "@svmface/kernel";
import { pace } from "@svmface/kernel/internal";
import { addScaled, dot } from "./algebra.js";
import { type Basis, capturedBy, extend, weightsOf } from "./basis.js";
import type { Point } from "./field.js";
import { descend } from "./minimise.js";
import { type Goal, pointsOf } from "./target.js";

/** The squared distance from the SVM, up to a constant, of `fixed` followed by `points`; and its gradient for each point. */
export function assess(target: Goal, fixed: Basis, points: readonly Point[]) {
  const readings = target.field(points);
  const basis = extend(
    fixed,
    points.map((point, i) => ({ point, projection: readings[i].value })),
  );
  const weights = weightsOf(basis).subarray(fixed.length);
  const explained = target.withField(basis, (field) => field(points));
  const gradients = readings.map(({ pull }, i) =>
    addScaled(new Float64Array(pull.length), -4 * weights[i], addScaled(pull, -1, explained[i].pull)),
  );
  return { basis, value: -capturedBy(basis.slice(fixed.length)), gradients };
}

/**
 * Moves the points so as to lower the value that `assessAt` gives. Resolves to its last result, if any step gained.
 * @param weights The size of each point's weight.
 */
export async function moveTogether<Result extends { value: number; gradients: Float64Array[] }>(
  starts: readonly Point[],
  weights: Float64Array,
  assessAt: (points: Point[]) => Result,
  iterations: number,
  task: TaskOptions,
): Promise<Result | undefined> {
  const dimension = starts[0].length;
  const slice = (all: Float64Array, i: number) => all.subarray(i * dimension, (i + 1) * dimension);
  // The curvature for a vector is about 4β², so each moves in a unit of its own. The floor restrains the lightest.
  const floor = Math.sqrt(dot(weights, weights) / weights.length) / 4 || 1;
  const units = weights.map((weight) => 1 / (2 * Math.hypot(weight, floor)));

  function evaluate(moves: Float64Array) {
    const result = assessAt(starts.map((start, i) => addScaled(start.slice(), units[i], slice(moves, i))));
    const gradient = new Float64Array(moves.length);
    for (const [i, slope] of result.gradients.entries()) addScaled(slice(gradient, i), units[i], slope);
    return { ...result, gradient };
  }

  let best: Result | undefined;
  const descent = descend(evaluate, starts.length * dimension);
  for (let iteration = 0; iteration < iterations; iteration++) {
    await pace(task, "optimising reduced vectors", iteration / iterations);
    const step = descent.next();
    if (step.done) break;
    best = step.value;
  }
  return best;
}

/** The basis with its members from index `from` on optimised together. It is never further from the SVM than before. */
export async function optimise(
  target: Goal,
  basis: Basis,
  from: number,
  iterations: number,
  task: TaskOptions,
): Promise<Basis> {
  const fixed = basis.slice(0, from);
  const [starts, weights] = [pointsOf(basis.slice(from)), weightsOf(basis).subarray(from)];
  const best = await moveTogether(
    starts,
    weights,
    (points) => assess(target, fixed, points),
    iterations,
    task,
  );
  return best?.basis ?? basis;
}
