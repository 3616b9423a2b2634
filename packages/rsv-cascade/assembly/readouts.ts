import { multiplyAddListed } from "@svmface/simd/assembly/multiply";
import { Survivors } from "./stage";

/** src/pack.ts writes this record. */
@unmanaged
export class Readouts {
  /** Their number, rounded up to a multiple of 8. Each row below has this many floats. */
  width!: i32;
  groupCount!: i32;
  biases!: usize;
  /** A row for the first vector of each group, then for the second of each, and so on. */
  weights!: usize;
  /** Working memory: a word for each group; and for each of `BLOCK` windows, two words and four rows. */
  groupOffsets!: usize;
  windowOffsets!: usize;
  sumOffsets!: usize;
  sums!: usize;
}

/** Windows are read out this many at a time. */
const BLOCK = 16;

/**
 * Writes a row of read-outs for each surviving window, from `target` on. Each of a group's four lanes is summed apart, as
 * in a stage, so that the same weights give the same sum.
 */
export function readOut(readouts: Readouts, survivors: Survivors, target: usize): void {
  const width = readouts.width;
  const groupCount = readouts.groupCount;
  const rowBytes = width * 4;
  for (let group = 0; group < groupCount; group++) {
    store<usize>(readouts.groupOffsets + group * 4, group * survivors.valuesStride);
  }
  for (let first = 0; first < survivors.count; first += BLOCK) {
    const count = min(BLOCK, survivors.count - first);
    const rows = (count + 3) & ~3;
    for (let row = 0; row < rows; row++) {
      store<usize>(readouts.windowOffsets + row * 4, load<i32>(survivors.list + (first + row) * 4) * 16);
      store<usize>(readouts.sumOffsets + row * 4, row * 4 * rowBytes);
    }
    memory.fill(readouts.sums, 0, rows * 4 * rowBytes);
    for (let lane = 0; lane < 4; lane++) {
      multiplyAddListed(
        readouts.sums + lane * rowBytes,
        readouts.sumOffsets,
        survivors.values + lane * 4,
        readouts.windowOffsets,
        readouts.groupOffsets,
        readouts.weights + lane * groupCount * rowBytes,
        rowBytes,
        rows,
        width,
        groupCount,
      );
    }
    for (let row = 0; row < count; row++) {
      for (let column = 0; column < rowBytes; column += 16, target += 16) {
        const at = readouts.sums + row * 4 * rowBytes + column;
        const even = f32x4.add(v128.load(at), v128.load(at + 2 * rowBytes));
        const odd = f32x4.add(v128.load(at + rowBytes), v128.load(at + 3 * rowBytes));
        v128.store(target, f32x4.add(f32x4.add(even, odd), v128.load(readouts.biases + column)));
      }
    }
  }
}
