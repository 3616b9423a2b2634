import { checkOptions, demand, demandCount, demandPositive } from "@svmface/checks";
import type { Architecture } from "@svmface/image";
import { depthOf, findArchitectureProblem, gridsOf } from "@svmface/image/internal";
import type { ExecutorOptions, Progress } from "@svmface/kernel";
import { SHARD_SIZE, type WindowPool } from "./batches.js";

export interface LayerProgress extends Progress {
  /** The mean loss of the last batches. Hard examples are drawn more often, so it overstates that of the pools. */
  readonly loss: number;
}

/** Keeps the state of one training. */
export interface LayerCheckpoint {
  load(): Promise<Uint8Array | undefined>;
  save(bytes: Uint8Array): Promise<void>;
}

export interface LayerOptions extends Omit<ExecutorOptions, "onProgress"> {
  readonly architecture: Architecture;
  /** The number of batches. Default 1000. */
  readonly steps?: number;
  /** A multiple of 64. Each 64 are one job, so this also limits the workers that can help. Default 256. */
  readonly batchSize?: number;
  /** The angle, in radians, by which weights turn in an early step. It falls to 0 by the last. Default 0.03. */
  readonly rate?: number;
  /** The number of labels, besides the background. Default 1. */
  readonly labels?: number;
  /** How much the error of each target counts, beside a label's cross-entropy. Default: there are no targets. */
  readonly targetWeights?: readonly number[];
  readonly seed?: number;
  /** With this, a run that was stopped goes on where it was, and ends with the same features. */
  readonly checkpoint?: LayerCheckpoint;
  readonly onProgress?: (progress: LayerProgress) => void;
}

const NAMES = [
  "architecture",
  "steps",
  "batchSize",
  "rate",
  "labels",
  "targetWeights",
  "seed",
  "checkpoint",
  "executor",
  "onProgress",
  "signal",
] as const;

function checkArchitecture(architecture: Architecture): void {
  const problem = findArchitectureProblem(architecture ?? {});
  if (problem) throw new RangeError(`This architecture cannot be trained: ${problem}.`);
  const { layers } = architecture;
  const depth = depthOf(layers[0], gridsOf(architecture)[0]);
  demand(depth % 4 === 0, "The first layer's size", layers[0].size, "even in colour");
  demand(!layers[layers.length - 1].shortcut, "The last layer's shortcut", true, "false");
}

/** The options that decide the result, checked and with their defaults. */
export function checkLayerOptions(options: LayerOptions) {
  checkOptions(options, NAMES);
  const {
    architecture,
    steps = 1000,
    batchSize = 256,
    rate = 0.03,
    labels = 1,
    targetWeights = [],
    seed = 0,
  } = options;
  checkArchitecture(architecture);
  demandCount("steps", steps);
  demand(
    batchSize > 0 && batchSize % SHARD_SIZE === 0,
    "batchSize",
    batchSize,
    `a multiple of ${SHARD_SIZE}`,
  );
  demandPositive("rate", rate);
  demandCount("labels", labels);
  for (const weight of targetWeights) demandPositive("A target's weight", weight);
  return { problem: { architecture, labels, targetWeights }, steps, batchSize, rate, seed };
}

/** What of the pools decides the result, checked. */
export function checkPools(pools: readonly WindowPool[]) {
  demandCount("The number of pools", pools?.length);
  for (const { size, share = 1, focus = 10 } of pools) {
    demandCount("A pool's size", size);
    demandPositive("A pool's share", share);
    demand(focus >= 1 && focus <= 1000, "A pool's focus", focus, "from 1 to 1000");
  }
  return pools.map(({ size, share, focus }) => [size, share, focus]);
}
