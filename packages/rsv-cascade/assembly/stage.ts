import { sumEach } from "@svmface/simd/assembly/lanes";

/** The most windows in a batch. */
export const BATCH = 256;

/** src/stages.ts writes these records. */
@unmanaged
export class Stage {
  /** The number of kernel values that it sums. */
  size!: i32;
  /** Padded with zeros to a multiple of four. */
  weights!: usize;
  bias!: f32;
  threshold!: f32;
}

/** The windows of one batch, which are numbered from 0, on their way through the stages. */
@unmanaged
export class Survivors {
  /** The numbers of the windows that no stage has rejected. The last is there four more times. */
  list!: usize;
  count!: i32;
  /** For every four vectors, a row that holds their four kernel values for each window. */
  values!: usize;
  valuesStride!: usize;
  /** For each window, its sum at the last stage that it reached, and the number of stages that it passed. */
  scores!: usize;
  depths!: usize;
}

function addProduct(sum: v128, weights: v128, values: usize): v128 {
  return f32x4.add(sum, f32x4.mul(weights, v128.load(values)));
}

/** Scores the surviving windows at stage number `index`, and keeps those that pass. */
export function applyStage(stage: Stage, index: i32, survivors: Survivors): void {
  const list = survivors.list;
  const listEnd = list + survivors.count * 4;
  const scores = survivors.scores;
  const depths = survivors.depths;
  const stride = survivors.valuesStride;
  const weightsEnd = stage.weights + stage.size * 4;
  for (let four = list; four < listEnd; four += 16) {
    const a = load<i32>(four);
    const b = load<i32>(four, 4);
    const c = load<i32>(four, 8);
    const d = load<i32>(four, 12);
    let sumA = f32x4.splat(0);
    let sumB = sumA;
    let sumC = sumA;
    let sumD = sumA;
    for (let at = stage.weights, row = survivors.values; at < weightsEnd; at += 16, row += stride) {
      const weights = v128.load(at);
      sumA = addProduct(sumA, weights, row + a * 16);
      sumB = addProduct(sumB, weights, row + b * 16);
      sumC = addProduct(sumC, weights, row + c * 16);
      sumD = addProduct(sumD, weights, row + d * 16);
    }
    const sums = f32x4.add(sumEach<f32>(sumA, sumB, sumC, sumD), f32x4.splat(stage.bias));
    v128.store32_lane(scores + a * 4, sums, 0);
    v128.store32_lane(scores + b * 4, sums, 1);
    v128.store32_lane(scores + c * 4, sums, 2);
    v128.store32_lane(scores + d * 4, sums, 3);
  }
  const threshold = stage.threshold;
  let kept = 0;
  for (let entry = list; entry < listEnd; entry += 4) {
    const window = load<i32>(entry);
    const passed = <i32>(load<f32>(scores + window * 4) >= threshold);
    store<u16>(depths + window * 2, index + passed);
    store<i32>(list + kept * 4, window);
    kept += passed;
  }
  setCount(survivors, kept);
}

/** Ends the list after `count` windows. Its last is repeated, so that loops can take four at a time. */
function setCount(survivors: Survivors, count: i32): void {
  const end = survivors.list + count * 4;
  if (count > 0) v128.store(end, v128.load32_splat(end - 4));
  survivors.count = count;
}

/** Starts a batch of `count` windows, whose results go to `scores` and `depths`. */
export function startBatch(survivors: Survivors, count: i32, scores: usize, depths: usize): void {
  for (let window = 0; window < count; window++) store<i32>(survivors.list + window * 4, window);
  setCount(survivors, count);
  // A short batch keeps its values close together. The odd cache line spreads the rows over the cache's sets.
  survivors.valuesStride = ((count + 7) & ~7) * 16 + 64;
  survivors.scores = scores;
  survivors.depths = depths;
}
