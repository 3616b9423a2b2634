export * from "@svmface/image/assembly/features";
export { multiplyAdd, multiplyAddListed } from "@svmface/simd/assembly/multiply";
export * from "./normalise";

/** Turns `count` 16-bit integers into floats, times a factor. Writes up to three more. */
export function widen(target: usize, source: usize, count: i32, factor: f32): void {
  for (let i = 0; i < count; i += 4) {
    v128.store(
      target + i * 4,
      f32x4.mul(f32x4.convert_i32x4_s(v128.load16x4_s(source + i * 2)), f32x4.splat(factor)),
    );
  }
}

export function transpose(target: usize, source: usize, rows: i32, columns: i32): void {
  for (let row = 0; row < rows; row++) {
    for (let column = 0; column < columns; column++) {
      store<f32>(target + (column * rows + row) * 4, load<f32>(source + (row * columns + column) * 4));
    }
  }
}
