// The proximal point method (Rockafellar, 1976). Each round solves the problem with ‖w − anchor‖² / 2σ added, where the
// anchor is the last round's solution. Given a decision function u·x, whose last entry is the bias, the best weights
// are then simply anchor + σ · gradient, cut off at their bounds. What is left is to find the u at which Σ w x equals u,
// apart from its last entry, Σ w, which must be 0. That is the minimum of a convex, piecewise quadratic function, with
// the Hessian I + σ Σ x xᵀ over the rows whose weights are free. Newton's method finds it in a few steps, however the
// columns are scaled, and conjugate gradients find each step without forming that matrix.
import { roundUp } from "@svmface/simd";
import type { Space } from "../wasm.js";

/** The share of the residual that conjugate gradients may leave, and of the slope that a line search may. */
const CONJUGATE_SLACK = 0.2;
const LINE_SLACK = 0.1;
const MAX_LINE_STEPS = 60;
const MAX_CONJUGATE_STEPS = 500;
/** The bias is not regularised. This much curvature, times σ, keeps its step finite where no weight is free. */
const BIAS_CURVATURE = 1e-6;

function dot(a: Float64Array, b: Float64Array, length = a.length): number {
  let sum = 0;
  for (let j = 0; j < length; j++) sum += a[j] * b[j];
  return sum;
}

/** On unscaled rows the best step may be many orders of magnitude from 1. */
const between = (low: number, high: number) =>
  high === Infinity ? 16 * low : low === 0 ? high / 16 : Math.sqrt(low * high);

export interface Newton {
  /** A view of u, which starts at 0. */
  readonly u: Float64Array;
  /** The squared distance of Σ w x from what it should be. */
  error(): number;
  /** Starts from the weights' own decision function, with this last entry. */
  startFrom(bias: number): void;
  /** Makes one round from the gradients under u, and yields between its passes over the rows: true before each step. A `slack` under 1 makes it more exact. */
  round(sigma: number, margin: number, slack: number): Generator<boolean>;
}

/** @param normal The address of Σ w x, which has `width` entries before the bias's. */
export function createNewton(space: Space, normal: number, width: number): Newton {
  const { wasm } = space;
  const addresses = Array.from({ length: 6 }, () => space.zeros(roundUp(width + 1, 4) * 8));
  const [sum, u, residual, diagonal, direction, search, product] = [normal, ...addresses].map((address) =>
    space.view(Float64Array, address, width + 1),
  );

  function error(): number {
    for (let j = 0; j <= width; j++) residual[j] = sum[j] - (j < width ? u[j] : 0);
    return dot(residual, residual);
  }

  /** Solves Hessian · direction = residual, roughly, and uses up the residual. */
  function* findDirection(sigma: number): Generator<boolean> {
    let size = 0;
    for (let j = 0; j <= width; j++) {
      diagonal[j] = 1 / (diagonal[j] + (j < width ? 1 : sigma * BIAS_CURVATURE));
      search[j] = residual[j] * diagonal[j];
      size += residual[j] * search[j];
    }
    direction.fill(0);
    const enough = CONJUGATE_SLACK ** 2 * size;
    for (let steps = 0; steps < MAX_CONJUGATE_STEPS && size > enough; steps++) {
      product.set(search);
      product[width] *= sigma * BIAS_CURVATURE;
      wasm.addCurvature(product.byteOffset, search.byteOffset);
      const [length, before] = [size / dot(search, product), size];
      size = 0;
      for (let j = 0; j <= width; j++) {
        direction[j] += length * search[j];
        residual[j] -= length * product[j];
        size += residual[j] * residual[j] * diagonal[j];
      }
      for (let j = 0; j <= width; j++) search[j] = residual[j] * diagonal[j] + (size / before) * search[j];
      if (steps % 16 === 15) yield false;
    }
  }

  /** The step along the direction at which the slope is about 0, by Newton's method within a bracket. */
  function searchLine(): number {
    wasm.setDirection(direction.byteOffset);
    const first = dot(u, direction, width) - dot(sum, direction);
    const curvature = dot(direction, direction, width);
    let [step, low, high] = [1, 0, Infinity];
    for (let tries = 0; tries < MAX_LINE_STEPS; tries++) {
      const slope = first + step * curvature - wasm.changeAlong(step);
      if (Math.abs(slope) <= -LINE_SLACK * first) return step;
      if (slope < 0) low = step;
      else high = step;
      step -= slope / (curvature + wasm.curvatureAlong());
      if (!(step > low && step < high)) step = between(low, high);
    }
    return low;
  }

  return {
    u,
    error,
    startFrom(bias) {
      u.set(sum);
      u[width] = bias;
    },
    *round(sigma, margin, slack) {
      wasm.beginRound(sigma, margin);
      for (let step = 0, first = true; first || step > 0; first = false) {
        diagonal.fill(0);
        const moved = wasm.takeStep(step, diagonal.byteOffset);
        // A round need be exact only in proportion to how far it moves the weights.
        const remaining = error();
        if (!first && remaining <= (slack * moved) / sigma + 1e-31 * dot(u, u)) return;
        yield true;
        yield* findDirection(sigma);
        step = searchLine();
        for (let j = 0; j <= width; j++) u[j] += step * direction[j];
      }
    },
  };
}
