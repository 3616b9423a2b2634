import { exp2 } from "@svmface/simd/assembly/exp";
import { multiplyAdd } from "@svmface/simd/assembly/multiply";

/** Points are taken this many at a time, so that the second product finds them in the cache. */
const TILE = 32;
/** Bytes in one row of eight probes. */
const ROW = 32;
const terms = memory.data(TILE * ROW, 16);

/**
 * sums = pointsᵀ · (weights ∘ 2^(points · probes)), where `points` is count × depth, and `probes` and `sums` are
 * depth × 8. `count` and `depth` are multiples of 4.
 */
export function sumTerms(
  points: usize,
  weights: usize,
  count: i32,
  depth: i32,
  probes: usize,
  sums: usize,
): void {
  const stride = depth * 4;
  memory.fill(sums, 0, depth * ROW);
  for (let first = 0; first < count; first += TILE) {
    const rows = min(TILE, count - first);
    const tile = points + first * stride;
    memory.fill(terms, 0, TILE * ROW);
    multiplyAdd(terms, ROW, tile, stride, 4, probes, ROW, rows, 8, depth);
    for (let row = 0; row < rows; row++) {
      const weight = v128.load32_splat(weights + (first + row) * 4);
      const at = terms + row * ROW;
      v128.store(at, f32x4.mul(weight, exp2(v128.load(at))));
      v128.store(at, f32x4.mul(weight, exp2(v128.load(at, 16))), 16);
    }
    multiplyAdd(sums, ROW, tile, 4, stride, terms, ROW, depth, 8, rows);
  }
}
