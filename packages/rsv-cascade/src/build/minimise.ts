import { addScaled, dot } from "./algebra.js";

export interface Evaluation {
  readonly value: number;
  readonly gradient: Float64Array;
}

interface Curvature {
  readonly step: Float64Array;
  readonly change: Float64Array;
  readonly product: number;
}

const HISTORY = 8;
const BACKTRACKS = 6;

/** The gradient times the inverse Hessian that the history implies, by the two-loop recursion. */
function newtonStep(gradient: Float64Array, history: readonly Curvature[]): Float64Array {
  const partial = gradient.slice();
  const shares = history.map(({ step, change, product }) => {
    const share = dot(step, partial) / product;
    addScaled(partial, -share, change);
    return share;
  });
  const scale = history.length > 0 ? history[0].product / dot(history[0].change, history[0].change) : 1;
  const result = addScaled(new Float64Array(partial.length), scale, partial);
  for (let i = history.length - 1; i >= 0; i--) {
    const { step, change, product } = history[i];
    addScaled(result, shares[i] - dot(change, result) / product, step);
  }
  return result;
}

/**
 * L-BFGS from the origin, for a function whose curvature is near 1. Yields each evaluation that improves on the one
 * before, and ends when the line search finds none.
 */
export function* descend<Result extends Evaluation>(
  evaluate: (position: Float64Array) => Result,
  dimension: number,
): Generator<Result> {
  let position = new Float64Array(dimension);
  let current = evaluate(position);
  let history: Curvature[] = [];
  for (;;) {
    const direction = newtonStep(current.gradient, history);
    let step = new Float64Array(dimension);
    let next = current;
    for (let tries = 0; tries < BACKTRACKS && !(next.value < current.value); tries++) {
      step = addScaled(new Float64Array(dimension), -(0.25 ** tries), direction);
      next = evaluate(addScaled(position.slice(), 1, step));
    }
    if (!(next.value < current.value)) return;
    const change = addScaled(next.gradient.slice(), -1, current.gradient);
    const product = dot(step, change);
    if (product > 0) history = [{ step, change, product }, ...history.slice(0, HISTORY - 1)];
    position = addScaled(position, 1, step);
    current = next;
    yield current;
  }
}
