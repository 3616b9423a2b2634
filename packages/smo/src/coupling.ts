import type { SumOf } from "@svmface/kernel/internal";
import type { Layout } from "./machines.js";
import type { Sigmoid } from "./model.js";

/** No pair is ever certain, which keeps the coupling well posed. */
const LEAST = 1e-7;
/** The squared residual at which the probabilities are right to about six places. */
const SOLVED = 1e-20;

export const logistic = (x: number): number => 1 / (1 + Math.exp(-x));

const dot = (a: Float64Array, b: Float64Array) => a.reduce((sum, value, i) => sum + value * b[i], 0);

/**
 * The second method of Wu, Lin and Weng (2004): with r(a, b) the chance of a against b, minimise
 * pᵀQp = Σ (r(b, a) p[a] − r(a, b) p[b])² over Σ p = 1. The minimum solves Qp ∝ 1. Adding 1 to all of Q keeps that so,
 * and makes Q positive definite, so that conjugate gradients find it.
 */
function couplePairs(chances: Float64Array, p: Float64Array): void {
  const count = p.length;
  const product = new Float64Array(count);
  const direction = new Float64Array(count).fill(1);
  const residual = direction.slice();
  p.fill(0);
  for (let round = 0, error = count; round < 2 * count + 10 && error > SOLVED; round++) {
    product.fill(direction.reduce((sum, value) => sum + value));
    for (let earlier = 0, at = 0; earlier < count; earlier++) {
      for (let later = earlier + 1; later < count; later++) {
        const chance = chances[at++];
        const mismatch = (1 - chance) * direction[later] - chance * direction[earlier];
        product[later] += (1 - chance) * mismatch;
        product[earlier] -= chance * mismatch;
      }
    }
    const step = error / dot(direction, product);
    for (let i = 0; i < count; i++) {
      p[i] += step * direction[i];
      residual[i] -= step * product[i];
    }
    const before = error;
    error = dot(residual, residual);
    for (let i = 0; i < count; i++) direction[i] = residual[i] + (error / before) * direction[i];
  }
  for (let i = 0; i < count; i++) p[i] = Math.max(0, p[i]);
}

/** A function that writes the classes' probabilities to `p`, from a row's decision values. */
export function createCoupling(
  { againstAll }: Layout,
  sigmoids: readonly Sigmoid[],
): (sumOf: SumOf, p: Float64Array) => void {
  const chances = new Float64Array(sigmoids.length);
  return (sumOf, p) => {
    for (let i = 0; i < chances.length; i++) {
      const chance = logistic(sigmoids[i].slope * sumOf(i) + sigmoids[i].intercept);
      chances[i] = Math.min(Math.max(chance, LEAST), 1 - LEAST);
    }
    if (p.length === 2) p.set([1 - chances[0], chances[0]]);
    else if (againstAll) p.set(chances);
    else couplePairs(chances, p);
    const total = p.reduce((sum, value) => sum + value);
    for (let i = 0; i < p.length; i++) p[i] /= total;
  };
}
