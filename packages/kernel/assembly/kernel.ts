// The entry of this package's WebAssembly module: it picks each generic loop's types from a format.
import { dotFour, dotOne, listSteps } from "./dots";
import { combine, exponentiate, weigh } from "./functions";
import { encode, encodeRounded, encodeWhole, interleave, Stage } from "./layout";

export { multiplyShorts } from "@svmface/simd/assembly/multiply";
export { polynomial, scatter, sigmoid } from "./functions";

// A format is the size of a value: 1 for bytes, 4 for float32 and 8 for float64.

// The encoders take the first `count` rows of a stage, and write their cells `cellBytes` apart and their squared norms as float64.

/** Takes the `width` listed columns, or the first so many if there is no list. */
export function encodeRows(
  format: i32,
  cells: usize,
  cellBytes: i32,
  norms: usize,
  address: usize,
  count: i32,
  columns: usize,
  width: i32,
): void {
  const stage = changetype<Stage>(address);
  const centre = stage.centre;
  for (let i = 0; i < count; i++, cells += cellBytes) {
    const row = stage.rows + i * stage.rowBytes;
    let norm: f64;
    if (columns) {
      if (format === 1) norm = encode<u8>(cells, row, columns, width, centre);
      else if (format === 4) norm = encode<f32>(cells, row, columns, width, centre);
      else norm = encode<f64>(cells, row, columns, width, centre);
    } else if (format === 1) norm = encodeWhole<u8>(cells, row, width, centre);
    else if (format === 4) norm = encodeWhole<f32>(cells, row, width, centre);
    else norm = encodeWhole<f64>(cells, row, width, centre);
    store<f64>(norms + i * 8, norm);
  }
}

export function encodeRoundedRows(
  cells: usize,
  cellBytes: i32,
  norms: usize,
  address: usize,
  count: i32,
  width: i32,
  scale: f64,
): void {
  const stage = changetype<Stage>(address);
  for (let i = 0; i < count; i++, cells += cellBytes)
    store<f64>(
      norms + i * 8,
      encodeRounded(cells, stage.rows + i * stage.rowBytes, width, stage.centre, scale),
    );
}

/** Makes `count` rows of cells the panels' rows from `first` on. */
export function interleaveRows(
  format: i32,
  panels: usize,
  first: i32,
  count: i32,
  cells: usize,
  steps: i32,
): void {
  for (let i = 0; i < count; i++) {
    if (format === 1) interleave<u8>(panels, first + i, cells + i * steps * 4, steps);
    else if (format === 4) interleave<f32>(panels, first + i, cells + i * steps * 4, steps);
    else interleave<f64>(panels, first + i, cells + i * steps * 8, steps);
  }
}

export function listNonzero(format: i32, list: usize, cells: usize, steps: i32): i32 {
  if (format === 1) return listSteps<u8>(list, cells, steps);
  return format === 4 ? listSteps<f32>(list, cells, steps) : listSteps<f64>(list, cells, steps);
}

/**
 * For each of `height` rows of cells, `count` dot products with the rows of the panels. The first `inFours` rows are taken
 * four at a time, and the others by their lists.
 */
export function dotRows(
  format: i32,
  out: usize,
  panels: usize,
  count: i32,
  steps: i32,
  cells: usize,
  lists: usize,
  height: i32,
  inFours: i32,
): void {
  const size = format === 8 ? 8 : 4;
  for (let i = 0; i < height; i += i < inFours ? 4 : 1) {
    const target = out + i * count * size;
    if (i < inFours) dotsOfFour(format, target, panels, count, steps, cells + i * steps * size);
    else dotsOfOne(format, target, panels, count, steps, lists + i * (steps + 1) * 12);
  }
}

function dotsOfOne(format: i32, out: usize, panels: usize, count: i32, steps: i32, list: usize): void {
  if (format === 1) dotOne<u8>(out, panels, count, steps, list);
  else if (format === 4) dotOne<f32>(out, panels, count, steps, list);
  else dotOne<f64>(out, panels, count, steps, list);
}

function dotsOfFour(format: i32, out: usize, panels: usize, count: i32, steps: i32, cells: usize): void {
  if (format === 1) dotFour<u8>(out, panels, count, steps, cells);
  else if (format === 4) dotFour<f32>(out, panels, count, steps, cells);
  else dotFour<f64>(out, panels, count, steps, cells);
}

/** Turns `height` rows of `count` dot products into rows of distances, `stride` values apart. Each has a float64 in `ownNorms`. */
export function distances(
  format: i32,
  outFormat: i32,
  out: usize,
  stride: i32,
  count: i32,
  height: i32,
  dots: usize,
  term: usize,
  norms: usize,
  ownNorms: usize,
): void {
  for (let i = 0; i < height; i++, out += stride * outFormat, dots += count * (format === 8 ? 8 : 4)) {
    const norm = load<f64>(ownNorms + i * 8);
    if (format === 4) combine<f32, f32>(out, count, dots, term, norms, <f32>norm);
    else if (format === 8) combine<f64, f64>(out, count, dots, term, norms, norm);
    else if (outFormat === 4) combine<i32, f32>(out, count, dots, term, norms, <i32>norm);
    else combine<i32, f64>(out, count, dots, term, norms, <i32>norm);
  }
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
