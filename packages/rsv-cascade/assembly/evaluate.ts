// The one cascade evaluator. It takes the windows of a map in batches, and each batch stage by stage, so that a group
// of vectors stays in the cache while it meets every window that is still alive.
import { integrateSquares } from "@svmface/integral-image/assembly/table";
import { sumEach, sumLanes } from "@svmface/simd/assembly/lanes";
import { Batch, evaluateGroup, Group } from "./group";

const GROUP_BYTES = 48;

/** src/pack.ts writes these records. */
@unmanaged
class Stage {
  groupCount!: i32;
  weights!: usize;
  bias!: f32;
  threshold!: f32;
}

@unmanaged
class Cascade {
  channels!: i32;
  groups!: usize;
  groupCount!: i32;
  stages!: usize;
  stageCount!: i32;
  /** For every four read-outs: their biases, then their weights, interleaved group by group. */
  readouts!: usize;
  readoutQuads!: i32;
  batchSize!: i32;
  /** Working memory: a row of kernel values for each group, and what `Batch` describes. */
  values!: usize;
  valuesStride!: usize;
  corners!: usize;
  alive!: usize;
  offsets!: usize;
}

const batch = changetype<Batch>(memory.data(offsetof<Batch>()));

/** Scores the living windows, records how far they came, and keeps those that pass. */
function applyStage(cascade: Cascade, stage: Stage, depth: i32, scores: usize, depths: usize): void {
  const weightsEnd = stage.weights + stage.groupCount * 16;
  const stride = cascade.valuesStride;
  const alive = batch.alive;
  const count = batch.aliveCount;
  let kept = 0;
  for (let i = 0; i < count; i++) {
    const window = load<i32>(alive + i * 4);
    let sum = f32x4.splat(0);
    let values = cascade.values + window * 16;
    for (let weights = stage.weights; weights < weightsEnd; weights += 16, values += stride) {
      sum = f32x4.add(sum, f32x4.mul(v128.load(weights), v128.load(values)));
    }
    const score = sumLanes<f32>(sum) + stage.bias;
    const passed = <i32>(score >= stage.threshold);
    store<f32>(scores + window * 4, score);
    store<u16>(depths + window * 2, depth + passed);
    store<i32>(alive + kept * 4, window);
    kept += passed;
  }
  batch.aliveCount = kept;
}

function readOut(cascade: Cascade, window: i32, target: usize): void {
  let weights = cascade.readouts;
  for (let quad = 0; quad < cascade.readoutQuads; quad++) {
    const biases = v128.load(weights);
    let a = f32x4.splat(0);
    let b = a;
    let c = a;
    let d = a;
    weights += 16;
    for (let group = 0; group < cascade.groupCount; group++, weights += 64) {
      const values = v128.load(cascade.values + group * cascade.valuesStride + window * 16);
      a = f32x4.add(a, f32x4.mul(values, v128.load(weights)));
      b = f32x4.add(b, f32x4.mul(values, v128.load(weights, 16)));
      c = f32x4.add(c, f32x4.mul(values, v128.load(weights, 32)));
      d = f32x4.add(d, f32x4.mul(values, v128.load(weights, 48)));
    }
    v128.store(target + quad * 16, f32x4.add(sumEach<f32>(a, b, c, d), biases));
  }
}

function runStages(cascade: Cascade, scores: usize, depths: usize): void {
  let group = 0;
  for (let depth = 0; depth < cascade.stageCount && batch.aliveCount > 0; depth++) {
    const stage = changetype<Stage>(cascade.stages + depth * offsetof<Stage>());
    for (; group < stage.groupCount; group++) {
      const record = changetype<Group>(cascade.groups + group * GROUP_BYTES);
      evaluateGroup(record, batch, cascade.values + group * cascade.valuesStride);
    }
    applyStage(cascade, stage, depth, scores, depths);
  }
}

/**
 * Runs a cascade on `across` × `down` windows of a map of 16-bit cells. Each window gets a score and a depth. Those
 * that pass are listed in `accepted`, with their read-outs in `readouts`. Returns how many passed.
 */
export function evaluate(
  record: usize,
  cells: usize,
  columns: i32,
  rows: i32,
  table: usize,
  across: i32,
  down: i32,
  step: i32,
  scores: usize,
  depths: usize,
  accepted: usize,
  readouts: usize,
): i32 {
  const cascade = changetype<Cascade>(record);
  integrateSquares(table, cells, columns, rows, cascade.channels);
  batch.cellBytes = cascade.channels * 2;
  batch.rowBytes = columns * batch.cellBytes;
  batch.tableRowBytes = (columns + 1) * 4;
  batch.corners = cascade.corners;
  batch.alive = cascade.alive;
  batch.offsets = cascade.offsets;

  let acceptedCount = 0;
  let x = 0;
  let y = 0;
  for (let first = 0; first < across * down; first += cascade.batchSize) {
    batch.aliveCount = min(cascade.batchSize, across * down - first);
    for (let i = 0; i < batch.aliveCount; i++) {
      store<usize>(batch.corners + i * 8, cells + y * batch.rowBytes + x * batch.cellBytes);
      store<usize>(batch.corners + i * 8, table + y * batch.tableRowBytes + x * 4, 4);
      store<i32>(batch.alive + i * 4, i);
      x += step;
      if (x === across * step) {
        x = 0;
        y += step;
      }
    }
    runStages(cascade, scores + first * 4, depths + first * 2);
    for (let i = 0; i < batch.aliveCount; i++, acceptedCount++) {
      const window = load<i32>(batch.alive + i * 4);
      store<i32>(accepted + acceptedCount * 4, first + window);
      readOut(cascade, window, readouts + acceptedCount * cascade.readoutQuads * 16);
    }
  }
  return acceptedCount;
}
