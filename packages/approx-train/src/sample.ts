import type { ExampleSource, Random, TaskOptions } from "@svmface/kernel";
import { pace } from "@svmface/kernel/internal";
import { batchesOf, type Example, exampleAt, shuffled } from "./examples.js";

/** At most `size` random examples from one pass, half from each class as far as the rarer class allows. */
export async function drawSample(
  source: ExampleSource,
  size: number,
  random: Random,
  task: TaskOptions,
): Promise<Example[]> {
  const reservoirs = [0, 1].map(() => ({ kept: [] as Example[], seen: 0 }));
  for await (const batch of batchesOf(source)) {
    await pace(task, "drawing a first subset", 0);
    for (let i = 0; i < batch.labels.length; i++) {
      const reservoir = reservoirs[batch.labels[i] > 0 ? 0 : 1];
      const slot = reservoir.seen < size ? reservoir.seen : random.below(reservoir.seen + 1);
      if (slot < size) reservoir.kept[slot] = exampleAt(batch, i);
      reservoir.seen++;
    }
  }
  const [rare, common] = reservoirs
    .map(({ kept }) => shuffled(kept, random))
    .sort((a, b) => a.length - b.length);
  return [...rare.slice(0, size >> 1), ...common].slice(0, size);
}
