// The variables of the problem that src/solve.ts states. src/variables.ts writes these fields.

@unmanaged
export class Variables {
  /** A multiple of 4. Padding has bounds of 0, so it cannot move. */
  length!: i32;
  /** Where the second group starts; `length` if there is just one. */
  split!: i32;
  // Int32.
  examples!: usize;
  // Float64.
  weights!: usize;
  lower!: usize;
  upper!: usize;
  gradients!: usize;
  // Float32: see passes.ts.
  diagonal!: usize;
  offsets!: usize;
  riseBarriers!: usize;
  fallBarriers!: usize;
  /** Infinite where a variable's kernel row has been asked for. */
  guessed!: usize;
}

export function at(floats: usize, i: i32): f64 {
  return load<f64>(floats + i * 8);
}

/** The highest gradient of a weight that may rise. */
export function highestGradient(address: usize, start: i32, end: i32): f64 {
  const v = changetype<Variables>(address);
  let highest = f64x2.splat(-Infinity);
  for (let i = start * 8; i < end * 8; i += 16) {
    const mayRise = f64x2.lt(v128.load(v.weights + i), v128.load(v.upper + i));
    highest = f64x2.pmax(
      highest,
      v128.bitselect(v128.load(v.gradients + i), f64x2.splat(-Infinity), mayRise),
    );
  }
  return f64x2.extract_lane(f64x2.pmax(highest, v128.shuffle<f64>(highest, highest, 1, 0)), 0);
}

/** The lowest gradient of a weight that may fall. */
export function lowestGradient(address: usize, start: i32, end: i32): f64 {
  const v = changetype<Variables>(address);
  let lowest = f64x2.splat(Infinity);
  for (let i = start * 8; i < end * 8; i += 16) {
    const mayFall = f64x2.gt(v128.load(v.weights + i), v128.load(v.lower + i));
    lowest = f64x2.pmin(lowest, v128.bitselect(v128.load(v.gradients + i), f64x2.splat(Infinity), mayFall));
  }
  return f64x2.extract_lane(f64x2.pmin(lowest, v128.shuffle<f64>(lowest, lowest, 1, 0)), 0);
}

/** Where no weight lies between its bounds, the level is midway between the gradients that limit it. */
export function levelBetween(highest: f64, lowest: f64): f64 {
  if (highest === -Infinity) return lowest === Infinity ? 0 : lowest;
  return lowest === Infinity ? highest : (highest + lowest) / 2;
}

/** The mean gradient of the weights that lie between their bounds. */
export function levelOf(address: usize, start: i32, end: i32): f64 {
  const v = changetype<Variables>(address);
  let sum: f64 = 0;
  let count = 0;
  for (let i = start; i < end; i++) {
    if (at(v.weights, i) === at(v.lower, i) || at(v.weights, i) === at(v.upper, i)) continue;
    sum += at(v.gradients, i);
    count++;
  }
  if (count > 0) return sum / count;
  return levelBetween(highestGradient(address, start, end), lowestGradient(address, start, end));
}
