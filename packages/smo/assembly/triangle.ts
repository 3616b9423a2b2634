// Float64 vectors, and a lower triangle whose rows are `count` values apart.
import { at } from "./variables";

export function put(floats: usize, i: i32, value: f64): void {
  store<f64>(floats + i * 8, value);
}

export function dot(a: usize, b: usize, count: i32): f64 {
  let low = f64x2.splat(0);
  let high = low;
  let i = 0;
  for (; i + 4 <= count; i += 4) {
    low = f64x2.add(low, f64x2.mul(v128.load(a + i * 8), v128.load(b + i * 8)));
    high = f64x2.add(high, f64x2.mul(v128.load(a + i * 8, 16), v128.load(b + i * 8, 16)));
  }
  const pair = f64x2.add(low, high);
  let sum = f64x2.extract_lane(pair, 0) + f64x2.extract_lane(pair, 1);
  for (; i < count; i++) sum += at(a, i) * at(b, i);
  return sum;
}

/** target += factor · source. */
export function addScaled(target: usize, factor: f64, source: usize, count: i32): void {
  const factors = f64x2.splat(factor);
  let i = 0;
  for (; i + 2 <= count; i += 2)
    v128.store(
      target + i * 8,
      f64x2.add(v128.load(target + i * 8), f64x2.mul(factors, v128.load(source + i * 8))),
    );
  if (i < count) put(target, i, at(target, i) + factor * at(source, i));
}

/** Replaces the entries of b up to `end` by those of L⁻¹b. Those before `start` must be 0. */
export function solveLower(lower: usize, count: i32, b: usize, start: i32, end: i32): void {
  for (let i = start; i < end; i++) {
    const row = lower + i * count * 8;
    put(b, i, (at(b, i) - dot(row + start * 8, b + start * 8, i - start)) * (1 / at(row, i)));
  }
}

/** Replaces b by L⁻ᵀb. */
export function solveUpper(lower: usize, count: i32, b: usize): void {
  for (let i = count - 1; i >= 0; i--) {
    const row = lower + i * count * 8;
    put(b, i, at(b, i) * (1 / at(row, i)));
    addScaled(b, -at(b, i), row, i);
  }
}

/** Replaces a symmetric matrix by Cholesky's factor L. Returns false if it is not positive definite. */
export function factorise(lower: usize, count: i32): bool {
  for (let i = 0; i < count; i++) {
    const row = lower + i * count * 8;
    solveLower(lower, count, row, 0, i);
    const square = at(row, i) - dot(row, row, i);
    if (!(square > 0)) return false;
    put(row, i, sqrt(square));
  }
  return true;
}
