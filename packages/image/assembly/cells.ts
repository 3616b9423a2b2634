// Feature maps. A gradient cell is 4×4 pixels, and holds the edge strength in eight directions: one register.
import { ROUNDER } from "@svmface/simd/assembly/exp";
import { sumEach } from "@svmface/simd/assembly/lanes";

/** Widens `count` pixels to 16 bits. Writes up to 14 bytes past the end. */
export function pixelCells(cells: usize, pixels: usize, count: i32): void {
  for (let i = 0; i < count; i += 8) v128.store(cells + i * 2, v128.load8x8_u(pixels + i));
}

/** Diagonal neighbours are √2 times as far apart, so their difference counts about three quarters. */
function diagonal(from: v128, to: v128): v128 {
  const rise = i8x16.sub_sat_u(to, from);
  return i8x16.avgr_u(rise, i8x16.avgr_u(rise, i8x16.splat(0)));
}

/** For every 16 pixels of a row: eight registers, each the rise in one direction less half the steepest rise. */
function respond(target: usize, above: usize, width: usize, blocks: i32): void {
  for (const end = target + blocks * 128; target < end; target += 128, above += 16) {
    const below = above + 2 * width;
    const east = i8x16.sub_sat_u(v128.load(above + width, 2), v128.load(above + width));
    const west = i8x16.sub_sat_u(v128.load(above + width), v128.load(above + width, 2));
    const south = i8x16.sub_sat_u(v128.load(below, 1), v128.load(above, 1));
    const north = i8x16.sub_sat_u(v128.load(above, 1), v128.load(below, 1));
    const southEast = diagonal(v128.load(above), v128.load(below, 2));
    const northWest = diagonal(v128.load(below, 2), v128.load(above));
    const southWest = diagonal(v128.load(above, 2), v128.load(below));
    const northEast = diagonal(v128.load(below), v128.load(above, 2));
    const steepest = i8x16.max_u(
      i8x16.max_u(v128.or(east, west), v128.or(south, north)),
      i8x16.max_u(v128.or(southEast, northWest), v128.or(southWest, northEast)),
    );
    const half = i8x16.sub(steepest, i8x16.avgr_u(steepest, i8x16.splat(0)));
    v128.store(target, i8x16.sub_sat_u(east, half));
    v128.store(target, i8x16.sub_sat_u(southEast, half), 16);
    v128.store(target, i8x16.sub_sat_u(south, half), 32);
    v128.store(target, i8x16.sub_sat_u(southWest, half), 48);
    v128.store(target, i8x16.sub_sat_u(west, half), 64);
    v128.store(target, i8x16.sub_sat_u(northWest, half), 80);
    v128.store(target, i8x16.sub_sat_u(north, half), 96);
    v128.store(target, i8x16.sub_sat_u(northEast, half), 112);
  }
}

/**
 * Sums four rows of responses in 2×2 squares, and weighs those 1, 3, 3, 1 down the cell. The upper half of the sum
 * waits in `carry` for the next four rows.
 */
function poolDown(responses: usize, stride: usize, carry: usize): v128 {
  const upper = i16x8.extadd_pairwise_i8x16_u(
    i8x16.add_sat_u(v128.load(responses), v128.load(responses + stride)),
  );
  const lower = i16x8.extadd_pairwise_i8x16_u(
    i8x16.add_sat_u(v128.load(responses + 2 * stride), v128.load(responses + 3 * stride)),
  );
  const both = i16x8.add(upper, lower);
  const sum = i16x8.add(i16x8.add(v128.load(carry), both), i16x8.add(upper, upper));
  v128.store(carry, i16x8.add(both, i16x8.add(lower, lower)));
  return sum;
}

function zipLow(a: v128, b: v128): v128 {
  return v128.shuffle<i16>(a, b, 0, 8, 1, 9, 2, 10, 3, 11);
}

function zipHigh(a: v128, b: v128): v128 {
  return v128.shuffle<i16>(a, b, 4, 12, 5, 13, 6, 14, 7, 15);
}

/** The last two steps of an 8×8 transposition, for four of its columns. */
function storeColumns(target: usize, a: v128, b: v128, c: v128, d: v128): void {
  const abLow = v128.shuffle<i32>(a, b, 0, 4, 1, 5);
  const cdLow = v128.shuffle<i32>(c, d, 0, 4, 1, 5);
  const abHigh = v128.shuffle<i32>(a, b, 2, 6, 3, 7);
  const cdHigh = v128.shuffle<i32>(c, d, 2, 6, 3, 7);
  v128.store(target, v128.shuffle<i64>(abLow, cdLow, 0, 2));
  v128.store(target, v128.shuffle<i64>(abLow, cdLow, 1, 3), 16);
  v128.store(target, v128.shuffle<i64>(abHigh, cdHigh, 0, 2), 32);
  v128.store(target, v128.shuffle<i64>(abHigh, cdHigh, 1, 3), 48);
}

/** Pools downward, and leaves one register of eight directions for every two pixel columns. */
function poolRows(target: usize, responses: usize, stride: usize, carry: usize): void {
  for (let at: usize = 0; at < stride; at += 128) {
    const d0 = poolDown(responses + at, stride, carry + at);
    const d1 = poolDown(responses + at + 16, stride, carry + at + 16);
    const d2 = poolDown(responses + at + 32, stride, carry + at + 32);
    const d3 = poolDown(responses + at + 48, stride, carry + at + 48);
    const d4 = poolDown(responses + at + 64, stride, carry + at + 64);
    const d5 = poolDown(responses + at + 80, stride, carry + at + 80);
    const d6 = poolDown(responses + at + 96, stride, carry + at + 96);
    const d7 = poolDown(responses + at + 112, stride, carry + at + 112);
    storeColumns(target + at, zipLow(d0, d1), zipLow(d2, d3), zipLow(d4, d5), zipLow(d6, d7));
    storeColumns(target + at + 64, zipHigh(d0, d1), zipHigh(d2, d3), zipHigh(d4, d5), zipHigh(d6, d7));
  }
}

/** Weighs four pooled columns 1, 3, 3, 1 into a cell. Returns four numbers that add up to its total. */
function poolAcross(cell: usize, pooled: usize): v128 {
  const inner = i16x8.add(v128.load(pooled, 16), v128.load(pooled, 32));
  const outer = i16x8.add(v128.load(pooled), v128.load(pooled, 48));
  const sum = i16x8.add(i16x8.add(outer, inner), i16x8.add(inner, inner));
  v128.store(cell, sum);
  return i32x4.extadd_pairwise_i16x8_s(sum);
}

/** Makes one row of cells, and their totals with the first and last repeated outward. */
function poolColumns(cells: usize, totals: usize, pooled: usize, columns: i32): void {
  for (let x = 0; x < columns; x += 4) {
    const cell = cells + x * 16;
    const from = pooled + x * 32;
    const a = poolAcross(cell, from);
    const b = poolAcross(cell + 16, from + 32);
    const c = poolAcross(cell + 32, from + 64);
    v128.store(totals + x * 4, sumEach<i32>(a, b, c, poolAcross(cell + 48, from + 96)), 4);
  }
  store<i32>(totals, load<i32>(totals, 4));
  store<i32>(totals + columns * 4, load<i32>(totals + columns * 4), 4);
}

function smooth(a: v128, b: v128, c: v128): v128 {
  return i32x4.add(i32x4.add(a, c), i32x4.add(b, b));
}

function smoothAcross(totals: usize): v128 {
  return smooth(v128.load(totals), v128.load(totals, 4), v128.load(totals, 8));
}

function rootOf(values: v128, gain: v128): v128 {
  return f32x4.add(f32x4.sqrt(f32x4.mul(f32x4.convert_i32x4_s(values), gain)), f32x4.splat(ROUNDER));
}

/** Each value becomes 127 · √(value / (the mean total around its cell + floor)), which is below 255. */
function normalise(
  cells: usize,
  columns: i32,
  above: usize,
  level: usize,
  below: usize,
  gains: usize,
  floor: i32,
): void {
  for (let at: usize = 0; at < <usize>columns * 4; at += 16) {
    const around = smooth(smoothAcross(above + at), smoothAcross(level + at), smoothAcross(below + at));
    const divisor = f32x4.convert_i32x4_s(i32x4.add(around, i32x4.splat(16 * floor)));
    v128.store(gains + at, f32x4.div(f32x4.splat(16 * 127 * 127), divisor));
  }
  for (const end = cells + columns * 16; cells < end; cells += 16, gains += 4) {
    const gain = v128.load32_splat(gains);
    const low = v128.and(rootOf(v128.load16x4_u(cells), gain), i32x4.splat(255));
    const high = v128.and(rootOf(v128.load16x4_u(cells, 8), gain), i32x4.splat(255));
    v128.store(cells, i16x8.narrow_i32x4_u(low, high));
  }
}

/**
 * The cells of an image of (4 · columns + 6) × (4 · rows + 6) pixels. Writes up to 48 bytes past the end.
 * `scratch` holds (columns + 8) · (200 + 4 · rows) bytes.
 */
export function gradientCells(
  cells: usize,
  pixels: usize,
  columns: i32,
  rows: i32,
  floor: i32,
  scratch: usize,
): void {
  const width: usize = 4 * columns + 6;
  const blocks = (columns + 4) >> 2;
  const stride: usize = blocks * 128;
  const carry = scratch + 4 * stride;
  const pooled = carry + stride;
  const totals = pooled + stride + 64;
  const totalsStride: usize = (columns + 8) * 4;

  for (let y = -1; y < rows; y++) {
    for (let line = 0; line < 4; line++) {
      respond(scratch + line * stride, pixels + (4 * y + 4 + line) * width, width, blocks);
    }
    poolRows(pooled, scratch, stride, carry);
    if (y >= 0) poolColumns(cells + y * columns * 16, totals + y * totalsStride, pooled, columns);
  }
  for (let y = 0; y < rows; y++) {
    const above = totals + max(y - 1, 0) * totalsStride;
    const below = totals + min(y + 1, rows - 1) * totalsStride;
    normalise(cells + y * columns * 16, columns, above, totals + y * totalsStride, below, scratch, floor);
  }
}
