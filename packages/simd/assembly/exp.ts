/** Adding this to a float below 2²² in size leaves the nearest whole number in its low bits. */
export const ROUNDER: f32 = 12582912;

/** 2^x in four lanes, for x < 127, within 3 parts in 10⁷. Below x = −100 it is 0, which keeps subnormals out. */
export function exp2(x: v128): v128 {
  const shifted = f32x4.add(x, f32x4.splat(ROUNDER));
  const fraction = f32x4.sub(x, f32x4.sub(shifted, f32x4.splat(ROUNDER)));
  // Taylor's series: the coefficients are (ln 2)ⁿ / n!.
  let sum = f32x4.splat(1.540353e-4);
  sum = f32x4.add(f32x4.mul(sum, fraction), f32x4.splat(1.3333558e-3));
  sum = f32x4.add(f32x4.mul(sum, fraction), f32x4.splat(9.6181291e-3));
  sum = f32x4.add(f32x4.mul(sum, fraction), f32x4.splat(5.5504109e-2));
  sum = f32x4.add(f32x4.mul(sum, fraction), f32x4.splat(2.4022651e-1));
  sum = f32x4.add(f32x4.mul(sum, fraction), f32x4.splat(<f32>Math.LN2));
  sum = f32x4.add(f32x4.mul(sum, fraction), f32x4.splat(1));
  return v128.and(i32x4.add(sum, i32x4.shl(shifted, 23)), f32x4.ge(x, f32x4.splat(-100)));
}
