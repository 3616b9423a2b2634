import type { Sides, Sigmoid } from "./model.js";

/** No pair is ever certain, which keeps the coupling well posed. */
const LEAST = 1e-7;

export const logistic = (x: number): number => 1 / (1 + Math.exp(-x));

function normalise(values: Float64Array): void {
  const total = values.reduce((sum, value) => sum + value, 0);
  for (let i = 0; i < values.length; i++) values[i] /= total;
}

/**
 * Writes the classes' probabilities, from each machine's decision value. Pairs are coupled by the second method of Wu, Lin
 * and Weng (2004): with r(a, b) the chance of a against b, minimise pᵀQp = Σ (r(b, a) p[a] − r(a, b) p[b])² over Σ p = 1.
 */
export function couple(
  machines: readonly Sides[],
  sigmoids: readonly Sigmoid[],
  decisions: Float64Array,
  p: Float64Array,
): void {
  const chances = decisions.map((value, i) =>
    Math.min(Math.max(logistic(sigmoids[i].slope * value + sigmoids[i].intercept), LEAST), 1 - LEAST),
  );
  if (machines.length === 1) p.set([1 - chances[0], chances[0]]);
  else if (machines[0].negative < 0) p.set(chances);
  else minimise(machines, chances, p);
  normalise(p);
}

function minimise(machines: readonly Sides[], chances: Float64Array, p: Float64Array): void {
  const count = p.length;
  const Q = new Float64Array(count * count);
  machines.forEach(({ positive, negative }, i) => {
    Q[positive * count + positive] += (1 - chances[i]) ** 2;
    Q[negative * count + negative] += chances[i] ** 2;
    Q[positive * count + negative] = Q[negative * count + positive] = -chances[i] * (1 - chances[i]);
  });
  // The minimum solves Qp ∝ 1. Adding 1 to all of Q keeps that so, and makes Q positive definite: Gauss and Jordan need no pivots.
  for (let i = 0; i < Q.length; i++) Q[i] += 1;
  p.fill(1);
  for (let pivot = 0; pivot < count; pivot++) {
    for (let row = 0; row < count; row++) {
      if (row === pivot) continue;
      const factor = Q[row * count + pivot] / Q[pivot * count + pivot];
      for (let j = pivot; j < count; j++) Q[row * count + j] -= factor * Q[pivot * count + j];
      p[row] -= factor * p[pivot];
    }
  }
  for (let i = 0; i < count; i++) p[i] = Math.max(0, p[i] / Q[i * count + i]);
}
