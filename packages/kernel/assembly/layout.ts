// A row is read in steps of one cell: a float, or two bytes. The rows that many others are compared with lie in
// panels, where one step of 32 rows is contiguous, so that each SIMD lane sums its own dot product.
import { sumLanes } from "@svmface/simd/assembly/lanes";

export const PANEL = 32;

/** src/stage.ts writes these fields. Its rows are bytes or float64. */
@unmanaged
export class Stage {
  rows!: usize;
  rowBytes!: i32;
  centre!: usize;
}

/** Bytes in a cell of a single row, where bytes are widened to 16 bits, and in a dot product. */
export function cellSize<S>(): usize {
  return sizeof<S>() === 8 ? 8 : 4;
}

/** Bytes in a cell of a panel. */
export function packedSize<S>(): usize {
  return sizeof<S>() === 1 ? 2 : sizeof<S>();
}

/** Writes the listed columns of a row (bytes, or float64 less the centre) as cells. Returns their squared norm. */
export function encode<S>(cells: usize, row: usize, columns: usize, count: i32, centre: usize): f64 {
  let wholeNorm = 0;
  let norm: f64 = 0;
  for (let i: usize = 0; i < <usize>count; i++) {
    const column = load<u32>(columns + i * 4);
    if (sizeof<S>() === 1) {
      const value = <i32>load<u8>(row + column);
      store<i16>(cells + i * 2, value);
      wholeNorm += value * value;
    } else {
      const value = <S>(load<f64>(row + column * 8) - load<f64>(centre + column * 8));
      store<S>(cells + i * sizeof<S>(), value);
      norm += <f64>value * <f64>value;
    }
  }
  return norm + wholeNorm;
}

/** Like `encode`, for all columns in order. It may write up to 16 bytes too far, and needs zeros after the row and the centre. */
export function encodeWhole<S>(cells: usize, row: usize, count: i32, centre: usize): f64 {
  let norm = i32x4.splat(0);
  if (sizeof<S>() === 1) {
    for (let i = 0; i < count; i += 8) {
      const values = v128.load8x8_u(row + i);
      v128.store(cells + i * 2, values);
      norm = i32x4.add(norm, i32x4.dot_i16x8_s(values, values));
    }
    return sumLanes<i32>(norm);
  }
  for (let i = 0; i < count; i += 2) {
    let values = f64x2.sub(v128.load(row + i * 8), v128.load(centre + i * 8));
    if (sizeof<S>() === 4) {
      const narrow = f32x4.demote_f64x2_zero(values);
      v128.store64_lane(cells + i * 4, narrow, 0);
      values = f64x2.promote_low_f32x4(narrow);
    } else v128.store(cells + i * 8, values);
    norm = f64x2.add(norm, f64x2.mul(values, values));
  }
  return f64x2.extract_lane(norm, 0) + f64x2.extract_lane(norm, 1);
}

/** Like `encodeWhole`, from float64 to 16-bit integers: (row − centre) · scale, rounded. */
export function encodeRounded(cells: usize, row: usize, count: i32, centre: usize, scale: f64): f64 {
  // Adding this leaves the nearest whole number in the low bits.
  const rounder = f64x2.splat(6755399441055744);
  let norm = f64x2.splat(0);
  for (let i = 0; i < count; i += 2) {
    const values = f64x2.mul(
      f64x2.sub(v128.load(row + i * 8), v128.load(centre + i * 8)),
      f64x2.splat(scale),
    );
    const shifted = f64x2.add(values, rounder);
    v128.store32_lane(cells + i * 2, v128.shuffle<i16>(shifted, shifted, 0, 4, 0, 4, 0, 4, 0, 4), 0);
    const whole = f64x2.sub(shifted, rounder);
    norm = f64x2.add(norm, f64x2.mul(whole, whole));
  }
  return f64x2.extract_lane(norm, 0) + f64x2.extract_lane(norm, 1);
}

/** Makes `cells` the row `index` of the panels. */
export function interleave<S>(panels: usize, index: i32, cells: usize, steps: i32): void {
  let target = panels + ((index & -PANEL) * steps + (index & (PANEL - 1))) * packedSize<S>();
  for (let step = steps; step > 0; step--) {
    if (sizeof<S>() === 1) store<u16>(target, load<u16>(cells) | (load<u16>(cells, 2) << 8));
    else store<S>(target, load<S>(cells));
    target += PANEL * packedSize<S>();
    cells += cellSize<S>();
  }
}
