// The passes over all variables that each step of the solver makes: see steps.ts.
// Gradients are float64. Choosing the next pair needs less, so it works on their float32 offsets from a nearby origin.
// A barrier is 0 where a variable may move that way, and infinite where it may not. Ranges are multiples of 4,
// and never empty: V8 moves constants out of a loop only if its test comes last.

/** The least curvature. It keeps steps finite for duplicate examples and indefinite kernels. */
export const FLAT: f32 = 1e-12;

let gap: f32 = 0;

/** The gap that the last `advance` found in its range. */
export function lastGap(): f32 {
  return gap;
}

function loadPair(address: usize): v128 {
  return f64x2.promote_low_f32x4(v128.load64_zero(address));
}

function largest(lanes: v128): v128 {
  const pairs = f32x4.pmax(lanes, v128.shuffle<f32>(lanes, lanes, 2, 3, 0, 1));
  return f32x4.pmax(pairs, v128.shuffle<f32>(pairs, pairs, 1, 0, 3, 2));
}

/** The position that belongs to the largest lane. Positions count from 1 here, so that 0 can mean none; the result is then −1. */
function positionOfLargest(lanes: v128, positions: v128): i32 {
  const winners = v128.and(positions, f32x4.eq(lanes, largest(lanes)));
  const pairs = i32x4.max_s(winners, v128.shuffle<i32>(winners, winners, 2, 3, 0, 1));
  return max(i32x4.extract_lane(pairs, 0), i32x4.extract_lane(pairs, 1)) - 1;
}

/** gradients −= step · (rising − falling), for two kernel rows. Returns the variable of largest gradient that may rise. */
export function advance(
  gradients: usize,
  offsets: usize,
  riseBarriers: usize,
  fallBarriers: usize,
  start: i32,
  end: i32,
  rising: usize,
  falling: usize,
  step: f64,
  origin: f64,
): i32 {
  const steps = f64x2.splat(step);
  const origins = f64x2.splat(origin);
  let highest = f32x4.splat(-f32.MAX_VALUE);
  let lowest = f32x4.splat(f32.MAX_VALUE);
  let best = i32x4.splat(0);
  let positions = i32x4.add(i32x4.splat(start), i32x4(1, 2, 3, 4));
  let at: usize = start * 4;
  do {
    const target = gradients + 2 * at;
    const low = f64x2.sub(
      v128.load(target),
      f64x2.mul(steps, f64x2.sub(loadPair(rising + at), loadPair(falling + at))),
    );
    const high = f64x2.sub(
      v128.load(target, 16),
      f64x2.mul(steps, f64x2.sub(loadPair(rising + at + 8), loadPair(falling + at + 8))),
    );
    v128.store(target, low);
    v128.store(target, high, 16);
    const offset = v128.shuffle<f64>(
      f32x4.demote_f64x2_zero(f64x2.sub(low, origins)),
      f32x4.demote_f64x2_zero(f64x2.sub(high, origins)),
      0,
      2,
    );
    v128.store(offsets + at, offset);
    const candidate = f32x4.sub(offset, v128.load(riseBarriers + at));
    best = i32x4.max_s(best, v128.and(positions, f32x4.ge(candidate, highest)));
    highest = f32x4.pmax(highest, candidate);
    lowest = f32x4.pmin(lowest, f32x4.add(offset, v128.load(fallBarriers + at)));
    positions = i32x4.add(positions, i32x4.splat(4));
    at += 16;
  } while (at < <usize>end * 4);
  gap = f32x4.extract_lane(f32x4.add(largest(highest), largest(f32x4.neg(lowest))), 0);
  return positionOfLargest(highest, best);
}

/** The variable whose fall, as `riser` rises, gains most by the second-order estimate; −1 if none gains. */
export function choosePartner(
  offsets: usize,
  fallBarriers: usize,
  diagonal: usize,
  start: i32,
  end: i32,
  riser: i32,
  row: usize,
): i32 {
  const top = v128.load32_splat(offsets + riser * 4);
  const own = v128.load32_splat(diagonal + riser * 4);
  let highest = f32x4.splat(f32.MIN_VALUE);
  let best = i32x4.splat(0);
  let positions = i32x4.add(i32x4.splat(start), i32x4(1, 2, 3, 4));
  let at: usize = start * 4;
  do {
    const slope = f32x4.pmax(
      f32x4.sub(top, f32x4.add(v128.load(offsets + at), v128.load(fallBarriers + at))),
      f32x4.splat(0),
    );
    const shared = v128.load(row + at);
    const curvature = f32x4.sub(f32x4.add(own, v128.load(diagonal + at)), f32x4.add(shared, shared));
    const gain = f32x4.div(f32x4.mul(slope, slope), f32x4.pmax(curvature, f32x4.splat(FLAT)));
    best = i32x4.max_s(best, v128.and(positions, f32x4.ge(gain, highest)));
    highest = f32x4.pmax(highest, gain);
    positions = i32x4.add(positions, i32x4.splat(4));
    at += 16;
  } while (at < <usize>end * 4);
  return positionOfLargest(highest, best);
}

/** The variable that would move and lies furthest from `level`, leaving out those whose `skips` are infinite; or −1. */
export function furthest(
  offsets: usize,
  riseBarriers: usize,
  fallBarriers: usize,
  skips: usize,
  start: i32,
  end: i32,
  level: f32,
): i32 {
  const levels = f32x4.splat(level);
  let highest = f32x4.splat(-f32.MAX_VALUE);
  let best = i32x4.splat(0);
  let positions = i32x4.add(i32x4.splat(start), i32x4(1, 2, 3, 4));
  let at: usize = start * 4;
  do {
    const excess = f32x4.sub(v128.load(offsets + at), levels);
    const rise = f32x4.sub(excess, v128.load(riseBarriers + at));
    const fall = f32x4.neg(f32x4.add(excess, v128.load(fallBarriers + at)));
    const violation = f32x4.sub(f32x4.pmax(rise, fall), v128.load(skips + at));
    best = i32x4.max_s(best, v128.and(positions, f32x4.ge(violation, highest)));
    highest = f32x4.pmax(highest, violation);
    positions = i32x4.add(positions, i32x4.splat(4));
    at += 16;
  } while (at < <usize>end * 4);
  return positionOfLargest(highest, best);
}

/** sums += weight · row, in float64. */
export function addRow(sums: usize, row: usize, count: i32, weight: f64): void {
  const weights = f64x2.splat(weight);
  let at: usize = 0;
  do {
    v128.store(sums + 2 * at, f64x2.add(v128.load(sums + 2 * at), f64x2.mul(weights, loadPair(row + at))));
    at += 8;
  } while (at < <usize>count * 4);
}

/** out[i] = row[positions[i]]. */
export function gather(out: usize, row: usize, positions: usize, count: i32): void {
  for (let at: usize = 0; at < <usize>count * 4; at += 4)
    store<f32>(out + at, load<f32>(row + load<u32>(positions + at) * 4));
}
