// Lays a cascade out in WebAssembly memory, as the records that assembly/evaluate.ts and assembly/group.ts declare.

import { roundUp, type Workspace } from "@svmface/simd";
import { type Bank, bankSize, type Cascade, type Readout, type Stage } from "./cascade.js";
import { withoutHinges } from "./hinges.js";
import type { Exports } from "./module.js";

/** What a module exports when it links assembly/evaluate.ts and assembly/pack.ts. */
export type CascadeExports = Pick<Exports, "evaluate" | "packVector">;

const GROUP_WORDS = 12;
const BATCH_SIZE = 256;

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

function packStages(workspace: Workspace<CascadeExports>, stages: readonly Stage[], slots: number[]): number {
  const address = workspace.allocate(stages.length * 16);
  stages.forEach(({ weights, bias, threshold }, index) => {
    const groupCount = (slots[weights.length - 1] >> 2) + 1;
    const spread = new Float32Array(groupCount * 4);
    for (let i = 0; i < weights.length; i++) spread[slots[i]] = weights[i];
    workspace.write(address + index * 16, Int32Array.of(groupCount, workspace.put(spread)));
    workspace.write(address + index * 16 + 8, Float32Array.of(bias, threshold));
  });
  return address;
}

function interleave(readouts: readonly Readout[], slots: number[], groupCount: number): Float32Array {
  const quadLength = 4 + groupCount * 16;
  const packed = new Float32Array(Math.ceil(readouts.length / 4) * quadLength);
  readouts.forEach(({ weights, bias }, index) => {
    const quad = (index >> 2) * quadLength;
    packed[quad + (index & 3)] = bias;
    const start = quad + 4 + (index & 3) * 4;
    for (let i = 0; i < weights.length; i++)
      packed[start + (slots[i] >> 2) * 16 + (slots[i] & 3)] = weights[i];
  });
  return packed;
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
  const usedGroups = (slots[stages[stages.length - 1].weights.length - 1] >> 2) + 1;
  // The odd cache line keeps one window's values from all falling into the same cache set.
  const valuesStride = BATCH_SIZE * 16 + 64;
  const record = Int32Array.of(
    shape.channels,
    groups,
    usedGroups,
    packStages(workspace, stages, slots),
    stages.length,
    workspace.put(interleave(readouts, slots, usedGroups)),
    Math.ceil(readouts.length / 4),
    BATCH_SIZE,
    workspace.allocate(usedGroups * valuesStride),
    valuesStride,
    workspace.allocate(BATCH_SIZE * 8),
    workspace.allocate((BATCH_SIZE + 1) * 4),
    workspace.allocate(shape.rows * Math.ceil((shape.columns * shape.channels) / 8) * 4),
  );
  return { address: workspace.put(record), cascade, readoutStride: roundUp(readouts.length, 4) };
}
