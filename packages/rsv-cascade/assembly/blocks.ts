// Runs stages of block vectors on summed-area tables. Windows go in batches, and each batch stage by stage.
import { placeCorners, writeDots } from "@svmface/integral-image/assembly/pattern";
import { exp2 } from "@svmface/simd/assembly/exp";
import { sumLanes } from "@svmface/simd/assembly/lanes";

export { integrate } from "@svmface/integral-image/assembly/integral-image";

/** src/blocks.ts writes these records. */
@unmanaged
class Vector {
  corners!: usize;
  end!: usize;
  /** −gamma / ln 2. */
  exponent!: f64;
  /** The squared length, at the current scale. */
  norm!: f64;
}

@unmanaged
class Stage {
  size!: i32;
  /** Padded with zeros to a multiple of four. */
  weights!: usize;
  bias!: f32;
  threshold!: f32;
}

@unmanaged
class Cascade {
  /** A pattern of ones, whose dot product with the squares is a window's squared length; then the cascade's own. */
  vectors!: usize;
  vectorCount!: i32;
  stages!: usize;
  stageCount!: i32;
  /** For every four vectors, a row that holds their kernel values for each window of the batch. */
  values!: usize;
  valuesStride!: usize;
  /** 24 bytes for each window of the batch. */
  scratch!: usize;
}

const BATCH = 256;
/** For each living window: its number in the batch, the offset of its first entry in a table, and its squared length. */
let alive: usize = 0;
let origins: usize = 0;
let norms: usize = 0;
let dots: usize = 0;

function vectorAt(cascade: Cascade, index: i32): Vector {
  return changetype<Vector>(cascade.vectors + index * offsetof<Vector>());
}

/** Two windows' squared distances from a vector, which are exact, times `exponent`. */
function powers(i: i32, norm: v128, exponent: v128): v128 {
  const dot = v128.load(dots + i * 8);
  const distances = f64x2.sub(f64x2.add(v128.load(norms + i * 8), norm), f64x2.add(dot, dot));
  return f32x4.demote_f64x2_zero(f64x2.mul(distances, exponent));
}

/** Stores a vector's kernel value for every living window at `values` + 16 · its number. */
function evaluateVector(vector: Vector, sums: usize, count: i32, growth: f64, values: usize): void {
  writeDots(dots, sums, origins, count, vector.corners, vector.end);
  const norm = f64x2.splat(vector.norm);
  const exponent = f64x2.splat(vector.exponent / growth);
  for (let i = 0; i < count; i += 4) {
    const kernels = exp2(v128.shuffle<f64>(powers(i, norm, exponent), powers(i + 2, norm, exponent), 0, 2));
    // Lanes past `count` hold stale but whole entries, so what they store is still true.
    v128.store32_lane(values + load<i32>(alive + i * 4) * 16, kernels, 0);
    v128.store32_lane(values + load<i32>(alive + i * 4, 4) * 16, kernels, 1);
    v128.store32_lane(values + load<i32>(alive + i * 4, 8) * 16, kernels, 2);
    v128.store32_lane(values + load<i32>(alive + i * 4, 12) * 16, kernels, 3);
  }
}

/** Scores the living windows, records how far they came, and keeps those that pass. Returns their number. */
function applyStage(
  cascade: Cascade,
  stage: Stage,
  count: i32,
  depth: i32,
  scores: usize,
  depths: usize,
): i32 {
  const end = stage.weights + stage.size * 4;
  const stride = cascade.valuesStride;
  let kept = 0;
  for (let i = 0; i < count; i++) {
    const window = load<i32>(alive + i * 4);
    let sum = f32x4.splat(0);
    let values = cascade.values + window * 16;
    for (let weights = stage.weights; weights < end; weights += 16, values += stride) {
      sum = f32x4.add(sum, f32x4.mul(v128.load(weights), v128.load(values)));
    }
    const score = sumLanes<f32>(sum) + stage.bias;
    const passed = <i32>(score >= stage.threshold);
    store<f32>(scores + window * 4, score);
    store<u16>(depths + window * 2, depth + passed);
    store<i32>(alive + kept * 4, window);
    store<usize>(origins + kept * 4, load<usize>(origins + i * 4));
    store<f64>(norms + kept * 8, load<f64>(norms + i * 8));
    kept += passed;
  }
  return kept;
}

/** Gives each of `across` × `down` windows a score and a depth. `growth` is a window's area over that at scale 1. */
export function scan(
  record: usize,
  sums: usize,
  squares: usize,
  rowBytes: usize,
  scale: f64,
  growth: f64,
  step: i32,
  across: i32,
  down: i32,
  scores: usize,
  depths: usize,
): void {
  const cascade = changetype<Cascade>(record);
  alive = cascade.scratch;
  origins = alive + BATCH * 4;
  norms = origins + BATCH * 4;
  dots = norms + BATCH * 8;
  for (let index = 0; index <= cascade.vectorCount; index++) {
    const vector = vectorAt(cascade, index);
    vector.norm = placeCorners(vector.corners, vector.end, scale, rowBytes);
  }
  const ones = vectorAt(cascade, 0);
  let x = 0;
  let y = 0;
  for (let first = 0; first < across * down; first += BATCH) {
    let count = min(BATCH, across * down - first);
    memory.fill(origins, 0, BATCH * 4);
    for (let i = 0; i < BATCH; i++) store<i32>(alive + i * 4, i);
    for (let i = 0; i < count; i++) {
      store<usize>(origins + i * 4, (y * rowBytes + x * 8) * step);
      if (++x === across) {
        x = 0;
        y++;
      }
    }
    writeDots(norms, squares, origins, count, ones.corners, ones.end);
    let known = 0;
    for (let depth = 0; depth < cascade.stageCount && count > 0; depth++) {
      const stage = changetype<Stage>(cascade.stages + depth * offsetof<Stage>());
      for (; known < stage.size; known++) {
        const values = cascade.values + (known >> 2) * cascade.valuesStride + (known & 3) * 4;
        evaluateVector(vectorAt(cascade, known + 1), sums, count, growth, values);
      }
      count = applyStage(cascade, stage, count, depth, scores + first * 4, depths + first * 2);
    }
  }
}
