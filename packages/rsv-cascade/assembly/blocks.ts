// Runs stages of block vectors on summed-area tables. Windows go in batches, and each batch stage by stage.
import { placeCorners, writeDots } from "@svmface/integral-image/assembly/pattern";
import { exp2 } from "@svmface/simd/assembly/exp";
import { applyStage, BATCH, Stage, Survivors, startBatch } from "./stage";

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
class Cascade {
  /** A pattern of ones, whose dot product with the squares is a window's squared length; then the cascade's own. */
  vectors!: usize;
  vectorCount!: i32;
  stages!: usize;
  stageCount!: i32;
  /** Working memory, with 32 bytes of scratch for each window of a batch. */
  survivors!: Survivors;
  scratch!: usize;
}

/** For each window of the batch: the offset of its first entry in a table, and its squared length. */
let allOrigins: usize = 0;
let allNorms: usize = 0;
/** The same for each surviving window, and its dot product with the current vector. */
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

/** Stores a vector's kernel value for every surviving window at `values` + 16 · its number. */
function evaluateVector(vector: Vector, sums: usize, survivors: Survivors, growth: f64, values: usize): void {
  const list = survivors.list;
  const count = survivors.count;
  writeDots(dots, sums, origins, count, vector.corners, vector.end);
  const norm = f64x2.splat(vector.norm);
  const exponent = f64x2.splat(vector.exponent / growth);
  for (let i = 0; i < count; i += 4) {
    const kernels = exp2(v128.shuffle<f64>(powers(i, norm, exponent), powers(i + 2, norm, exponent), 0, 2));
    v128.store32_lane(values + load<i32>(list + i * 4) * 16, kernels, 0);
    v128.store32_lane(values + load<i32>(list + i * 4, 4) * 16, kernels, 1);
    v128.store32_lane(values + load<i32>(list + i * 4, 8) * 16, kernels, 2);
    v128.store32_lane(values + load<i32>(list + i * 4, 12) * 16, kernels, 3);
  }
}

/** Brings the survivors' origins and norms side by side, up to the next multiple of four. */
function gatherSurvivors(survivors: Survivors): void {
  const list = survivors.list;
  for (let i = 0, end = (survivors.count + 3) & ~3; i < end; i++) {
    const window = load<i32>(list + i * 4);
    store<usize>(origins + i * 4, load<usize>(allOrigins + window * 4));
    store<f64>(norms + i * 8, load<f64>(allNorms + window * 8));
  }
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
  const survivors = cascade.survivors;
  allOrigins = cascade.scratch;
  allNorms = allOrigins + BATCH * 4;
  origins = allNorms + BATCH * 8;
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
    const count = min(BATCH, across * down - first);
    startBatch(survivors, count, scores + first * 4, depths + first * 2);
    memory.fill(allOrigins, 0, BATCH * 4);
    for (let i = 0; i < count; i++) {
      store<usize>(allOrigins + i * 4, (y * rowBytes + x * 8) * step);
      if (++x === across) {
        x = 0;
        y++;
      }
    }
    writeDots(allNorms, squares, allOrigins, count, ones.corners, ones.end);
    let known = 0;
    for (let index = 0; index < cascade.stageCount && survivors.count > 0; index++) {
      const stage = changetype<Stage>(cascade.stages + index * offsetof<Stage>());
      gatherSurvivors(survivors);
      for (; known < stage.size; known++) {
        const values = survivors.values + (known >> 2) * survivors.valuesStride + (known & 3) * 4;
        evaluateVector(vectorAt(cascade, known + 1), sums, survivors, growth, values);
      }
      applyStage(stage, index, survivors);
    }
  }
}
