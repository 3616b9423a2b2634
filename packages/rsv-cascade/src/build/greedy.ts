// Burges's phase 1: each new vector z maximises |r(z)|, where r is the SVM less its approximation so far.
import type { TaskOptions } from "@svmface/kernel";
import { pace } from "@svmface/kernel/internal";
import { addScaled, dot, leastBy } from "./algebra.js";
import { type Basis, capturedBy, extend } from "./basis.js";
import { type Field, LANES, type Point } from "./field.js";
import type { Goal, Target } from "./target.js";

type Search = Goal & Pick<Target, "points" | "random">;

const ITERATIONS = 24;

/**
 * The fixed-point iteration of Definition 4.4, z ← z + pull / value, from several starts at once. With weights of both
 * signs it can diverge, so a step is damped, is at most one kernel width long, and is kept only if it gains.
 */
function climb(svm: Field, approximation: Field, starts: readonly Point[]) {
  const read = (points: readonly Point[]) => {
    const explained = approximation(points);
    return svm(points).map(({ value, pull }, i) => ({
      point: points[i],
      projection: value,
      value: value - explained[i].value,
      pull: addScaled(pull, -1, explained[i].pull),
    }));
  };
  const best = read(starts);
  const damping = starts.map(() => 1);
  for (let iteration = 0; iteration < ITERATIONS; iteration++) {
    const moved = best.map(({ point, value, pull }, i) => {
      const divisor = Math.max(Math.abs(value), Math.sqrt(dot(pull, pull)), 1e-30);
      return addScaled(point.slice(), (damping[i] * Math.sign(value)) / divisor, pull);
    });
    read(moved).forEach((trial, i) => {
      const gains = Math.abs(trial.value) > Math.abs(best[i].value);
      if (gains) best[i] = trial;
      damping[i] = gains ? Math.min(1, damping[i] * 1.5) : damping[i] / 3;
    });
  }
  return best;
}

/** The basis and one more vector: the best that the iteration reaches from a few random support vectors. */
export function addVector(target: Search, basis: Basis): Basis {
  const { points, random, field } = target;
  const starts = Array.from({ length: LANES }, () => points[random.below(points.length)]);
  const candidates = target.withField(basis, (approximation) => climb(field, approximation, starts));
  return leastBy(
    candidates.map((candidate) => extend(basis, [candidate])),
    (grown) => -capturedBy(grown.slice(-1)),
  );
}

/** Adds vectors, one at a time, until there are `size`. */
export async function grow(target: Search, start: Basis, size: number, task: TaskOptions): Promise<Basis> {
  let basis = start;
  while (basis.length < size) {
    await pace(task, "adding reduced vectors", basis.length / size);
    basis = addVector(target, basis);
  }
  return basis;
}
