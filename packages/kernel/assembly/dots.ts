// Dot products of single rows with panels. Bytes give exact 32-bit integers; floats keep their type.
import { cellSize, PANEL, packedSize } from "./layout";

// One load of bytes widens to two vectors of cells; floats need a second load. Fewer loads leave registers for the sums.
function lowHalf<S>(loaded: v128): v128 {
  return sizeof<S>() === 1 ? i16x8.extend_low_i8x16_u(loaded) : loaded;
}

function highHalf<S>(loaded: v128, address: usize): v128 {
  return sizeof<S>() === 1 ? i16x8.extend_high_i8x16_u(loaded) : v128.load(address, 16);
}

function loadCell<S>(address: usize): v128 {
  return sizeof<S>() === 8 ? v128.load64_splat(address) : v128.load32_splat(address);
}

function addProduct<S>(sum: v128, a: v128, b: v128): v128 {
  if (sizeof<S>() === 1) return i32x4.add(sum, i32x4.dot_i16x8_s(a, b));
  return sizeof<S>() === 4 ? f32x4.add(sum, f32x4.mul(a, b)) : f64x2.add(sum, f64x2.mul(a, b));
}

function storePair(address: usize, low: v128, high: v128): void {
  v128.store(address, low);
  v128.store(address, high, 16);
}

/** Lists the cells that are not zero, each after its offset in a panel, behind their number, which it returns. */
export function listSteps<S>(list: usize, cells: usize, steps: i32): i32 {
  let count = 0;
  for (let step = 0; step < steps; step++) {
    const address = cells + step * cellSize<S>();
    const bits = sizeof<S>() === 8 ? load<u64>(address) : <u64>load<u32>(address);
    store<u32>(list + count * 12, step * PANEL * packedSize<S>(), 4);
    store<u64>(list + count * 12, bits, 8);
    count += i32(bits !== 0);
  }
  store<i32>(list, count);
  return count;
}

/** One listed row against `count` rows of panels. */
export function dotOne<S>(out: usize, panels: usize, count: i32, steps: i32, list: usize): void {
  const width: usize = sizeof<S>() === 1 ? 16 : 32;
  const end = list + load<i32>(list) * 12;
  for (let first = 0; first < count; first += <i32>(128 / cellSize<S>())) {
    const panel = panels + ((first & -PANEL) * steps + (first & (PANEL - 1))) * packedSize<S>();
    let sum0 = i32x4.splat(0);
    let sum1 = sum0;
    let sum2 = sum0;
    let sum3 = sum0;
    let sum4 = sum0;
    let sum5 = sum0;
    let sum6 = sum0;
    let sum7 = sum0;
    for (let entry = list; entry < end; entry += 12) {
      const lanes = panel + load<u32>(entry, 4);
      const cell = loadCell<S>(entry + 8);
      let loaded = v128.load(lanes);
      sum0 = addProduct<S>(sum0, cell, lowHalf<S>(loaded));
      sum1 = addProduct<S>(sum1, cell, highHalf<S>(loaded, lanes));
      loaded = v128.load(lanes + width);
      sum2 = addProduct<S>(sum2, cell, lowHalf<S>(loaded));
      sum3 = addProduct<S>(sum3, cell, highHalf<S>(loaded, lanes + width));
      loaded = v128.load(lanes + 2 * width);
      sum4 = addProduct<S>(sum4, cell, lowHalf<S>(loaded));
      sum5 = addProduct<S>(sum5, cell, highHalf<S>(loaded, lanes + 2 * width));
      loaded = v128.load(lanes + 3 * width);
      sum6 = addProduct<S>(sum6, cell, lowHalf<S>(loaded));
      sum7 = addProduct<S>(sum7, cell, highHalf<S>(loaded, lanes + 3 * width));
    }
    const target = out + first * cellSize<S>();
    storePair(target, sum0, sum1);
    storePair(target + 32, sum2, sum3);
    storePair(target + 64, sum4, sum5);
    storePair(target + 96, sum6, sum7);
  }
}

/** Four consecutive rows of cells against `count` rows of panels, giving four rows of `count` products. */
export function dotFour<S>(out: usize, panels: usize, count: i32, steps: i32, cells: usize): void {
  const stride = steps * cellSize<S>();
  const outStride = count * cellSize<S>();
  for (let first = 0; first < count; first += <i32>(32 / cellSize<S>())) {
    let lanes = panels + ((first & -PANEL) * steps + (first & (PANEL - 1))) * packedSize<S>();
    let low0 = i32x4.splat(0);
    let low1 = low0;
    let low2 = low0;
    let low3 = low0;
    let high0 = low0;
    let high1 = low0;
    let high2 = low0;
    let high3 = low0;
    let at = cells;
    do {
      const loaded = v128.load(lanes);
      const low = lowHalf<S>(loaded);
      const high = highHalf<S>(loaded, lanes);
      let cell = loadCell<S>(at);
      low0 = addProduct<S>(low0, cell, low);
      high0 = addProduct<S>(high0, cell, high);
      cell = loadCell<S>(at + stride);
      low1 = addProduct<S>(low1, cell, low);
      high1 = addProduct<S>(high1, cell, high);
      cell = loadCell<S>(at + 2 * stride);
      low2 = addProduct<S>(low2, cell, low);
      high2 = addProduct<S>(high2, cell, high);
      cell = loadCell<S>(at + 3 * stride);
      low3 = addProduct<S>(low3, cell, low);
      high3 = addProduct<S>(high3, cell, high);
      lanes += PANEL * packedSize<S>();
      at += cellSize<S>();
    } while (at < cells + stride);
    const target = out + first * cellSize<S>();
    storePair(target, low0, high0);
    storePair(target + outStride, low1, high1);
    storePair(target + 2 * outStride, low2, high2);
    storePair(target + 3 * outStride, low3, high3);
  }
}
