// Coordinate descent: see src/linear/solver.ts.
import {
  changed,
  constant,
  count,
  dot,
  Example,
  exampleAt,
  fallGradient,
  lists,
  normal,
  riseGradient,
  setWeight,
  total,
} from "./examples";

let bias: f64 = 0;
/** How many of the listed examples are still visited. */
let active = 0;
let random: u32 = 0;
/** The extreme gradients of the last pass, and the error at which all examples are visited again. */
let highest: f64 = 0;
let lowest: f64 = 0;
let aim: f64 = 0;

function visitAll(): void {
  active = count;
  highest = Infinity;
  lowest = -Infinity;
}

export function beginDescent(): void {
  for (let i = 0; i < count; i++) {
    store<usize>(lists + i * 4, changetype<usize>(exampleAt(i)));
  }
  bias = 0;
  random = 1;
  visitAll();
}

export function activeCount(): i32 {
  return active;
}

function swap(i: i32, j: i32): void {
  const example = load<usize>(lists + i * 4);
  store<usize>(lists + i * 4, load<usize>(lists + j * 4));
  store<usize>(lists + j * 4, example);
}

/**
 * Moves each active weight to its best value, in a random order, and sets aside those that have settled. Returns whether
 * the pass was over all weights, and found them within `goal` of the optimum.
 */
export function descend(goal: f64, shrinking: bool): bool {
  const whole = active === count;
  const floor = shrinking ? lowest : -Infinity;
  const ceiling = shrinking ? highest : Infinity;
  let top: f64 = 0;
  let bottom: f64 = 0;
  for (let i = active - 1; i > 0; i--) {
    random = random * 1664525 + 1013904223;
    swap(i, <i32>((<u64>random * (i + 1)) >> 32));
  }
  for (let i = 0; i < active; i++) {
    const example = changetype<Example>(load<usize>(lists + i * 4));
    example.gradient = example.target - dot(example, normal) - bias;
    const rise = riseGradient(example);
    const fall = fallGradient(example);
    if (rise < floor && fall > ceiling) swap(i--, --active);
    else if (rise > 0) {
      if (rise > top) top = rise;
      setWeight(example, changed(example, rise * example.reach * example.reach));
    } else if (fall < 0) {
      if (fall < bottom) bottom = fall;
      setWeight(example, changed(example, fall * example.reach * example.reach));
    }
  }
  bias += constant * constant * total();
  highest = top;
  lowest = bottom;
  const error = top - bottom;
  // Weights may have been set aside too soon, so all are visited again each time that the error has fallen well.
  if (whole) aim = max(goal, error / 30);
  else if (error <= aim) visitAll();
  return whole && error <= goal;
}
