import { demand } from "@svmface/checks";
import type { Random } from "@svmface/kernel";
import type { Shard } from "./gradient.js";
import type { Problem } from "./parameters.js";
import { type LabelledWindow, windowBytes } from "./windows.js";

/** Examples of one sort, such as all the objects, or all the background. */
export interface WindowPool {
  /** The number of examples. */
  readonly size: number;
  /** A window of example number `index`. It may vary each time, by `random` alone. Its pixels are copied at once. */
  draw(index: number, random: Random): LabelledWindow;
  /** Its part of each batch, in proportion to the other pools'. Default 1. */
  readonly share?: number;
  /** An example that was last got wrong is drawn this many times as often as an easy one. Default 10. */
  readonly focus?: number;
}

/** The windows of one job. Each shard is normalised alone, so the result does not depend on who computes it. */
export const SHARD_SIZE = 64;

/** A shard, and for each window its place among the examples of all the pools. */
export type DrawnShard = Shard & { readonly examples: Int32Array };

/** The pool whose share of the whole holds `position`, from 0 to 1, and the number of its first example. */
export function poolAt(pools: readonly WindowPool[], position: number): [WindowPool, number] {
  let left = position * pools.reduce((sum, { share = 1 }) => sum + share, 0);
  let first = 0;
  for (const pool of pools.slice(0, -1)) {
    left -= pool.share ?? 1;
    if (left < 0) return [pool, first];
    first += pool.size;
  }
  return [pools[pools.length - 1], first];
}

/** Draws shards. `errors` holds, for each example of each pool in turn, how wrong it lately was, from 0 to 1. */
export function createDrawer(
  pools: readonly WindowPool[],
  { architecture, labels, targetWeights }: Problem,
  errors: Float32Array,
) {
  const bytes = windowBytes(architecture.side);

  return (random: Random): DrawnShard => {
    const shard = {
      pixels: new Uint8Array(SHARD_SIZE * bytes),
      labels: new Int32Array(SHARD_SIZE),
      targets: new Float32Array(SHARD_SIZE * targetWeights.length).fill(Number.NaN),
      examples: new Int32Array(SHARD_SIZE),
    };
    const phase = random.uniform();
    for (let slot = 0; slot < SHARD_SIZE; slot++) {
      const [pool, first] = poolAt(pools, (slot + phase) / SHARD_SIZE);
      const { size, focus = 10 } = pool;
      let index = random.below(size);
      while (random.uniform(0, focus) > 1 + (focus - 1) * errors[first + index]) index = random.below(size);

      const { pixels, label, targets } = pool.draw(index, random);
      demand(
        pixels?.length === bytes,
        "A window's number of bytes",
        pixels?.length,
        `${bytes}, as cutWindows gives for this side`,
      );
      demand(
        Number.isInteger(label) && label >= 0 && label <= labels,
        "A window's label",
        label,
        `a whole number from 0 to ${labels}`,
      );
      demand(
        !targets || targets.length === targetWeights.length,
        "A window's number of targets",
        targets?.length,
        "that of targetWeights",
      );
      shard.pixels.set(pixels, slot * bytes);
      shard.labels[slot] = label;
      if (targets) shard.targets.set(targets, slot * targetWeights.length);
      shard.examples[slot] = first + index;
    }
    return shard;
  };
}
