import { type LearnedFeatures, layoutOf } from "@svmface/image";
import { packNetwork, simd } from "@svmface/image/internal";
import { type Random, type TaskOptions, wrapRows } from "@svmface/kernel";
import { pace } from "@svmface/kernel/internal";
import type { WindowPool } from "@svmface/layers";
import { planeAt, poolAt } from "@svmface/layers/internal";
import { TARGET_UNIT } from "./windows.js";

/** The features of random windows of some pools, as the detector computes them, with their labels and targets. */
export async function describeWindows(
  features: LearnedFeatures,
  pools: readonly WindowPool[],
  count: number,
  random: Random,
  task: TaskOptions,
) {
  const workspace = simd.instantiate();
  const network = packNetwork(workspace, features);
  const { channels } = layoutOf(features);
  const [window, cell] = [workspace.allocate(2 * features.side ** 2), workspace.allocate(2 * channels)];
  const vectors = new Uint8Array(count * channels);
  const [labels, targets]: number[][] = [[], []];
  for (let i = 0; i < count; i++) {
    await pace(task, "Describing windows", i / count);
    const [pool] = poolAt(pools, (i + 0.5) / count);
    const drawn = pool.draw(random.below(pool.size), random);
    workspace.write(window, drawn.pixels);
    network.load(0, planeAt(window, features.side));
    network.run(1, cell);
    vectors.set(workspace.view(Int16Array, cell, channels), i * channels);
    labels.push(drawn.label);
    targets.push(...Array.from(drawn.targets ?? []));
  }
  return {
    vectors: wrapRows(vectors, channels),
    labels,
    targets: Float32Array.from(targets, (target) => target * TARGET_UNIT),
  };
}
