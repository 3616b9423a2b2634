/** Four RGBA pixels to their luma (BT.601, in 256ths), one in each 32-bit lane. */
function luma(pixels: v128): v128 {
  const redAndBlue = i32x4.dot_i16x8_s(v128.and(pixels, i16x8.splat(255)), i32x4.splat((29 << 16) | 77));
  const green = i32x4.dot_i16x8_s(i16x8.shr_u(pixels, 8), i32x4.splat(150));
  return i32x4.shr_u(i32x4.add(i32x4.add(redAndBlue, green), i32x4.splat(128)), 8);
}

function loadPixels(address: usize, channels: i32): v128 {
  const bytes = v128.load(address);
  return channels === 4
    ? bytes
    : i8x16.shuffle(bytes, bytes, 0, 1, 2, 2, 3, 4, 5, 5, 6, 7, 8, 8, 9, 10, 11, 11);
}

/** Converts `count` pixels of 3 or 4 channels. Writes up to 15 bytes past the end. */
export function toGrey(target: usize, source: usize, count: i32, channels: i32): void {
  const quad: usize = 4 * channels;
  for (const end = target + count; target < end; target += 16, source += 4 * quad) {
    const low = i16x8.narrow_i32x4_u(
      luma(loadPixels(source, channels)),
      luma(loadPixels(source + quad, channels)),
    );
    const high = i16x8.narrow_i32x4_u(
      luma(loadPixels(source + 2 * quad, channels)),
      luma(loadPixels(source + 3 * quad, channels)),
    );
    v128.store(target, i8x16.narrow_i16x8_u(low, high));
  }
}
