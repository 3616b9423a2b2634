// The entry of this package's WebAssembly module: it picks each generic loop's types from a format.
import { dotFour, dotOne, listSteps } from "./dots";
import { combine, exponentiate, weigh } from "./functions";
import { encode, encodeWhole, interleave } from "./layout";

export { multiplyShorts } from "@svmface/simd/assembly/multiply";
export { polynomial, scatter, sigmoid } from "./functions";
export { encodeRounded } from "./layout";

// A format is the size of a value: 1 for bytes, 4 for float32 and 8 for float64.

export function encodeRow(
  format: i32,
  cells: usize,
  row: usize,
  columns: usize,
  count: i32,
  centre: usize,
): f64 {
  if (format === 1) return encode<u8>(cells, row, columns, count, centre);
  if (format === 4) return encode<f32>(cells, row, columns, count, centre);
  return encode<f64>(cells, row, columns, count, centre);
}

/** Like `encodeRow`, for all the first `count` columns. */
export function encodeWholeRow(format: i32, cells: usize, row: usize, count: i32, centre: usize): f64 {
  if (format === 1) return encodeWhole<u8>(cells, row, count, centre);
  if (format === 4) return encodeWhole<f32>(cells, row, count, centre);
  return encodeWhole<f64>(cells, row, count, centre);
}

export function interleaveRow(format: i32, panels: usize, index: i32, cells: usize, steps: i32): void {
  if (format === 1) interleave<u8>(panels, index, cells, steps);
  else if (format === 4) interleave<f32>(panels, index, cells, steps);
  else interleave<f64>(panels, index, cells, steps);
}

export function listNonzero(format: i32, list: usize, cells: usize, steps: i32): i32 {
  if (format === 1) return listSteps<u8>(list, cells, steps);
  return format === 4 ? listSteps<f32>(list, cells, steps) : listSteps<f64>(list, cells, steps);
}

export function dotsOfOne(format: i32, out: usize, panels: usize, count: i32, steps: i32, list: usize): void {
  if (format === 1) dotOne<u8>(out, panels, count, steps, list);
  else if (format === 4) dotOne<f32>(out, panels, count, steps, list);
  else dotOne<f64>(out, panels, count, steps, list);
}

export function dotsOfFour(
  format: i32,
  out: usize,
  panels: usize,
  count: i32,
  steps: i32,
  cells: usize,
): void {
  if (format === 1) dotFour<u8>(out, panels, count, steps, cells);
  else if (format === 4) dotFour<f32>(out, panels, count, steps, cells);
  else dotFour<f64>(out, panels, count, steps, cells);
}

export function distances(
  format: i32,
  outFormat: i32,
  out: usize,
  count: i32,
  dots: usize,
  term: usize,
  norms: usize,
  norm: f64,
): void {
  if (format === 4) combine<f32, f32>(out, count, dots, term, norms, <f32>norm);
  else if (format === 8) combine<f64, f64>(out, count, dots, term, norms, norm);
  else if (outFormat === 4) combine<i32, f32>(out, count, dots, term, norms, <i32>norm);
  else combine<i32, f64>(out, count, dots, term, norms, <i32>norm);
}

export function gaussian(format: i32, out: usize, values: usize, count: i32, gamma: f64, add: bool): void {
  if (format === 4) exponentiate<f32>(out, values, count, gamma, add);
  else exponentiate<f64>(out, values, count, gamma, add);
}

export function weightedSum(format: i32, values: usize, offsets: usize, weights: usize, quads: i32): f64 {
  return format === 4
    ? weigh<f32>(values, offsets, weights, quads)
    : weigh<f64>(values, offsets, weights, quads);
}
