// The passes over the examples that Newton's method needs: see src/linear/newton.ts.
import {
  addSquares,
  addTo,
  clamp,
  count,
  dot,
  Example,
  epsilon,
  exampleAt,
  fallGradient,
  lists,
  riseGradient,
  setWeight,
  usualLength,
} from "./examples";

/** The first list holds the examples whose weights may change in this round, and the second those of them that are free. */
let active = 0;
let free = 0;
let sigma: f64 = 0;
let curvature: f64 = 0;

function listed(i: i32): Example {
  return changetype<Example>(load<usize>(lists + i * 4));
}

/** A row so many times the usual length gets a smaller σ, or rounding in its weight would swamp Σ w x. */
const STRAY: f64 = 10;

function sigmaOf(example: Example): f64 {
  return sigma * clamp(STRAY * usualLength * example.reach, 0, 1);
}

/** The weight that a gradient asks for, before its bounds. */
function unbounded(example: Example, gradient: f64): f64 {
  const own = sigmaOf(example);
  const weight = example.anchor + own * gradient;
  return weight - clamp(weight, -own * epsilon, own * epsilon);
}

/** After a survey, anchors the weights, and sets aside those that their gradients press on a bound by more than `margin`. */
export function beginRound(looseness: f64, margin: f64): void {
  sigma = looseness;
  active = 0;
  for (let i = 0; i < count; i++) {
    const example = exampleAt(i);
    example.anchor = example.weight;
    example.slope = 0;
    store<usize>(lists + active * 4, changetype<usize>(example));
    active += i32(riseGradient(example) >= -margin) | i32(fallGradient(example) <= margin);
  }
}

/**
 * Takes `step` along the direction, and sets the weights that follow. Adds σ times the free rows' squares to `diagonal`, and
 * returns the squared distance of the weights from their anchors.
 */
export function takeStep(step: f64, diagonal: usize): f64 {
  let distance: f64 = 0;
  free = 0;
  for (let i = 0; i < active; i++) {
    const example = listed(i);
    example.gradient -= step * example.slope;
    const wanted = unbounded(example, example.gradient);
    const weight = clamp(wanted, example.lower, example.upper);
    if (weight !== example.weight) setWeight(example, weight);
    distance += (weight - example.anchor) * (weight - example.anchor);
    store<usize>(lists + (count + free) * 4, changetype<usize>(example));
    free += i32(weight === wanted) & i32(weight !== 0);
  }
  for (let i = 0; i < free; i++) addSquares(diagonal, listed(count + i), sigmaOf(listed(count + i)));
  return distance;
}

/** product += Σ σ x (x·vector), over the free rows. */
export function addCurvature(product: usize, vector: usize): void {
  for (let i = 0; i < free; i++)
    addTo(product, sigmaOf(listed(count + i)) * dot(listed(count + i), vector), listed(count + i));
}

export function setDirection(direction: usize): void {
  for (let i = 0; i < active; i++) listed(i).slope = dot(listed(i), direction);
}

/** By how much `step` would change the product of Σ w x with the direction. */
export function changeAlong(step: f64): f64 {
  let change: f64 = 0;
  let squares: f64 = 0;
  for (let i = 0; i < active; i++) {
    const example = listed(i);
    const wanted = unbounded(example, example.gradient - step * example.slope);
    const weight = clamp(wanted, example.lower, example.upper);
    change += (weight - example.weight) * example.slope;
    squares +=
      <f64>(i32(weight === wanted) & i32(weight !== 0)) * sigmaOf(example) * example.slope * example.slope;
  }
  curvature = squares;
  return change;
}

/** How fast the last `changeAlong` falls as its step grows. */
export function curvatureAlong(): f64 {
  return curvature;
}
