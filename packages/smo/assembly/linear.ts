// Coordinate descent under the linear kernel: src/linear.ts states the problem and the method.
import { levelBetween } from "./variables";

/** One variable and its row, in a cache line. src/linear.ts writes the first six fields. */
@unmanaged
class Example {
  /** The row's first entry among all rows' entries, and their number. */
  start!: i32;
  count!: i32;
  target!: f64;
  lower!: f64;
  upper!: f64;
  weight!: f64;
  /** x·μ, where μ is the mean row. */
  alongMean!: f64;
  /** 1 over the objective's curvature along this weight. */
  reach!: f64;
}
const EXAMPLE_BYTES = 64;

// The rows: float64 values, with their columns' byte offsets unless they are dense. Dense rows are padded to fours.
let values: usize = 0;
let columns: usize = 0;
let examples: usize = 0;
let count = 0;
let epsilon: f64 = 0;
/** Σ w x, Σ w, and the former's product with μ. */
let normal: usize = 0;
let total: f64 = 0;
let normalAlongMean: f64 = 0;
let meanNorm: f64 = 0;
let bias: f64 = 0;
let penalty: f64 = 0;
/** The examples' addresses, of which the first `active` are still visited. */
let order: usize = 0;
let active = 0;
let random: u32 = 0;
let passes = 0;
/** The extreme gradients of the last pass, and the gap that the active variables are to reach. */
let highest: f64 = 0;
let lowest: f64 = 0;
let aim: f64 = 0;
let objective: f64 = 0;
let level: f64 = 0;

export function linearPasses(): i32 {
  return passes;
}

export function linearGap(): f64 {
  return max(0, highest - lowest);
}

/** These two are those of the last `settleLinear`. */
export function linearObjective(): f64 {
  return objective;
}

export function linearBias(): f64 {
  return level;
}

function exampleAt(i: i32): Example {
  return changetype<Example>(examples + i * EXAMPLE_BYTES);
}

function dot(example: Example, vector: usize): f64 {
  let value = values + example.start * 8;
  const end = value + example.count * 8;
  if (columns) {
    let sum: f64 = 0;
    for (let column = columns + example.start * 4; value < end; value += 8, column += 4)
      sum += load<f64>(value) * load<f64>(vector + load<u32>(column));
    return sum;
  }
  let low = f64x2.splat(0);
  let high = low;
  for (; value < end; value += 32, vector += 32) {
    low = f64x2.add(low, f64x2.mul(v128.load(value), v128.load(vector)));
    high = f64x2.add(high, f64x2.mul(v128.load(value, 16), v128.load(vector, 16)));
  }
  const sum = f64x2.add(low, high);
  return f64x2.extract_lane(sum, 0) + f64x2.extract_lane(sum, 1);
}

function addTo(vector: usize, factor: f64, example: Example): void {
  let value = values + example.start * 8;
  const end = value + example.count * 8;
  if (columns) {
    for (let column = columns + example.start * 4; value < end; value += 8, column += 4) {
      const target = vector + load<u32>(column);
      store<f64>(target, load<f64>(target) + factor * load<f64>(value));
    }
    return;
  }
  const factors = f64x2.splat(factor);
  for (; value < end; value += 32, vector += 32) {
    v128.store(vector, f64x2.add(v128.load(vector), f64x2.mul(factors, v128.load(value))));
    v128.store(vector, f64x2.add(v128.load(vector, 16), f64x2.mul(factors, v128.load(value, 16))), 16);
  }
}

function normOf(example: Example): f64 {
  let sum: f64 = 0;
  for (let k = example.start; k < example.start + example.count; k++)
    sum += load<f64>(values + k * 8) * load<f64>(values + k * 8);
  return sum;
}

function setWeight(example: Example, weight: f64): void {
  const change = weight - example.weight;
  example.weight = weight;
  addTo(normal, change, example);
  total += change;
  normalAlongMean += change * example.alongMean;
}

/** The gradient for a rise or a fall, which differ by the kink of ε|w|; infinite where the weight is at that bound. */
function riseGradient(example: Example, gradient: f64): f64 {
  return example.weight < example.upper ? gradient - (example.weight >= 0 ? epsilon : -epsilon) : -Infinity;
}

function fallGradient(example: Example, gradient: f64): f64 {
  return example.weight > example.lower ? gradient - (example.weight > 0 ? epsilon : -epsilon) : Infinity;
}

function visitAll(): void {
  active = count;
  highest = Infinity;
  lowest = -Infinity;
}

/** Prepares to solve from the examples' weights. `vector` is `width` zeros, and becomes Σ w x. */
export function beginLinear(
  valuesAddress: usize,
  columnsAddress: usize,
  examplesAddress: usize,
  exampleCount: i32,
  orderAddress: usize,
  vector: usize,
  width: i32,
  tube: f64,
  share: f64,
): void {
  values = valuesAddress;
  columns = columnsAddress;
  examples = examplesAddress;
  count = exampleCount;
  order = orderAddress;
  normal = vector;
  epsilon = tube;
  total = normalAlongMean = meanNorm = bias = 0;
  passes = 0;
  random = 1;
  visitAll();

  for (let i = 0; i < count; i++) addTo(vector, 1 / <f64>count, exampleAt(i));
  let variance: f64 = 0;
  for (let i = 0; i < count; i++) {
    const example = exampleAt(i);
    example.alongMean = dot(example, vector);
    example.reach = normOf(example);
    meanNorm += example.alongMean / count;
    variance += (example.reach - example.alongMean) / count;
  }
  memory.fill(vector, 0, width * 8);
  penalty = variance > 1e-12 * meanNorm ? share * variance : 1;
  for (let i = 0; i < count; i++) {
    const example = exampleAt(i);
    example.reach = 1 / (max(0, example.reach - 2 * example.alongMean + meanNorm) + penalty);
    store<usize>(order + i * 4, changetype<usize>(example));
    const weight = example.weight;
    example.weight = 0;
    if (weight !== 0) setWeight(example, weight);
  }
}

function shuffle(): void {
  let state = random;
  for (let i = active - 1; i > 0; i--) {
    state = state * 1664525 + 1013904223;
    const other = order + <u32>((<u64>state * (i + 1)) >> 32) * 4;
    const example = load<usize>(other);
    store<usize>(other, load<usize>(order + i * 4));
    store<usize>(order + i * 4, example);
  }
  random = state;
}

/** Moves each active weight to its best value, and sets aside those that the last pass shows to be settled. */
function pass(shrinking: bool, relax: f64): void {
  const floor = shrinking ? min(lowest, 0) : -Infinity;
  const ceiling = shrinking ? max(highest, 0) : Infinity;
  let top: f64 = -Infinity;
  let bottom: f64 = Infinity;
  shuffle();
  for (let i = 0; i < active; i++) {
    const example = changetype<Example>(load<usize>(order + i * 4));
    const centred = dot(example, normal) - normalAlongMean - total * (example.alongMean - meanNorm);
    const gradient = example.target - centred - bias - penalty * total;
    const rise = riseGradient(example, gradient);
    const fall = fallGradient(example, gradient);
    if (rise < floor && fall > ceiling) {
      store<usize>(order + i-- * 4, load<usize>(order + --active * 4));
      store<usize>(order + active * 4, changetype<usize>(example));
      continue;
    }
    if (rise > top) top = rise;
    if (fall < bottom) bottom = fall;
    const weight = example.weight;
    // A weight stops at 0, where its gradient jumps.
    if (rise > 0)
      setWeight(example, min(weight + relax * rise * example.reach, weight < 0 ? 0 : example.upper));
    else if (fall < 0)
      setWeight(example, max(weight + relax * fall * example.reach, weight > 0 ? 0 : example.lower));
  }
  bias += penalty * total;
  highest = top;
  lowest = bottom;
  passes++;
}

/**
 * Makes passes until one over all variables finds the gap within `goal`, and returns true. Returns false after pass
 * number `limit`, or after about `work` visits.
 */
export function descend(goal: f64, shrinking: bool, limit: i32, work: i32, relax: f64, ratio: f64): bool {
  while (passes < limit && work > 0) {
    const whole = active === count;
    work -= active + 1;
    pass(shrinking, relax);
    const error = max(max(highest, 0) - min(lowest, 0), abs(penalty * total));
    if (whole && error <= goal) return true;
    // Variables may have been set aside too soon, so all are visited again at each tenth of the gap.
    if (whole) aim = max(goal, error * ratio);
    else if (error <= aim) visitAll();
  }
  return false;
}

/** Brings the sum of the weights to 0, through those that lose least by it. */
function balance(): void {
  while (abs(total) > 0) {
    let best = exampleAt(0);
    let most: f64 = -Infinity;
    for (let i = 0; i < count; i++) {
      const example = exampleAt(i);
      const gradient = example.target - dot(example, normal);
      const gain = total < 0 ? riseGradient(example, gradient) : -fallGradient(example, gradient);
      if (gain <= most) continue;
      most = gain;
      best = example;
    }
    if (most === -Infinity) return;
    const wanted = best.weight - total;
    const weight = max(min(wanted, best.weight < 0 ? 0 : best.upper), best.weight > 0 ? 0 : best.lower);
    setWeight(best, weight);
    if (weight === wanted) total = 0;
  }
}

/** Makes the weights feasible, and measures their gap, bias and objective. `descend` may go on afterwards. */
export function settleLinear(): void {
  balance();
  active = count;
  highest = -Infinity;
  lowest = Infinity;
  objective = level = 0;
  let free = 0;
  for (let i = 0; i < count; i++) {
    const example = exampleAt(i);
    const sum = dot(example, normal);
    const rise = riseGradient(example, example.target - sum);
    const fall = fallGradient(example, example.target - sum);
    highest = max(highest, rise);
    lowest = min(lowest, fall);
    objective += example.weight * (sum / 2 - example.target) + epsilon * abs(example.weight);
    if (rise !== fall || example.weight === 0) continue;
    level += rise;
    free++;
  }
  level = free > 0 ? level / free : levelBetween(highest, lowest);
}
