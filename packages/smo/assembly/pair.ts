// The whole solver for two small classes whose kernel values are all at hand: see src/pairs.ts. The variables are those
// of the first class, then those of the second, each padded to a multiple of 4.
import { Cache, claimRow, clear } from "./cache";
import { addRow } from "./passes";
import { begin, run, SOLVED, stepsTaken } from "./steps";
import { at, Variables } from "./variables";

/** src/pairs.ts writes these records. */
@unmanaged
class SmallClass {
  count!: i32;
  /** For each example: its training row as int32; and as float64, the largest size of its weight and k(x, x). */
  rows!: usize;
  limits!: usize;
  diagonal!: usize;
  /** Float32: its kernel values with itself, and where its columns start in those of the pair's first class. */
  block!: usize;
  across!: usize;
  acrossRowBytes!: usize;
}

let objective: f64 = 0;
let bounded = 0;

/** Of the pair that was last collected. */
export function pairObjective(): f64 {
  return objective;
}

export function pairBounded(): i32 {
  return bounded;
}

function padded(own: SmallClass): i32 {
  return (own.count + 3) & -4;
}

function copy(target: usize, source: usize, count: i32): void {
  for (let at = 0; at < count * 4; at += 16) v128.store(target + at, v128.load(source + at));
}

/** Puts together the kernel row of variable `i`, and returns its address. */
function cacheRow(cache: usize, i: i32, first: SmallClass, second: SmallClass): usize {
  const row = claimRow(cache, i);
  const start = padded(first);
  const rowBytes = second.acrossRowBytes;
  if (i < start) {
    copy(row, first.block + i * first.count * 4, first.count);
    copy(row + start * 4, second.across + i * rowBytes, second.count);
  } else {
    let source = second.across + (i - start) * 4;
    for (let target = row, end = row + first.count * 4; target < end; target += 4, source += rowBytes)
      store<f32>(target, load<f32>(source));
    copy(row + start * 4, second.block + (i - start) * second.count * 4, second.count);
  }
  return row;
}

/** Writes a class's variables from `start` on, and fills their weights in turn up to `mass`. */
function pose(v: Variables, own: SmallClass, start: i32, sign: f64, mass: f64): void {
  const target = v.split === v.length ? sign : 0;
  for (let i = 0; i < padded(own); i++) {
    const limit = i < own.count ? at(own.limits, i) : 0;
    const weight = min(mass, limit);
    mass -= weight;
    const place = (start + i) * 8;
    store<f64>(v.weights + place, sign * weight);
    store<f64>(v.lower + place, sign < 0 ? -limit : 0);
    store<f64>(v.upper + place, sign > 0 ? limit : 0);
    store<f64>(v.gradients + place, target);
    store<f32>(v.diagonal + place / 2, i < own.count ? <f32>at(own.diagonal, i) : 0);
  }
}

/**
 * Solves a ν-SVC whose classes each have this `mass`, or a C-SVC if that is 0. Returns the number of steps, at most `limit`.
 */
export function solvePair(
  address: usize,
  cache: usize,
  negative: usize,
  positive: usize,
  mass: f64,
  limit: i32,
  tolerance: f64,
): i32 {
  const v = changetype<Variables>(address);
  const first = changetype<SmallClass>(negative);
  const second = changetype<SmallClass>(positive);
  v.length = padded(first) + padded(second);
  v.split = mass > 0 ? padded(first) : v.length;
  pose(v, first, 0, -1, mass);
  pose(v, second, padded(first), 1, mass);
  clear(changetype<Cache>(cache), v.length * 4);
  for (let i = 0; i < v.length; i++) {
    if (at(v.weights, i) !== 0)
      addRow(v.gradients, cacheRow(cache, i, first, second), v.length, -at(v.weights, i));
  }
  begin(address);
  for (let lacking = run(address, cache, limit, tolerance); lacking > SOLVED; ) {
    cacheRow(cache, lacking, first, second);
    lacking = run(address, cache, limit, tolerance);
  }
  return stepsTaken();
}

/** Lists the solved pair's support vectors, and their weights over `margin`. Returns their number. */
export function collectPair(
  address: usize,
  negative: usize,
  positive: usize,
  margin: f64,
  support: usize,
  weights: usize,
): i32 {
  const v = changetype<Variables>(address);
  const first = changetype<SmallClass>(negative);
  const second = changetype<SmallClass>(positive);
  const start = padded(first);
  let count = 0;
  objective = bounded = 0;
  for (let i = 0; i < v.length; i++) {
    const weight = at(v.weights, i);
    if (weight === 0) continue;
    store<i32>(
      support + count * 4,
      load<i32>(i < start ? first.rows + i * 4 : second.rows + (i - start) * 4),
    );
    store<f64>(weights + count++ * 8, weight / margin);
    objective -=
      (weight * at(v.gradients, i) + (v.split === v.length ? abs(weight) : 0)) / (2 * margin * margin);
    if (weight === at(v.lower, i) || weight === at(v.upper, i)) bounded++;
  }
  return count;
}
