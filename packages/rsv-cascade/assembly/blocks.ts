// Runs stages of block vectors on summed-area tables. Windows go in batches, and each batch stage by stage.
import { placeCorners, writeDots, writeJoinedDots } from "@svmface/integral-image/assembly/pattern";
import { exp2 } from "@svmface/simd/assembly/exp";
import { applyStage, BATCH, Stage, Survivors, startBatch } from "./stage";

export { integrate } from "@svmface/integral-image/assembly/integral-image";

/** src/blocks.ts writes these records. */
@unmanaged
class Corners {
  start!: usize;
  end!: usize;
}

/** Four vectors, which are evaluated together. */
@unmanaged
class Group {
  /** Their joined corners, and four weights for each. */
  start!: usize;
  end!: usize;
  weights!: usize;
  /** Four `Corners`, which give the norms. */
  members!: usize;
  /** Four float64 each: −gamma / ln 2, and the squared length at the current scale. */
  exponents!: usize;
  norms!: usize;
}

@unmanaged
class Cascade {
  /** A pattern of ones, whose dot product with the squares is a window's squared length. */
  ones!: Corners;
  groups!: usize;
  groupCount!: i32;
  stages!: usize;
  stageCount!: i32;
  /** Working memory, with 48 bytes of scratch for each window of a batch. */
  survivors!: Survivors;
  scratch!: usize;
}

/** For each window of the batch: the offset of its first entry in a table, and its squared length. */
let allOrigins: usize = 0;
let norms: usize = 0;
/** For each surviving window: that offset, and its dot products with the current group. */
let origins: usize = 0;
let dots: usize = 0;

function groupAt(cascade: Cascade, index: i32): Group {
  return changetype<Group>(cascade.groups + index * offsetof<Group>());
}

function placeGroup(group: Group, scale: f64, rowBytes: usize): void {
  placeCorners(group.start, group.end, scale, rowBytes);
  for (let lane = 0; lane < 4; lane++) {
    const own = changetype<Corners>(group.members + lane * offsetof<Corners>());
    store<f64>(group.norms + lane * 8, placeCorners(own.start, own.end, scale, rowBytes));
  }
}

/** A window's squared distances from two of a group's vectors, which are exact, times their exponents. */
function powers(group: Group, half: usize, products: usize, norm: v128, growth: v128): v128 {
  const dot = v128.load(products + half);
  const distances = f64x2.sub(f64x2.add(norm, v128.load(group.norms + half)), f64x2.add(dot, dot));
  return f32x4.demote_f64x2_zero(f64x2.mul(distances, f64x2.div(v128.load(group.exponents + half), growth)));
}

/** Stores a group's kernel values for every surviving window at `values` + 16 · its number. */
function evaluateGroup(group: Group, sums: usize, survivors: Survivors, growth: f64, values: usize): void {
  const list = survivors.list;
  const count = survivors.count;
  for (let i = 0; i < ((count + 3) & ~3); i++)
    store<usize>(origins + i * 4, load<usize>(allOrigins + load<i32>(list + i * 4) * 4));
  writeJoinedDots(dots, sums, origins, count, group.start, group.end, group.weights);
  for (let i = 0; i < count; i++) {
    const window = load<i32>(list + i * 4);
    const norm = v128.load64_splat(norms + window * 8);
    const low = powers(group, 0, dots + i * 32, norm, f64x2.splat(growth));
    const high = powers(group, 16, dots + i * 32, norm, f64x2.splat(growth));
    v128.store(values + window * 16, exp2(v128.shuffle<f64>(low, high, 0, 2)));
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
  norms = allOrigins + BATCH * 4;
  origins = norms + BATCH * 8;
  dots = origins + BATCH * 4;
  const ones = cascade.ones;
  placeCorners(ones.start, ones.end, scale, rowBytes);
  for (let index = 0; index < cascade.groupCount; index++)
    placeGroup(groupAt(cascade, index), scale, rowBytes);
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
    writeDots(norms, squares, allOrigins, count, ones.start, ones.end);
    let known = 0;
    for (let index = 0; index < cascade.stageCount && survivors.count > 0; index++) {
      const stage = changetype<Stage>(cascade.stages + index * offsetof<Stage>());
      for (; known * 4 < stage.size; known++) {
        const values = survivors.values + known * survivors.valuesStride;
        evaluateGroup(groupAt(cascade, known), sums, survivors, growth, values);
      }
      applyStage(stage, index, survivors);
    }
  }
}
