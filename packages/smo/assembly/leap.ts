// At a large C, a few weights between their bounds are left to creep for many thousands of steps. A leap moves them all at
// once, by Newton's method. With their kernel matrix K = LLᵀ, the best move is L⁻ᵀu, where u is L⁻¹g less its part along L⁻¹a
// for each sum aᵀw that must be kept. The move stops where a weight meets its bound; that weight becomes one more such sum.
import { findRow } from "./cache";
import { addRow } from "./passes";
import { addScaled, dot, factorise, put, solveLower, solveUpper } from "./triangle";
import { at, Variables } from "./variables";

/** This share of the diagonal, times the root of the number of weights, outweighs the rounding of the kernel values. */
const RIDGE = 1e-7;

/** The free variables as int32, their number, and how many of them are in the first group. */
let free: usize = 0;
let count = 0;
let split = 0;
/** Float64, one for each free variable. */
let weights: usize = 0;
let u: usize = 0;
let move: usize = 0;
/** Float64, a row for each: L, and an orthonormal basis of the `kept` vectors L⁻¹a. */
let lower: usize = 0;
let axes: usize = 0;
let kept = 0;

/** Lists the variables that lie between their bounds, and returns their number. */
export function listFree(address: usize, list: usize): i32 {
  const v = changetype<Variables>(address);
  free = list;
  count = split = 0;
  for (let i = 0; i < v.length; i++) {
    if (!isFree(v, i, at(v.weights, i))) continue;
    store<i32>(list + count++ * 4, i);
    if (i < v.split) split++;
  }
  return count;
}

function isFree(v: Variables, i: i32, weight: f64): bool {
  return weight > at(v.lower, i) && weight < at(v.upper, i);
}

function variableAt(k: i32): i32 {
  return load<i32>(free + k * 4);
}

function rowAt(v: Variables, cache: usize, k: i32): usize {
  return findRow(cache, load<i32>(v.examples + variableAt(k) * 4));
}

/** Keeps the sum of the weights from `start` up to `end`. */
function keep(start: i32, end: i32): void {
  if (start === end) return;
  const axis = axes + kept++ * count * 8;
  for (let k = 0; k < count; k++) put(axis, k, k >= start && k < end ? 1 : 0);
  solveLower(lower, count, axis, start, count);
  for (let other = axes; other < axis; other += count * 8)
    addScaled(axis, -dot(axis, other, count), other, count);
  const factor = 1 / sqrt(dot(axis, axis, count));
  for (let k = 0; k < count; k++) put(axis, k, factor * at(axis, k));
  addScaled(u, -dot(u, axis, count), axis, count);
}

/** Takes out of a group's move what rounding has left against the kept sums. */
function balance(v: Variables, start: i32, end: i32): void {
  let sum: f64 = 0;
  let moving = 0;
  for (let k = start; k < end; k++) {
    if (!isFree(v, variableAt(k), at(weights, k))) continue;
    sum += at(move, k);
    moving++;
  }
  for (let k = start; k < end; k++)
    put(move, k, isFree(v, variableAt(k), at(weights, k)) ? at(move, k) - sum / moving : 0);
}

/** Makes as much of the best move as the bounds allow. Returns whether a bound stopped it. */
function advance(v: Variables): bool {
  memory.copy(move, u, count * 8);
  solveUpper(lower, count, move);
  if (!(dot(move, move, count) < Infinity)) return false;
  balance(v, 0, split);
  balance(v, split, count);
  let share: f64 = 1;
  let blocked = -1;
  for (let k = 0; k < count; k++) {
    const room = (at(at(move, k) > 0 ? v.upper : v.lower, variableAt(k)) - at(weights, k)) / at(move, k);
    if (at(move, k) === 0 || room >= share) continue;
    share = room;
    blocked = k;
  }
  for (let k = 0; k < count; k++) {
    const weight = at(weights, k) + (k === blocked ? Infinity : share) * at(move, k);
    put(weights, k, min(max(weight, at(v.lower, variableAt(k))), at(v.upper, variableAt(k))));
  }
  if (blocked < 0) return false;
  addScaled(u, -share, u, count);
  keep(blocked, blocked + 1);
  return true;
}

/**
 * Moves the variables that were last listed, unless their kernel matrix is indefinite. The cache must hold all their rows.
 * For m of them, `scratch` has room for m · (2m + 3) floats.
 */
export function leap(address: usize, cache: usize, scratch: usize): void {
  const v = changetype<Variables>(address);
  weights = scratch;
  u = weights + count * 8;
  move = u + count * 8;
  lower = move + count * 8;
  axes = lower + count * count * 8;
  for (let k = 0; k < count; k++) {
    const row = rowAt(v, cache, k);
    const target = lower + k * count * 8;
    for (let j = 0; j <= k; j++) put(target, j, load<f32>(row + variableAt(j) * 4));
    put(target, k, at(target, k) * (1 + RIDGE * sqrt(<f64>count)));
    put(weights, k, at(v.weights, variableAt(k)));
    put(u, k, at(v.gradients, variableAt(k)));
  }
  if (!factorise(lower, count)) return;
  solveLower(lower, count, u, 0, count);
  kept = 0;
  keep(0, split);
  keep(split, count);
  while (kept < count && advance(v));
  for (let k = 0; k < count; k++) {
    addRow(v.gradients, rowAt(v, cache, k), v.length, at(v.weights, variableAt(k)) - at(weights, k));
    put(v.weights, variableAt(k), at(weights, k));
  }
}
