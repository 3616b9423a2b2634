// The one cascade evaluator. It takes the windows of a map in batches, and each batch stage by stage, so that a group
// of vectors stays in the cache while it meets every window that is still alive.
import { integrateSquares } from "@svmface/integral-image/assembly/table";
import { evaluateGroup, Group, Windows } from "./group";
import { Readouts, readOut } from "./readouts";
import { applyStage, BATCH, Stage, Survivors, startBatch } from "./stage";

const GROUP_BYTES = 48;

/** src/pack.ts writes this record. */
@unmanaged
class Cascade {
  channels!: i32;
  groups!: usize;
  stages!: usize;
  stageCount!: i32;
  readouts!: Readouts;
  /** Working memory. */
  survivors!: Survivors;
  corners!: usize;
  offsets!: usize;
}

const windows = changetype<Windows>(memory.data(offsetof<Windows>()));

function runStages(cascade: Cascade): void {
  const survivors = cascade.survivors;
  let group = 0;
  for (let index = 0; index < cascade.stageCount && survivors.count > 0; index++) {
    const stage = changetype<Stage>(cascade.stages + index * offsetof<Stage>());
    for (; group * 4 < stage.size; group++) {
      const record = changetype<Group>(cascade.groups + group * GROUP_BYTES);
      evaluateGroup(record, windows, survivors, survivors.values + group * survivors.valuesStride);
    }
    applyStage(stage, index, survivors);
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
  const survivors = cascade.survivors;
  integrateSquares(table, cells, columns, rows, cascade.channels);
  windows.cellBytes = cascade.channels * 2;
  windows.rowBytes = columns * windows.cellBytes;
  windows.tableRowBytes = (columns + 1) * 4;
  windows.corners = cascade.corners;
  windows.offsets = cascade.offsets;

  let acceptedCount = 0;
  let x = 0;
  let y = 0;
  for (let first = 0; first < across * down; first += BATCH) {
    startBatch(survivors, min(BATCH, across * down - first), scores + first * 4, depths + first * 2);
    for (let i = 0; i < survivors.count; i++) {
      store<usize>(windows.corners + i * 8, cells + y * windows.rowBytes + x * windows.cellBytes);
      store<usize>(windows.corners + i * 8, table + y * windows.tableRowBytes + x * 4, 4);
      x += step;
      if (x === across * step) {
        x = 0;
        y += step;
      }
    }
    runStages(cascade);
    if (survivors.count === 0) continue;
    readOut(cascade.readouts, survivors, readouts + acceptedCount * cascade.readouts.width * 4);
    for (let i = 0; i < survivors.count; i++, acceptedCount++) {
      store<i32>(accepted + acceptedCount * 4, first + load<i32>(survivors.list + i * 4));
    }
  }
  return acceptedCount;
}
