// The whole solver for two small classes whose kernel values are all at hand: see src/pairs.ts. The variables are those
// of the first class, then those of the second, each padded to a multiple of 4.
import { Cache, claimRow, clear } from "./cache";
import { addRow } from "./passes";
import { begin, run, SOLVED, stepsTaken } from "./steps";
import { at, Variables } from "./variables";

function copy(target: usize, source: usize, count: i32): void {
  for (let at = 0; at < count * 4; at += 16) v128.store(target + at, v128.load(source + at));
}

/** Puts together the kernel row of variable `i`, and returns its address. */
function cacheRow(
  cache: usize,
  i: i32,
  firstCount: i32,
  secondCount: i32,
  firstBlock: usize,
  secondBlock: usize,
  across: usize,
  acrossStride: i32,
): usize {
  const row = claimRow(cache, i);
  const second = (firstCount + 3) & -4;
  if (i < second) {
    copy(row, firstBlock + i * firstCount * 4, firstCount);
    copy(row + second * 4, across + i * acrossStride * 4, secondCount);
  } else {
    const column = across + (i - second) * 4;
    for (let k = 0; k < firstCount; k++) store<f32>(row + k * 4, load<f32>(column + k * acrossStride * 4));
    copy(row + second * 4, secondBlock + (i - second) * secondCount * 4, secondCount);
  }
  return row;
}

/**
 * Solves from the given weights, with the targets in place of the gradients. Returns the number of steps, at most `limit`.
 * Each block holds a class's kernel values with itself, and `across` a row for each example of the first class.
 */
export function solvePair(
  address: usize,
  cache: usize,
  firstCount: i32,
  secondCount: i32,
  firstBlock: usize,
  secondBlock: usize,
  across: usize,
  acrossStride: i32,
  limit: i32,
  tolerance: f64,
): i32 {
  const v = changetype<Variables>(address);
  clear(changetype<Cache>(cache), v.length * 4);
  for (let i = 0; i < v.length; i++) {
    if (at(v.weights, i) === 0) continue;
    const row = cacheRow(cache, i, firstCount, secondCount, firstBlock, secondBlock, across, acrossStride);
    addRow(v.gradients, row, v.length, -at(v.weights, i));
  }
  begin(address);
  for (let lacking = run(address, cache, limit, tolerance); lacking > SOLVED; ) {
    cacheRow(cache, lacking, firstCount, secondCount, firstBlock, secondBlock, across, acrossStride);
    lacking = run(address, cache, limit, tolerance);
  }
  return stepsTaken();
}
