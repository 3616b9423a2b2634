// A summed-area table over columns × rows values has one more column and row, both zero. Entry (x, y) is the sum of
// the values above and to the left of it.
import { sumEach } from "@svmface/simd/assembly/lanes";

/** Turns a table that holds the values themselves, from its second row and column on, into their sums. */
export function accumulate<T extends number>(table: usize, columns: i32, rows: i32): void {
  const stride: usize = (columns + 1) * sizeof<T>();
  memory.fill(table, 0, stride);
  for (let row = table + stride; row <= table + rows * stride; row += stride) {
    let sum = <T>0;
    store<T>(row, sum);
    for (let entry = row + sizeof<T>(); entry < row + stride; entry += sizeof<T>()) {
      sum = <T>(sum + load<T>(entry));
      store<T>(entry, sum + load<T>(entry - stride));
    }
  }
}

/** The sum over a rectangle, given its first corner's address and the byte distances to the other corners. */
export function rectangle(corner: usize, across: usize, down: usize): i32 {
  return (
    load<i32>(corner + down + across) -
    load<i32>(corner + down) -
    load<i32>(corner + across) +
    load<i32>(corner)
  );
}

function addSquares(sum: v128, address: usize): v128 {
  const values = v128.load(address);
  return i32x4.add(sum, i32x4.dot_i16x8_s(values, values));
}

function cellEnergies(target: usize, cells: usize, columns: i32, channels: i32): void {
  const cellBytes: usize = channels * 2;
  if (channels % 8 === 0) {
    for (let x = 0; x < columns; x += 4) {
      let a = i32x4.splat(0);
      let b = a;
      let c = a;
      let d = a;
      const cell = cells + x * cellBytes;
      // Cells past the end of the row repeat the first, so that nothing is read out of bounds.
      const second = x + 1 < columns ? cellBytes : 0;
      const third = x + 2 < columns ? 2 * cellBytes : 0;
      const fourth = x + 3 < columns ? 3 * cellBytes : 0;
      for (let lanes = cell; lanes < cell + cellBytes; lanes += 16) {
        a = addSquares(a, lanes);
        b = addSquares(b, lanes + second);
        c = addSquares(c, lanes + third);
        d = addSquares(d, lanes + fourth);
      }
      v128.store(target + x * 4, sumEach<i32>(a, b, c, d));
    }
    return;
  }
  for (let x = 0; x < columns; x++) {
    let sum = 0;
    for (let at = cells + x * cellBytes; at < cells + (x + 1) * cellBytes; at += 2)
      sum += <i32>load<i16>(at) * load<i16>(at);
    store<i32>(target + x * 4, sum);
  }
}

/**
 * The table of the sums of squares of a map of 16-bit cells; it needs 12 spare bytes after it. Entries wrap around at
 * 2³², which leaves every rectangle's sum exact as long as that sum itself is below 2³².
 */
export function integrateSquares(table: usize, cells: usize, columns: i32, rows: i32, channels: i32): void {
  for (let y = 0; y < rows; y++) {
    cellEnergies(
      table + ((y + 1) * (columns + 1) + 1) * 4,
      cells + y * columns * channels * 2,
      columns,
      channels,
    );
  }
  accumulate<i32>(table, columns, rows);
}
