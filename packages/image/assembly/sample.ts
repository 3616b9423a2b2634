// Bilinear sampling, with positions in 128ths of a pixel. Outside an image, its edge repeats. Every function writes
// up to 15 bytes past its target's end, and may read one row past its source's.

/** Between the two bytes of each 16-bit lane, times 128. */
function between(pairs: v128, fractions: v128): v128 {
  const left = v128.and(pairs, i16x8.splat(255));
  return i16x8.add(i16x8.shl(left, 7), i16x8.mul(i16x8.sub(i16x8.shr_u(pairs, 8), left), fractions));
}

function round128ths(values: v128): v128 {
  return i16x8.shr_u(i16x8.add(values, i16x8.splat(64)), 7);
}

function meanOfFour(top: usize, bottom: usize): v128 {
  const sums = i16x8.add(
    i16x8.extadd_pairwise_i8x16_u(v128.load(top)),
    i16x8.extadd_pairwise_i8x16_u(v128.load(bottom)),
  );
  return i16x8.shr_u(i16x8.add(sums, i16x8.splat(2)), 2);
}

/** Averages squares of four pixels. An odd last row or column is dropped. */
export function halve(target: usize, source: usize, width: i32, height: i32): void {
  const halfWidth = width >> 1;
  for (let y = 0; y < height >> 1; y++) {
    for (let x = 0; x < halfWidth; x += 16) {
      const top = source + 2 * (y * width + x);
      const means = i8x16.narrow_i16x8_u(
        meanOfFour(top, top + width),
        meanOfFour(top + 16, top + width + 16),
      );
      v128.store(target + y * halfWidth + x, means);
    }
  }
}

function position(start: f64, step: f64, index: i32, length: i32): i32 {
  return <i32>(min(max(start + step * index, 0), length - 1) * 128 + 0.5);
}

const PLAN_BYTES = 48;

/** For every eight target columns: which of 16 source bytes they lie between, how far, and where those bytes start. */
function planColumns(plans: usize, count: i32, left: f64, step: f64, sourceWidth: i32): void {
  for (let x = 0; x < count; x += 8, plans += PLAN_BYTES) {
    const first = position(left, step, x, sourceWidth) >> 7;
    for (let lane = 0; lane < 8; lane++) {
      const at = position(left, step, x + lane, sourceWidth);
      store<u16>(plans + lane * 2, ((at >> 7) - first) * 0x101 + 0x100);
      store<u16>(plans + lane * 2, at & 127, 16);
    }
    store<i32>(plans, first, 32);
  }
}

function followPlan(plan: usize, row: usize): v128 {
  const pairs = i8x16.swizzle(v128.load(row + load<i32>(plan, 32)), v128.load(plan));
  return round128ths(between(pairs, v128.load(plan, 16)));
}

/**
 * Target pixel (x, y) samples the source at pixel index (left + x · stepX, top + y · stepY), with 0 < stepX ≤ 2.
 * `scratch` holds 6 · width + sourceWidth + 160 bytes.
 */
export function resample(
  target: usize,
  width: i32,
  height: i32,
  source: usize,
  sourceWidth: i32,
  sourceHeight: i32,
  left: f64,
  top: f64,
  stepX: f64,
  stepY: f64,
  scratch: usize,
): void {
  const paddedWidth = (width + 15) & ~15;
  const row = scratch + (paddedWidth >> 3) * PLAN_BYTES;
  planColumns(scratch, paddedWidth, left, stepX, sourceWidth);
  const firstColumn = position(left, stepX, 0, sourceWidth) >> 7;
  const lastColumn = (position(left, stepX, width - 1, sourceWidth) >> 7) + 1;

  for (let y = 0; y < height; y++) {
    const at = position(top, stepY, y, sourceHeight);
    const upper = source + (at >> 7) * sourceWidth;
    const fraction = i16x8.splat(<i16>((at & 127) << 8));
    for (let x = firstColumn; x <= lastColumn; x += 16) {
      const low = v128.load8x8_u(upper + x);
      const high = v128.load8x8_u(upper + x, 8);
      const lowChange = i16x8.q15mulr_sat_s(
        i16x8.sub(v128.load8x8_u(upper + sourceWidth + x), low),
        fraction,
      );
      const highChange = i16x8.q15mulr_sat_s(
        i16x8.sub(v128.load8x8_u(upper + sourceWidth + x, 8), high),
        fraction,
      );
      v128.store(row + x, i8x16.narrow_i16x8_u(i16x8.add(low, lowChange), i16x8.add(high, highChange)));
    }
    let out = target + y * width;
    for (let plan = scratch; plan < row; plan += 2 * PLAN_BYTES, out += 16) {
      v128.store(out, i8x16.narrow_i16x8_u(followPlan(plan, row), followPlan(plan + PLAN_BYTES, row)));
    }
  }
}

/** Four positions along one axis, clamped to 0…last. Adding 2²³ leaves their 128ths in the low bits. */
function positions(start: f32, step: f32, indices: v128, last: v128): v128 {
  const exact = f32x4.add(f32x4.splat(start), f32x4.mul(f32x4.splat(step), indices));
  const clamped = f32x4.pmin(f32x4.pmax(f32x4.splat(0), exact), last);
  return v128.and(
    f32x4.add(f32x4.mul(clamped, f32x4.splat(128)), f32x4.splat(8388608)),
    i32x4.splat(0x7fffff),
  );
}

function fractionsOf(low: v128, high: v128): v128 {
  return i16x8.narrow_i32x4_u(v128.and(low, i32x4.splat(127)), v128.and(high, i32x4.splat(127)));
}

function offsetsOf(xs: v128, ys: v128, width: i32): v128 {
  return i32x4.add(i32x4.mul(i32x4.shr_u(ys, 7), i32x4.splat(width)), i32x4.shr_u(xs, 7));
}

/** The two bytes at each of eight offsets, which are read from memory: that is faster than extracting lanes. */
function gatherPairs(base: usize, offsets: usize): v128 {
  let pairs = v128.load16_splat(base + load<i32>(offsets));
  pairs = v128.load16_lane(base + load<i32>(offsets, 4), pairs, 1);
  pairs = v128.load16_lane(base + load<i32>(offsets, 8), pairs, 2);
  pairs = v128.load16_lane(base + load<i32>(offsets, 12), pairs, 3);
  pairs = v128.load16_lane(base + load<i32>(offsets, 16), pairs, 4);
  pairs = v128.load16_lane(base + load<i32>(offsets, 20), pairs, 5);
  pairs = v128.load16_lane(base + load<i32>(offsets, 24), pairs, 6);
  return v128.load16_lane(base + load<i32>(offsets, 28), pairs, 7);
}

/**
 * Target pixel (x, y) samples the source at pixel index (a · x + c · y + e, b · x + d · y + f).
 * `scratch` holds 8 · width + 64 bytes.
 */
export function warp(
  target: usize,
  width: i32,
  height: i32,
  source: usize,
  sourceWidth: i32,
  sourceHeight: i32,
  a: f32,
  b: f32,
  c: f32,
  d: f32,
  e: f32,
  f: f32,
  scratch: usize,
): void {
  const lastX = f32x4.splat(<f32>(sourceWidth - 1));
  const lastY = f32x4.splat(<f32>(sourceHeight - 1));
  const end = scratch + ((width + 7) >> 3) * 64;
  for (let y = 0; y < height; y++) {
    const startX = c * <f32>y + e;
    const startY = d * <f32>y + f;
    let indices = f32x4(0, 1, 2, 3);
    for (let plan = scratch; plan < end; plan += 64) {
      const later = f32x4.add(indices, f32x4.splat(4));
      const lowX = positions(startX, a, indices, lastX);
      const lowY = positions(startY, b, indices, lastY);
      const highX = positions(startX, a, later, lastX);
      const highY = positions(startY, b, later, lastY);
      v128.store(plan, offsetsOf(lowX, lowY, sourceWidth));
      v128.store(plan, offsetsOf(highX, highY, sourceWidth), 16);
      v128.store(plan, fractionsOf(lowX, highX), 32);
      v128.store(plan, i16x8.shl(fractionsOf(lowY, highY), 8), 48);
      indices = f32x4.add(later, f32x4.splat(4));
    }
    let out = target + y * width;
    for (let plan = scratch; plan < end; plan += 64, out += 8) {
      const upper = between(gatherPairs(source, plan), v128.load(plan, 32));
      const lower = between(gatherPairs(source + sourceWidth, plan), v128.load(plan, 32));
      const values = round128ths(
        i16x8.add(upper, i16x8.q15mulr_sat_s(i16x8.sub(lower, upper), v128.load(plan, 48))),
      );
      v128.store64_lane(out, i8x16.narrow_i16x8_u(values, values), 0);
    }
  }
}
