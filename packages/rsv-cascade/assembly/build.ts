// `points` is count × depth, and `probes` is depth × 8. `count` and `depth` are multiples of 4.
import { exp2 } from "@svmface/simd/assembly/exp";
import { multiplyAdd } from "@svmface/simd/assembly/multiply";

/** Points are taken this many at a time, so that the second product finds them in the cache. */
const TILE = 32;
/** Bytes in one row of eight probes. */
const ROW = 32;
const tileTerms = memory.data(TILE * ROW, 16);

/** Far from the centre, rounding can make an exponent positive, and by any amount. */
function gaussian(exponent: v128): v128 {
  return exp2(f32x4.pmin(exponent, f32x4.splat(0)));
}

/** terms = weights ∘ 2^(points · probes), which is count × 8. */
export function writeTerms(
  points: usize,
  weights: usize,
  count: i32,
  depth: i32,
  probes: usize,
  terms: usize,
): void {
  memory.fill(terms, 0, count * ROW);
  multiplyAdd(terms, ROW, points, depth * 4, 4, probes, ROW, count, 8, depth);
  for (let row = 0; row < count; row++) {
    const weight = v128.load32_splat(weights + row * 4);
    const at = terms + row * ROW;
    v128.store(at, f32x4.mul(weight, gaussian(v128.load(at))));
    v128.store(at, f32x4.mul(weight, gaussian(v128.load(at, 16))), 16);
  }
}

/** sums = pointsᵀ · terms, which is depth × 8. */
export function sumTerms(
  points: usize,
  weights: usize,
  count: i32,
  depth: i32,
  probes: usize,
  sums: usize,
): void {
  memory.fill(sums, 0, depth * ROW);
  for (let first = 0; first < count; first += TILE) {
    const rows = min(TILE, count - first);
    const tile = points + first * depth * 4;
    writeTerms(tile, weights + first * 4, rows, depth, probes, tileTerms);
    multiplyAdd(sums, ROW, tile, 4, depth * 4, tileTerms, ROW, depth, 8, rows);
  }
}
