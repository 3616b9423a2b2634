import { accumulate } from "./table";

export { placeCorners, writeDots } from "./pattern";

/** The float64 table of an image's bytes, or of their squares. */
export function integrate(table: usize, pixels: usize, width: i32, height: i32, squared: bool): void {
  for (let y = 0; y < height; y++) {
    const row = table + ((y + 1) * (width + 1) + 1) * 8;
    for (let x = 0; x < width; x += 4) {
      let values = i32x4.extend_low_i16x8_u(
        i16x8.extend_low_i8x16_u(v128.load32_zero(pixels + y * width + x)),
      );
      if (squared) values = i32x4.dot_i16x8_s(values, values);
      v128.store(row + x * 8, f64x2.convert_low_i32x4_s(values));
      v128.store(row + x * 8, f64x2.convert_low_i32x4_s(v128.shuffle<i64>(values, values, 1, 1)), 16);
    }
  }
  accumulate<f64>(table, width, height);
}
