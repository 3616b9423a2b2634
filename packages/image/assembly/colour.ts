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

/** The means of four squares of 2×2 pixels, as RGBA. */
function meanPixels(top: usize, bottom: usize, channels: i32): v128 {
  const left = i8x16.avgr_u(loadPixels(top, channels), loadPixels(bottom, channels));
  const right = i8x16.avgr_u(
    loadPixels(top + 4 * channels, channels),
    loadPixels(bottom + 4 * channels, channels),
  );
  return i8x16.avgr_u(v128.shuffle<i32>(left, right, 0, 2, 4, 6), v128.shuffle<i32>(left, right, 1, 3, 5, 7));
}

/** The factors are in 256ths and add up to 0, so that every grey gives exactly 128. */
function chroma(pixels: v128, red: i32, green: i32, blue: i32): v128 {
  const redAndBlue = i32x4.dot_i16x8_s(
    v128.and(pixels, i16x8.splat(255)),
    i32x4.splat((blue << 16) | (red & 0xffff)),
  );
  const rest = i32x4.dot_i16x8_s(i16x8.shr_u(pixels, 8), i32x4.splat(green & 0xffff));
  return i32x4.shr_u(i32x4.add(i32x4.add(redAndBlue, rest), i32x4.splat(128 * 256 + 128)), 8);
}

/** JPEG's Cb and Cr for each square of 2×2 pixels. An odd last row or column is dropped. Writes up to 3 bytes past the ends. */
export function toChroma(
  blue: usize,
  red: usize,
  source: usize,
  width: i32,
  height: i32,
  channels: i32,
): void {
  const halfWidth = width >> 1;
  for (let y = 0; y < height >> 1; y++) {
    let top = source + 2 * y * width * channels;
    for (let x = 0; x < halfWidth; x += 4, top += 8 * channels) {
      const pixels = meanPixels(top, top + width * channels, channels);
      const both = i16x8.narrow_i32x4_u(chroma(pixels, -43, -85, 128), chroma(pixels, 128, -107, -21));
      const bytes = i8x16.narrow_i16x8_u(both, both);
      v128.store32_lane(blue + y * halfWidth + x, bytes, 0);
      v128.store32_lane(red + y * halfWidth + x, bytes, 1);
    }
  }
}
