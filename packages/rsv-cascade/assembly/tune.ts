// The element-wise steps of joint tuning; src/tune/region.ts says how they fit together. Matrices are float32, have a
// row for each example and a column for each vector, and their strides are in bytes.
import { exp2 } from "@svmface/simd/assembly/exp";

/** Copies the listed columns of a batch, times `scale`, and stores each row's squared length. */
export function gather(
  target: usize,
  stride: usize,
  lengths: usize,
  batch: usize,
  batchStride: usize,
  rows: i32,
  columns: usize,
  centre: usize,
  count: i32,
  scale: f32,
): void {
  for (let row = 0; row < rows; row++, target += stride, batch += batchStride) {
    let length: f32 = 0;
    for (let at: usize = 0; at < <usize>count * 4; at += 4) {
      const value = (load<f32>(batch + load<i32>(columns + at) * 4) - load<f32>(centre + at)) * scale;
      store<f32>(target + at, value);
      length += value * value;
    }
    store<f32>(lengths + row * 4, length);
  }
}

/** Turns dot products into kernel values, and those into standard scores of their column. */
export function activate(
  values: usize,
  stride: usize,
  rows: i32,
  columns: i32,
  rowLengths: usize,
  vectors: usize,
  dimension: i32,
  means: usize,
  deviations: usize,
): void {
  const zero = f32x4.splat(0);
  const share = f32x4.splat(1 / <f32>rows);
  for (let column: usize = 0; column < <usize>columns * 4; column += 16) {
    let vectorLengths = zero;
    for (let i = 0; i < dimension; i++) {
      const coordinates = v128.load(vectors + i * stride + column);
      vectorLengths = f32x4.add(vectorLengths, f32x4.mul(coordinates, coordinates));
    }
    const first = values + column;
    const end = first + rows * stride;
    let sum = zero;
    for (let at = first, length = rowLengths; at < end; at += stride, length += 4) {
      const dots = v128.load(at);
      const closeness = f32x4.sub(f32x4.add(dots, dots), f32x4.add(vectorLengths, v128.load32_splat(length)));
      const kernels = exp2(f32x4.mul(closeness, f32x4.splat(<f32>Math.LOG2E)));
      v128.store(at, kernels);
      sum = f32x4.add(sum, kernels);
    }
    const mean = f32x4.mul(sum, share);
    let squares = f32x4.splat(1e-30);
    for (let at = first; at < end; at += stride) {
      const centred = f32x4.sub(v128.load(at), mean);
      squares = f32x4.add(squares, f32x4.mul(centred, centred));
    }
    const deviation = f32x4.sqrt(f32x4.mul(squares, share));
    const gain = f32x4.div(f32x4.splat(1), deviation);
    for (let at = first; at < end; at += stride)
      v128.store(at, f32x4.mul(f32x4.sub(v128.load(at), mean), gain));
    v128.store(means + column, mean);
    v128.store(deviations + column, deviation);
  }
}

/** Turns the loss's slopes against the standard scores into its slopes against the kernels' exponents. */
export function propagate(
  slopes: usize,
  scores: usize,
  stride: usize,
  rows: i32,
  columns: i32,
  means: usize,
  deviations: usize,
): void {
  const share = f32x4.splat(1 / <f32>rows);
  for (let column: usize = 0; column < <usize>columns * 4; column += 16) {
    const end = column + rows * stride;
    let shift = f32x4.splat(0);
    let stretch = shift;
    for (let at = column; at < end; at += stride) {
      shift = f32x4.add(shift, v128.load(slopes + at));
      stretch = f32x4.add(stretch, f32x4.mul(v128.load(slopes + at), v128.load(scores + at)));
    }
    shift = f32x4.mul(shift, share);
    stretch = f32x4.mul(stretch, share);
    const offset = f32x4.div(v128.load(means + column), v128.load(deviations + column));
    for (let at = column; at < end; at += stride) {
      const score = v128.load(scores + at);
      const slope = f32x4.sub(f32x4.sub(v128.load(slopes + at), shift), f32x4.mul(score, stretch));
      v128.store(slopes + at, f32x4.mul(slope, f32x4.add(score, offset)));
    }
  }
}

function toward(average: v128, value: v128, pace: f32): v128 {
  return f32x4.add(average, f32x4.mul(f32x4.sub(value, average), f32x4.splat(pace)));
}

/** One step of Adam. `values` is followed by its slopes, which are cleared, and by their two running moments. */
export function adamStep(
  values: usize,
  bytes: usize,
  rate: f32,
  keep: f32,
  meanPace: f32,
  squarePace: f32,
): void {
  for (let at = values; at < values + bytes; at += 16) {
    const slope = v128.load(at + bytes);
    const mean = toward(v128.load(at + 2 * bytes), slope, meanPace);
    const square = toward(v128.load(at + 3 * bytes), f32x4.mul(slope, slope), squarePace);
    const move = f32x4.div(mean, f32x4.add(f32x4.sqrt(square), f32x4.splat(1e-6)));
    v128.store(
      at,
      f32x4.sub(f32x4.mul(v128.load(at), f32x4.splat(keep)), f32x4.mul(move, f32x4.splat(rate))),
    );
    v128.store(at + bytes, f32x4.splat(0));
    v128.store(at + 2 * bytes, mean);
    v128.store(at + 3 * bytes, square);
  }
}
