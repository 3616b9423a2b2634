import { rectangle } from "@svmface/integral-image/assembly/table";
import { exp2 } from "@svmface/simd/assembly/exp";
import { sumEach } from "@svmface/simd/assembly/lanes";
import { Survivors } from "./stage";

/** Four vectors of one bank. src/pack.ts writes these records. */
@unmanaged
export class Group {
  /** The vectors' squared lengths. */
  norms!: v128;
  /** 16-bit values, interleaved: eight of the first vector, eight of the second, and so on. */
  vectors!: usize;
  x!: i32;
  y!: i32;
  columns!: i32;
  rows!: i32;
  /** −gamma / ln 2. */
  exponent!: f32;
}

/** The map being read, and where the windows of a batch lie on it. */
@unmanaged
export class Windows {
  cellBytes!: usize;
  rowBytes!: usize;
  tableRowBytes!: usize;
  /** For each window, the addresses of its first cell and of that cell's entry in the table of squares. */
  corners!: usize;
  /** Room for the offset of every eight values of a region. */
  offsets!: usize;
}

/** Lists where each eight values of the region lie, so that one flat loop can walk it. Returns the list's end. */
function listOffsets(group: Group, windows: Windows): usize {
  let end = windows.offsets;
  for (let y = group.y; y < group.y + group.rows; y++) {
    const start = y * windows.rowBytes + group.x * windows.cellBytes;
    for (let offset = start; offset < start + group.columns * windows.cellBytes; offset += 16, end += 4) {
      store<usize>(end, offset);
    }
  }
  return end;
}

/**
 * Stores the four dot products of every surviving window at `values` + 16 · its number. `multiplyShorts` needs eight
 * vectors over one region, and the stages that see the most windows have only four.
 */
function storeDots(group: Group, windows: Windows, survivors: Survivors, values: usize): void {
  const offsets = windows.offsets;
  const offsetsEnd = listOffsets(group, windows);
  const corners = windows.corners;
  const start = group.vectors;
  const listEnd = survivors.list + survivors.count * 4;

  // Windows go in pairs, and an odd one out pairs with itself.
  for (let pair = survivors.list; pair < listEnd; pair += 8) {
    const first = load<i32>(pair);
    const second = load<i32>(pair, 4);
    const firstCells = load<usize>(corners + first * 8);
    const secondCells = load<usize>(corners + second * 8);
    let a0 = i32x4.splat(0);
    let a1 = a0;
    let a2 = a0;
    let a3 = a0;
    let b0 = a0;
    let b1 = a0;
    let b2 = a0;
    let b3 = a0;
    let vectors = start;
    let entry = offsets;
    do {
      const offset = load<usize>(entry);
      const a = v128.load(firstCells + offset);
      const b = v128.load(secondCells + offset);
      let z = v128.load(vectors);
      a0 = i32x4.add(a0, i32x4.dot_i16x8_s(a, z));
      b0 = i32x4.add(b0, i32x4.dot_i16x8_s(b, z));
      z = v128.load(vectors, 16);
      a1 = i32x4.add(a1, i32x4.dot_i16x8_s(a, z));
      b1 = i32x4.add(b1, i32x4.dot_i16x8_s(b, z));
      z = v128.load(vectors, 32);
      a2 = i32x4.add(a2, i32x4.dot_i16x8_s(a, z));
      b2 = i32x4.add(b2, i32x4.dot_i16x8_s(b, z));
      z = v128.load(vectors, 48);
      a3 = i32x4.add(a3, i32x4.dot_i16x8_s(a, z));
      b3 = i32x4.add(b3, i32x4.dot_i16x8_s(b, z));
      vectors += 64;
      entry += 4;
    } while (entry < offsetsEnd);
    v128.store(values + first * 16, sumEach<i32>(a0, a1, a2, a3));
    v128.store(values + second * 16, sumEach<i32>(b0, b1, b2, b3));
  }
}

/** Turns those dot products into kernel values. In a loop of its own, the constants of `exp2` stay in registers. */
function finishKernels(group: Group, windows: Windows, survivors: Survivors, values: usize): void {
  const corners = windows.corners;
  const corner = group.y * windows.tableRowBytes + group.x * 4;
  const across: usize = group.columns * 4;
  const down = group.rows * windows.tableRowBytes;
  const norms = group.norms;
  const exponent = f32x4.splat(group.exponent);
  const listEnd = survivors.list + survivors.count * 4;
  let entry = survivors.list;
  do {
    const window = load<i32>(entry);
    const norm = rectangle(load<usize>(corners + window * 8, 4) + corner, across, down);
    const dots = v128.load(values + window * 16);
    const distances = i32x4.sub(i32x4.add(norms, i32x4.splat(norm)), i32x4.add(dots, dots));
    v128.store(values + window * 16, exp2(f32x4.mul(f32x4.convert_i32x4_s(distances), exponent)));
    entry += 4;
  } while (entry < listEnd);
}

/** Stores the group's four kernel values for every surviving window, of which there is at least one. */
export function evaluateGroup(group: Group, windows: Windows, survivors: Survivors, values: usize): void {
  storeDots(group, windows, survivors, values);
  finishKernels(group, windows, survivors, values);
}
