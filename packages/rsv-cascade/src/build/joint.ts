// Burges's phase 2: vectors move together to minimise ‖w − Σ βφ(z)‖². The weights β are solved exactly at every step, so
// the gradient for zⱼ is −2 βⱼ ∇r(zⱼ), where r is the SVM less its approximation.
import type { TaskOptions } from "@svmface/kernel";
import { pace } from "@svmface/kernel/internal";
import { addScaled } from "./algebra.js";
import { type Basis, capturedBy, extend, weightsOf } from "./basis.js";
import type { Point } from "./field.js";
import { descend } from "./minimise.js";
import { pointsOf, type Target } from "./target.js";

/** The squared distance from the SVM, up to a constant, of `fixed` followed by `points`; and its gradient for each point. */
export function assess(target: Target, fixed: Basis, points: readonly Point[]) {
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

/** The basis with its members from index `from` on optimised together. It is never further from the SVM than before. */
export async function optimise(
  target: Target,
  basis: Basis,
  from: number,
  iterations: number,
  task: TaskOptions,
): Promise<Basis> {
  const fixed = basis.slice(0, from);
  const starts = pointsOf(basis.slice(from));
  const dimension = starts[0].length;
  const slice = (all: Float64Array, i: number) => all.subarray(i * dimension, (i + 1) * dimension);
  // The curvature for a vector is about 4β², so each moves in a unit of its own. The floor restrains the lightest.
  const weights = weightsOf(basis).subarray(from);
  const floor = Math.hypot(...weights) / Math.sqrt(weights.length) / 4 || 1;
  const units = weights.map((weight) => 1 / (2 * Math.hypot(weight, floor)));

  function evaluate(moves: Float64Array) {
    const points = starts.map((start, i) => addScaled(start.slice(), units[i], slice(moves, i)));
    const { gradients, ...result } = assess(target, fixed, points);
    const gradient = new Float64Array(moves.length);
    for (const [i, slope] of gradients.entries()) addScaled(slice(gradient, i), units[i], slope);
    return { ...result, gradient };
  }

  let best = basis;
  const descent = descend(evaluate, starts.length * dimension);
  for (let iteration = 0; iteration < iterations; iteration++) {
    await pace(task, "optimising reduced vectors", iteration / iterations);
    const step = descent.next();
    if (step.done) break;
    best = step.value.basis;
  }
  return best;
}
