// The matrix product C = A·B, for every package. A tile of 4 rows × 8 columns of C stays in eight registers. Each step
// loads 32 bytes of B and splats four bytes of each row of A, so no sum across lanes is ever needed.
//
// `rows` is a multiple of 4, `columns` of 8, and `steps` at least 1. Strides and offsets are in bytes.

/** A 32-bit lane holds one float, or two 16-bit integers whose products are summed. */
function addProduct<Sum>(sum: v128, a: v128, b: v128): v128 {
  return isFloat<Sum>() ? f32x4.add(sum, f32x4.mul(a, b)) : i32x4.add(sum, i32x4.dot_i16x8_s(a, b));
}

// An axis of a matrix is given by a stride, or by the address of a list of 32-bit offsets. They are told apart as
// types, so that each gets a loop of its own.
type Stride = i32;
type List = u32;

function isListed<Axis>(): bool {
  return !isSigned<Axis>();
}

function offsetAlong<Axis>(axis: usize, index: i32): usize {
  return isListed<Axis>() ? load<usize>(axis + index * 4) : axis * index;
}

/** Floats are added to C, and integers replace it. With both loads first, newer engines can join the halves into 256 bits. */
function put<Sum>(target: usize, low: v128, high: v128): void {
  const first = isFloat<Sum>() ? f32x4.add(v128.load(target), low) : low;
  const second = isFloat<Sum>() ? f32x4.add(v128.load(target, 16), high) : high;
  v128.store(target, first);
  v128.store(target, second, 16);
}

function multiply<Sum, Axis>(
  c: usize,
  cRows: usize,
  a: usize,
  aRows: usize,
  aSteps: usize,
  b: usize,
  bStride: usize,
  rows: i32,
  columns: i32,
  steps: i32,
): void {
  for (let row = 0; row < rows; row += 4) {
    const a0 = a + offsetAlong<Axis>(aRows, row);
    const a1 = a + offsetAlong<Axis>(aRows, row + 1);
    const a2 = a + offsetAlong<Axis>(aRows, row + 2);
    const a3 = a + offsetAlong<Axis>(aRows, row + 3);
    for (let column: usize = 0; column < <usize>columns * 4; column += 32) {
      let low0 = i32x4.splat(0);
      let low1 = low0;
      let low2 = low0;
      let low3 = low0;
      let high0 = low0;
      let high1 = low0;
      let high2 = low0;
      let high3 = low0;
      let right = b + column;
      let cursor: usize = isListed<Axis>() ? aSteps : 0;
      const end = right + steps * bStride;
      do {
        const offset = isListed<Axis>() ? load<usize>(cursor) : cursor;
        const low = v128.load(right);
        const high = v128.load(right, 16);
        let factor = v128.load32_splat(a0 + offset);
        low0 = addProduct<Sum>(low0, factor, low);
        high0 = addProduct<Sum>(high0, factor, high);
        factor = v128.load32_splat(a1 + offset);
        low1 = addProduct<Sum>(low1, factor, low);
        high1 = addProduct<Sum>(high1, factor, high);
        factor = v128.load32_splat(a2 + offset);
        low2 = addProduct<Sum>(low2, factor, low);
        high2 = addProduct<Sum>(high2, factor, high);
        factor = v128.load32_splat(a3 + offset);
        low3 = addProduct<Sum>(low3, factor, low);
        high3 = addProduct<Sum>(high3, factor, high);
        cursor += isListed<Axis>() ? 4 : aSteps;
        right += bStride;
      } while (right < end);
      put<Sum>(c + column + offsetAlong<Axis>(cRows, row), low0, high0);
      put<Sum>(c + column + offsetAlong<Axis>(cRows, row + 1), low1, high1);
      put<Sum>(c + column + offsetAlong<Axis>(cRows, row + 2), low2, high2);
      put<Sum>(c + column + offsetAlong<Axis>(cRows, row + 3), low3, high3);
    }
  }
}

/** C += A·B in float32, where A is rows × depth. A has a stride for each axis, so that it can be read transposed. */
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
  if (depth === 0) return;
  multiply<f32, Stride>(c, cStride, a, aRowStride, aDepthStride, b, bStride, rows, columns, depth);
}

/**
 * Like `multiplyAdd`, for matrices that lie scattered, as the windows of an image do. `cRows`, `aRows` and `aSteps` are
 * lists of offsets: A's entry (i, k) is at a + aRows[i] + aSteps[k]. Rows of C may overlap.
 */
export function multiplyAddListed(
  c: usize,
  cRows: usize,
  a: usize,
  aRows: usize,
  aSteps: usize,
  b: usize,
  bStride: usize,
  rows: i32,
  columns: i32,
  depth: i32,
): void {
  multiply<f32, List>(c, cRows, a, aRows, aSteps, b, bStride, rows, columns, depth);
}

/**
 * C = A·B from 16-bit integers to 32-bit ones, with lists as in `multiplyAddListed`. A step is a pair of neighbouring
 * entries of A, and a row of B holds that pair's two factors side by side for each column.
 */
export function multiplyShorts(
  c: usize,
  cRows: usize,
  a: usize,
  aRows: usize,
  aSteps: usize,
  b: usize,
  bStride: usize,
  rows: i32,
  columns: i32,
  pairs: i32,
): void {
  multiply<i32, List>(c, cRows, a, aRows, aSteps, b, bStride, rows, columns, pairs);
}
