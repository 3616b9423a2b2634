// The rows and weights of the problem that src/linear/solver.ts states. Each row ends in a constant, for the bias.
import { levelBetween } from "../variables";

/** One variable and its row. src/linear/examples.ts writes the first six fields. */
@unmanaged
export class Example {
  /** The row's first entry among all rows' entries, and their number. */
  start!: i32;
  count!: i32;
  target!: f64;
  lower!: f64;
  upper!: f64;
  weight!: f64;
  /** The target less the decision value. */
  gradient!: f64;
  /** For Newton's method: the weight that this one is to stay near. */
  anchor!: f64;
  /** The row's product with Newton's direction. */
  slope!: f64;
  /** 1 over the row's length. */
  reach!: f64;
}
const EXAMPLE_BYTES = 72;

// Float64 values, with their columns' byte offsets unless the rows are dense. Dense rows are padded to fours.
let values: usize = 0;
let columns: usize = 0;
let examples: usize = 0;
export let count = 0;
export let epsilon: f64 = 0;
/** Σ w x, the address of its last entry, and the constant in that column. */
export let normal: usize = 0;
let last: usize = 0;
export let constant: f64 = 0;
/** About the geometric mean of the rows' lengths. */
export let usualLength: f64 = 0;
/** Room for two lists of examples' addresses. */
export let lists: usize = 0;

/** What the last `survey` found. */
let highest: f64 = 0;
let lowest: f64 = 0;
let level: f64 = 0;
let objective: f64 = 0;

export function surveyedGap(): f64 {
  return max(0, highest - lowest);
}

/** The largest gradient that some weight could follow. */
export function surveyedSlope(): f64 {
  return max(0, max(highest, -lowest));
}

export function surveyedLevel(): f64 {
  return level;
}

export function surveyedObjective(): f64 {
  return objective;
}

/** Σ w. */
export function total(): f64 {
  return load<f64>(last) / constant;
}

export function exampleAt(i: i32): Example {
  return changetype<Example>(examples + i * EXAMPLE_BYTES);
}

/** Without branches, which would be mispredicted. */
export function clamp(value: f64, low: f64, high: f64): f64 {
  return f64x2.extract_lane(
    f64x2.pmin(f64x2.pmax(f64x2.splat(value), f64x2.splat(low)), f64x2.splat(high)),
    0,
  );
}

export function dot(example: Example, vector: usize): f64 {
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

/** vector += factor · x. */
export function addTo(vector: usize, factor: f64, example: Example): void {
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

/** Adds `factor` times the square of each of the row's values to its column of `vector`, if there is one. Returns the row's squared norm. */
export function addSquares(vector: usize, example: Example, factor: f64): f64 {
  let sum: f64 = 0;
  for (let k = 0; k < example.count; k++) {
    const value = load<f64>(values + (example.start + k) * 8);
    sum += value * value;
    if (!vector) continue;
    const target = vector + (columns ? load<u32>(columns + (example.start + k) * 4) : k * 8);
    store<f64>(target, load<f64>(target) + factor * value * value);
  }
  return sum;
}

export function setWeight(example: Example, weight: f64): void {
  addTo(normal, weight - example.weight, example);
  example.weight = weight;
}

/** The gradient for a rise or a fall, which differ by the kink of ε|w|; infinite where the weight is at that bound. */
export function riseGradient(example: Example): f64 {
  const kink = select<f64>(epsilon, -epsilon, example.weight >= 0);
  return select<f64>(example.gradient - kink, -Infinity, example.weight < example.upper);
}

export function fallGradient(example: Example): f64 {
  const kink = select<f64>(epsilon, -epsilon, example.weight > 0);
  return select<f64>(example.gradient - kink, Infinity, example.weight > example.lower);
}

/** The weight after a change that stops at its bounds, and at 0, where its gradient jumps. */
export function changed(example: Example, change: f64): f64 {
  const weight = example.weight;
  return clamp(weight + change, weight > 0 ? 0 : example.lower, weight < 0 ? 0 : example.upper);
}

function isFree(example: Example): bool {
  return example.weight !== 0 && example.weight > example.lower && example.weight < example.upper;
}

/** Takes up a problem. `normalAddress` holds zeros, of which `lastAddress` is the one for the bias's column. */
export function beginLinear(
  valuesAddress: usize,
  columnsAddress: usize,
  examplesAddress: usize,
  exampleCount: i32,
  listsAddress: usize,
  normalAddress: usize,
  lastAddress: usize,
  lastValue: f64,
  tube: f64,
): void {
  values = valuesAddress;
  columns = columnsAddress;
  examples = examplesAddress;
  count = exampleCount;
  lists = listsAddress;
  normal = normalAddress;
  last = lastAddress;
  constant = lastValue;
  epsilon = tube;
  let exponents: f64 = 0;
  for (let i = 0; i < count; i++) {
    const length = sqrt(addSquares(0, exampleAt(i), 0));
    exampleAt(i).reach = 1 / length;
    exponents += <f64>(reinterpret<u64>(length) >> 52);
  }
  usualLength = reinterpret<f64>((<u64>(exponents / count)) << 52);
  sumRows();
}

/** Works out Σ w x afresh, without the rounding errors that its updates have gathered. */
export function sumRows(): void {
  memory.fill(normal, 0, last + 8 - normal);
  for (let i = 0; i < count; i++)
    if (exampleAt(i).weight !== 0) addTo(normal, exampleAt(i).weight, exampleAt(i));
}

/** Sets every gradient under the decision function x·vector, and sums them up. The objective holds where that is about `normal`. */
export function survey(vector: usize): void {
  let top: f64 = -Infinity;
  let bottom: f64 = Infinity;
  let freeSum: f64 = 0;
  let free = 0;
  objective = 0;
  for (let i = 0; i < count; i++) {
    const example = exampleAt(i);
    example.gradient = example.target - dot(example, vector);
    const rise = riseGradient(example);
    const fall = fallGradient(example);
    if (rise > top) top = rise;
    if (fall < bottom) bottom = fall;
    objective += epsilon * abs(example.weight) - (example.weight * (example.target + example.gradient)) / 2;
    if (!isFree(example)) continue;
    freeSum += rise;
    free++;
  }
  highest = top;
  lowest = bottom;
  level = free > 0 ? freeSum / free : levelBetween(top, bottom);
}

/** After a survey, brings a small Σ w to 0: through the free weights, and then through those that lose least by it. */
export function balance(): void {
  let free = 0;
  for (let i = 0; i < count; i++) free += i32(isFree(exampleAt(i)));
  for (let i = 0; i < count; i++) {
    const example = exampleAt(i);
    if (isFree(example)) setWeight(example, changed(example, -total() / free--));
  }
  for (let excess = total(); abs(excess) > 0; excess = total()) {
    let best = exampleAt(0);
    let most: f64 = -Infinity;
    for (let i = 0; i < count; i++) {
      const gain = excess < 0 ? riseGradient(exampleAt(i)) : -fallGradient(exampleAt(i));
      if (!(gain > most)) continue;
      most = gain;
      best = exampleAt(i);
    }
    // What is left may be mere rounding, which must not make a support vector.
    if (most === -Infinity || abs(excess) < 1e-11 * (best.upper - best.lower)) break;
    const wanted = best.weight - excess;
    setWeight(best, changed(best, -excess));
    if (best.weight === wanted) break;
  }
  store<f64>(last, 0);
}
