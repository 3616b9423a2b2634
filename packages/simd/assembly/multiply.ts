function addTo(target: usize, low: v128, high: v128): void {
  v128.store(target, f32x4.add(v128.load(target), low));
  v128.store(target, f32x4.add(v128.load(target, 16), high), 16);
}

/**
 * C += A·B in float32, where C is rows × columns and A is rows × depth. `rows` is a multiple of 4 and `columns` of 8.
 * Strides are in bytes. A has one for each axis, so that it can be read transposed.
 */
export function multiplyAdd(
  c: usize,
  cStride: usize,
  a: usize,
  aRowStride: usize,
  aDepthStride: usize,
  b: usize,
  bStride: usize,
  rows: i32,
  columns: i32,
  depth: i32,
): void {
  for (let column = 0; column < columns; column += 8) {
    for (let row = 0; row < rows; row += 4) {
      let low0 = f32x4.splat(0);
      let low1 = low0;
      let low2 = low0;
      let low3 = low0;
      let high0 = low0;
      let high1 = low0;
      let high2 = low0;
      let high3 = low0;
      let left = a + row * aRowStride;
      let right = b + column * 4;
      for (let step = depth; step > 0; step--) {
        const low = v128.load(right);
        const high = v128.load(right, 16);
        let factor = v128.load32_splat(left);
        low0 = f32x4.add(low0, f32x4.mul(factor, low));
        high0 = f32x4.add(high0, f32x4.mul(factor, high));
        factor = v128.load32_splat(left + aRowStride);
        low1 = f32x4.add(low1, f32x4.mul(factor, low));
        high1 = f32x4.add(high1, f32x4.mul(factor, high));
        factor = v128.load32_splat(left + 2 * aRowStride);
        low2 = f32x4.add(low2, f32x4.mul(factor, low));
        high2 = f32x4.add(high2, f32x4.mul(factor, high));
        factor = v128.load32_splat(left + 3 * aRowStride);
        low3 = f32x4.add(low3, f32x4.mul(factor, low));
        high3 = f32x4.add(high3, f32x4.mul(factor, high));
        left += aDepthStride;
        right += bStride;
      }
      const target = c + row * cStride + column * 4;
      addTo(target, low0, high0);
      addTo(target + cStride, low1, high1);
      addTo(target + 2 * cStride, low2, high2);
      addTo(target + 3 * cStride, low3, high3);
    }
  }
}
