// Learned features: a window's pixels made into the first layer's input, and the layers on 16-bit integers.
import { ROUNDER } from "@svmface/simd/assembly/exp";
import { sumLanes } from "@svmface/simd/assembly/lanes";
import { multiplyShorts } from "@svmface/simd/assembly/multiply";

/** Added to what divides the pixels, in grey levels. It keeps noise from looking sharp. */
const FLOOR: f32 = 4;

/** Eight bytes less a level in 128ths, times a gain in 65536ths: that is a value in 256ths. */
function scaled(bytes: usize, level: v128, gain: v128): v128 {
  return i16x8.q15mulr_sat_s(i16x8.sub(i16x8.shl(v128.load8x8_u(bytes), 7), level), gain);
}

function storePairs(target: usize, stride: usize, pairs: v128): void {
  v128.store32_lane(target, pairs, 0);
  v128.store32_lane(target + stride, pairs, 1);
  v128.store32_lane(target + 2 * stride, pairs, 2);
  v128.store32_lane(target + 3 * stride, pairs, 3);
}

/**
 * Turns a window of `side` × `side` pixels into blocks of 2×2. A block holds its four grey levels, less the window's mean
 * and over its deviation; and with 6 `channels` its two chroma values, over the brightness. A grey picture has no `blue`
 * and `red`, and gives zeros for them. Writes up to three blocks past the end.
 */
export function normaliseWindow(
  target: usize,
  grey: usize,
  blue: usize,
  red: usize,
  side: i32,
  channels: i32,
): void {
  const count = side * side;
  let sums = i32x4.splat(0);
  let squares = sums;
  for (let i = 0; i < count; i += 4) {
    const four = i16x8.extend_low_i8x16_u(v128.load32_zero(grey + i));
    sums = i32x4.add(sums, i32x4.extadd_pairwise_i16x8_u(four));
    squares = i32x4.add(squares, i32x4.dot_i16x8_s(four, four));
  }
  const mean = <f64>sumLanes<i32>(sums) / count;
  const deviation = <f32>sqrt(max(0, <f64>sumLanes<u32>(squares) / count - mean * mean));
  const level = i16x8.splat(<i16>(mean * 128 + 0.5));
  const gain = i16x8.splat(<i16>(<f32>65536 / (deviation + FLOOR) + 0.5));
  const neutral = i16x8.splat(128 << 7);
  const chromaGain = i16x8.splat(blue ? <i16>(<f32>65536 / (0.15 * <f32>mean + FLOOR) + 0.5) : 0);

  const blocks = side >> 1;
  const stride: usize = channels * 2;
  for (let y = 0; y < blocks; y++) {
    for (let x = 0; x < blocks; x += 4) {
      const block = target + (y * blocks + x) * stride;
      const top = grey + 2 * (y * side + x);
      storePairs(block, stride, scaled(top, level, gain));
      storePairs(block + 4, stride, scaled(top + side, level, gain));
      if (channels === 4) continue;
      const cb = scaled(blue + y * blocks + x, neutral, chromaGain);
      const cr = scaled(red + y * blocks + x, neutral, chromaGain);
      storePairs(block + 8, stride, v128.shuffle<i16>(cb, cr, 0, 8, 1, 9, 2, 10, 3, 11));
    }
  }
}

function roundToInteger(values: v128): v128 {
  return i32x4.sub(f32x4.add(values, f32x4.splat(ROUNDER)), f32x4.splat(ROUNDER));
}

/** Lays out rows of whole floats as `multiplyShorts` reads them: two rows to one, side by side. */
export function packWeights(target: usize, weights: usize, depth: i32, outputs: i32): void {
  const rowBytes: usize = outputs * 4;
  for (const end = weights + depth * rowBytes; weights < end; weights += 2 * rowBytes) {
    for (let at = weights; at < weights + rowBytes; at += 16, target += 16) {
      const first = v128.and(roundToInteger(v128.load(at)), i32x4.splat(0xffff));
      v128.store(target, v128.or(first, i32x4.shl(roundToInteger(v128.load(at + rowBytes)), 16)));
    }
  }
}

function affine(sums: usize, scales: usize, biases: usize): v128 {
  const exact = f32x4.add(
    f32x4.mul(f32x4.convert_i32x4_s(v128.load(sums)), v128.load(scales)),
    v128.load(biases),
  );
  return roundToInteger(f32x4.pmin(f32x4.pmax(exact, f32x4.splat(-32768)), f32x4.splat(32767)));
}

/** src/features/network.ts writes these records. */
@unmanaged
class Layer {
  input!: usize;
  /** Lists of offsets: of each place's inputs, of each pair among those, and of each place's outputs. */
  inputPlaces!: usize;
  inputPairs!: usize;
  outputPlaces!: usize;
  pairCount!: i32;
  weights!: usize;
  scales!: usize;
  biases!: usize;
  outputs!: i32;
  /** Where the input that is added to the first place's outputs lies, or 0. */
  shortcut!: usize;
  ceiling!: i32;
  /** Room for the sums of `placesAtOnce` places, and the list of their offsets. */
  sums!: usize;
  sumPlaces!: usize;
  placesAtOnce!: i32;
}

/** Scales the sums of the places from `first` to `end`, adds the shortcut, and keeps what lies from 0 to the ceiling. */
function activate(layer: Layer, output: usize, first: i32, end: i32): void {
  const ceiling = i16x8.splat(<i16>layer.ceiling);
  const scales = layer.scales;
  const biases = layer.biases;
  const shortcut = layer.shortcut;
  const length: usize = layer.outputs * 2;
  let sums = layer.sums;
  for (let place = first; place < end; place++) {
    const target = output + load<usize>(layer.outputPlaces + place * 4);
    const added = shortcut + load<usize>(layer.inputPlaces + place * 4);
    for (let at: usize = 0; at < length; at += 16, sums += 32) {
      let values = i16x8.narrow_i32x4_s(
        affine(sums, scales + 2 * at, biases + 2 * at),
        affine(sums + 16, scales + 2 * at + 16, biases + 2 * at + 16),
      );
      if (shortcut) values = i16x8.add_sat_s(values, v128.load(added + at));
      v128.store(target + at, i16x8.min_s(i16x8.max_s(values, i16x8.splat(0)), ceiling));
    }
  }
}

/** Computes a layer's outputs at its first `places` places. Its list of places is long enough to round that up to fours. */
export function runLayer(record: usize, output: usize, places: i32): void {
  const layer = changetype<Layer>(record);
  for (let first = 0; first < places; first += layer.placesAtOnce) {
    const end = min(places, first + layer.placesAtOnce);
    multiplyShorts(
      layer.sums,
      layer.sumPlaces,
      layer.input,
      layer.inputPlaces + first * 4,
      layer.inputPairs,
      layer.weights,
      layer.outputs * 4,
      (end - first + 3) & ~3,
      layer.outputs,
      layer.pairCount,
    );
    activate(layer, output, first, end);
  }
}
