// A row is read in steps of one cell: a float, or two bytes. The rows that many others are compared with lie in
// panels, where one step of 32 rows is contiguous, so that each SIMD lane sums its own dot product.

export const PANEL = 32;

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
