// Lays a cascade out in WebAssembly memory, as the records that assembly/evaluate.ts, group.ts and readouts.ts declare.

import { roundUp, type Workspace } from "@svmface/simd";
import { type Bank, bankSize, type Cascade, type Readout } from "./cascade.js";
import { withoutHinges } from "./hinges.js";
import type { Exports } from "./module.js";
import { allocateSurvivors, BATCH, packStages, valueBytes } from "./stages.js";

/** What a module exports when it links assembly/evaluate.ts and assembly/pack.ts. */
export type CascadeExports = Pick<Exports, "evaluate" | "packVector">;

const GROUP_WORDS = 12;
/** Windows are read out this many at a time. */
const READOUT_BLOCK = 16;

/** A cascade in a workspace's memory. */
export interface PackedCascade {
  readonly address: number;
  readonly cascade: Cascade;
  /** Floats from one accepted window's read-outs to the next's. */
  readonly readoutStride: number;
}

/** Writes the bank's vectors from `first` on, up to four of them, and their record. */
function packGroup(
  workspace: Workspace<CascadeExports>,
  bank: Bank,
  channels: number,
  first: number,
  record: number,
) {
  const { region, gamma, vectors } = bank;
  const run = region.columns * channels;
  const length = region.rows * run;
  const address = workspace.zeros(region.rows * roundUp(run, 8) * 8);
  const four = vectors.subarray(first * length, (first + 4) * length);
  const { top } = workspace;
  const source = workspace.put(four);
  const words = workspace.view(Int32Array, record, GROUP_WORDS);
  for (let lane = 0; lane * length < four.length; lane++)
    words[lane] = workspace.wasm.packVector(
      address + lane * 16,
      source + lane * length * 4,
      region.rows,
      run,
    );
  workspace.top = top;
  words.set([address, region.x, region.y, region.columns, region.rows], 4);
  workspace.view(Float32Array, record, GROUP_WORDS)[9] = -gamma / Math.LN2;
}

function packReadouts(
  workspace: Workspace<unknown>,
  readouts: readonly Readout[],
  slots: number[],
  groupCount: number,
): number {
  const width = roundUp(readouts.length, 8);
  const biases = new Float32Array(width);
  const table = new Float32Array(4 * groupCount * width);
  readouts.forEach(({ weights, bias }, column) => {
    biases[column] = bias;
    for (let i = 0; i < weights.length; i++)
      table[((slots[i] & 3) * groupCount + (slots[i] >> 2)) * width + column] = weights[i];
  });
  const scratch = [groupCount, READOUT_BLOCK, READOUT_BLOCK, READOUT_BLOCK * 4 * width].map((words) =>
    workspace.allocate(words * 4),
  );
  return workspace.put(
    Int32Array.of(width, groupCount, workspace.put(biases), workspace.put(table), ...scratch),
  );
}

/** Copies a cascade into a workspace, with its vectors rounded to whole numbers. */
export function packCascade(workspace: Workspace<CascadeExports>, cascade: Cascade): PackedCascade {
  const { shape, banks, stages, readouts } = withoutHinges(cascade);
  const groupCount = banks.reduce((sum, bank) => sum + Math.ceil(bankSize(bank, shape) / 4), 0);
  const groups = workspace.zeros(groupCount * GROUP_WORDS * 4);
  // Each bank starts a new group, so a vector's slot among the kernel values may be past its number.
  const slots: number[] = [];
  let group = 0;
  for (const bank of banks) {
    const size = bankSize(bank, shape);
    for (let i = 0; i < size; i++) slots.push(group * 4 + i);
    for (let first = 0; first < size; first += 4) {
      packGroup(workspace, bank, shape.channels, first, groups + group++ * GROUP_WORDS * 4);
    }
  }
  // Vectors past the last stage's are never evaluated.
  const usedSlots = slots[stages[stages.length - 1].weights.length - 1] + 1;
  const record = Int32Array.of(
    shape.channels,
    groups,
    packStages(workspace, stages, (vector) => slots[vector]),
    stages.length,
    packReadouts(workspace, readouts, slots, Math.ceil(usedSlots / 4)),
    allocateSurvivors(workspace, workspace.allocate(valueBytes(usedSlots))),
    workspace.allocate(BATCH * 8),
    workspace.allocate(shape.rows * Math.ceil((shape.columns * shape.channels) / 8) * 4),
  );
  return { address: workspace.put(record), cascade, readoutStride: roundUp(readouts.length, 8) };
}
