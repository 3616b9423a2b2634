// From dot products to kernel values, and from those to weighted sums. Every count is a multiple of 4.
// V8 moves constants out of a loop only if its test comes last, so these loops run at least once.
import { exp2 } from "@svmface/simd/assembly/exp";

/** 2^x in two float64 lanes, for x < 1023, within 1 part in 10¹⁴. Below x = −100 it is 0. */
function preciseExp2(x: v128): v128 {
  const rounder = f64x2.splat(6755399441055744);
  const shifted = f64x2.add(x, rounder);
  const r = f64x2.mul(f64x2.sub(x, f64x2.sub(shifted, rounder)), f64x2.splat(Math.LN2));
  // Padé's approximant of order 5: exp(r) = (even + odd) / (even − odd).
  const square = f64x2.mul(r, r);
  const even = f64x2.add(
    f64x2.mul(f64x2.add(f64x2.mul(square, f64x2.splat(30)), f64x2.splat(3360)), square),
    f64x2.splat(30240),
  );
  const odd = f64x2.mul(
    f64x2.add(f64x2.mul(f64x2.add(square, f64x2.splat(420)), square), f64x2.splat(15120)),
    r,
  );
  const power = f64x2.div(f64x2.add(even, odd), f64x2.sub(even, odd));
  return v128.and(i64x2.add(power, i64x2.shl(shifted, 52)), f64x2.ge(x, f64x2.splat(-100)));
}

/** out = norms + norm − 2 · (the sum of the rows of `dots` that `term` lists: their number, then their offsets). */
export function combine<Dot, Out>(
  out: usize,
  count: i32,
  dots: usize,
  term: usize,
  norms: usize,
  norm: Dot,
): void {
  const own = v128.splat<Dot>(norm);
  const first = dots + load<u32>(term, 4);
  const last = term + load<u32>(term) * 4;
  let at: usize = 0;
  do {
    let sum = v128.load(first + at);
    for (let next = term + 8; next <= last; next += 4)
      sum = v128.add<Dot>(sum, v128.load(dots + load<u32>(next) + at));
    const value = v128.sub<Dot>(v128.add<Dot>(v128.load(norms + at), own), v128.add<Dot>(sum, sum));
    if (isFloat<Dot>()) v128.store(out + at, value);
    else if (sizeof<Out>() === 4) v128.store(out + at, f32x4.convert_i32x4_s(value));
    else {
      v128.store(out + 2 * at, f64x2.convert_low_i32x4_s(value));
      v128.store(out + 2 * at, f64x2.convert_low_i32x4_s(v128.shuffle<i64>(value, value, 1, 1)), 16);
    }
    at += 16;
  } while (at < <usize>count * sizeof<Dot>());
}

/** Stores exp(−gamma · distances) in `out`, or adds it. A distance that rounding made negative counts as 0. */
export function exponentiate<T>(out: usize, distances: usize, count: i32, gamma: f64, add: bool): void {
  const factor = v128.splat<T>(<T>(-gamma * Math.LOG2E));
  let at: usize = 0;
  do {
    const exponent = v128.pmin<T>(v128.mul<T>(v128.load(distances + at), factor), i32x4.splat(0));
    const value = sizeof<T>() === 4 ? exp2(exponent) : preciseExp2(exponent);
    if (add) v128.store(out + at, v128.add<T>(value, v128.load(out + at)));
    else v128.store(out + at, value);
    at += 16;
  } while (at < <usize>count * sizeof<T>());
}

/** Replaces each float64 x with (scale · x + offset)^degree. */
export function polynomial(values: usize, count: i32, scale: f64, offset: f64, degree: i32): void {
  let at = values;
  do {
    let base = f64x2.add(f64x2.mul(v128.load(at), f64x2.splat(scale)), f64x2.splat(offset));
    let power = f64x2.splat(1);
    for (let bits = degree; bits > 0; bits >>= 1) {
      if (bits & 1) power = f64x2.mul(power, base);
      base = f64x2.mul(base, base);
    }
    v128.store(at, power);
    at += 16;
  } while (at < values + count * 8);
}

/** Replaces each float64 x with tanh(scale · x + offset). */
export function sigmoid(values: usize, count: i32, scale: f64, offset: f64): void {
  const one = f64x2.splat(1);
  let at = values;
  do {
    const x = f64x2.add(f64x2.mul(v128.load(at), f64x2.splat(scale)), f64x2.splat(offset));
    const power = preciseExp2(f64x2.pmin(f64x2.mul(x, f64x2.splat(2 * Math.LOG2E)), f64x2.splat(100)));
    v128.store(at, f64x2.div(f64x2.sub(power, one), f64x2.add(power, one)));
    at += 16;
  } while (at < values + count * 8);
}

/** Σ weights · values in float64, over groups of four values at the listed offsets. */
export function weigh<T>(values: usize, offsets: usize, weights: usize, quads: i32): f64 {
  let low = f64x2.splat(0);
  let high = low;
  for (let quad = 0; quad < quads; quad++) {
    const at = values + load<u32>(offsets + quad * 4);
    const first = sizeof<T>() === 4 ? f64x2.promote_low_f32x4(v128.load64_zero(at)) : v128.load(at);
    const second = sizeof<T>() === 4 ? f64x2.promote_low_f32x4(v128.load64_zero(at, 8)) : v128.load(at, 16);
    low = f64x2.add(low, f64x2.mul(first, v128.load(weights + quad * 32)));
    high = f64x2.add(high, f64x2.mul(second, v128.load(weights + quad * 32, 16)));
  }
  const sum = f64x2.add(low, high);
  return f64x2.extract_lane(sum, 0) + f64x2.extract_lane(sum, 1);
}

/** sums[owners[k]] += factor · values[k] in float64, for k from `start` up to `end`. */
export function scatter(sums: usize, owners: usize, values: usize, start: i32, end: i32, factor: f64): void {
  for (let k = start; k < end; k++) {
    const target = sums + load<u32>(owners + k * 4) * 8;
    store<f64>(target, load<f64>(target) + factor * load<f64>(values + k * 8));
  }
}
