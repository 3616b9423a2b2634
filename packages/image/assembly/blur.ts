/**
 * Convolves both axes with 2 · radius + 1 weights, given in 32768ths. The edge repeats outward.
 * `scratch` holds 2 · (width + 2 · radius + 16) bytes.
 */
export function blur(
  target: usize,
  source: usize,
  width: i32,
  height: i32,
  weights: usize,
  radius: i32,
  scratch: usize,
): void {
  const row = scratch + radius * 2;
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x += 8) {
      let sum = i16x8.splat(0);
      for (let tap = 0; tap <= 2 * radius; tap++) {
        const pixels = v128.load8x8_u(source + min(max(y + tap - radius, 0), height - 1) * width + x);
        sum = i16x8.add(sum, i16x8.q15mulr_sat_s(i16x8.shl(pixels, 7), v128.load16_splat(weights + tap * 2)));
      }
      v128.store(row + x * 2, sum);
    }
    for (let i = 0; i < radius; i++) {
      store<i16>(scratch + i * 2, load<i16>(row));
      store<i16>(row + (width + i) * 2, load<i16>(row + (width - 1) * 2));
    }
    for (let x = 0; x < width; x += 8) {
      let sum = i16x8.splat(64);
      for (let tap = 0; tap <= 2 * radius; tap++) {
        const term = i16x8.q15mulr_sat_s(
          v128.load(scratch + (x + tap) * 2),
          v128.load16_splat(weights + tap * 2),
        );
        sum = i16x8.add_sat_s(sum, term);
      }
      sum = i16x8.shr_u(sum, 7);
      v128.store64_lane(target + y * width + x, i8x16.narrow_i16x8_u(sum, sum), 0);
    }
  }
}
