import { demandCount } from "@svmface/checks";
import { createRandom, type ExampleSource, type Executor, type Kernel, stackRows } from "@svmface/kernel";
import { mapInOrder } from "@svmface/kernel/internal";
import { type Batch, chunksOf, hasBothClasses, type TrainingData, toBatch, toSource } from "./examples.js";
import { drawSample } from "./sample.js";
import { checkTrainingOptions, fit, type Training, type TrainingOptions } from "./training.js";

export interface ReductionOptions<K extends Kernel> extends TrainingOptions<K> {
  /** The most examples in the final training: M in the thesis. Default: 5000. */
  readonly bufferSize?: number;
  /** The examples in each training that reduces: M̄. Larger is slower and more accurate. Default: a tenth of `bufferSize`. */
  readonly chunkSize?: number;
  /** Where the solver is asked to train the chunks. The result does not depend on it. Default: on this thread. */
  readonly executor?: Executor;
}

/**
 * The Reduction scheme (Algorithm 5.1): replaces the examples by the support vectors of small chunks of them, over and over.
 * A source is read once; the survivors of that pass stay in memory. A chunk of one class survives whole.
 *
 * It stops as `"reduced"` when the survivors fit the buffer, or as `"irreducible"` when a pass removes none, and then
 * trains on a random subset of them.
 * @throws RangeError if a class is missing, a label is not ±1, or a size is no whole number above 1.
 */
export async function trainReduction<K extends Kernel>(
  data: TrainingData,
  options: ReductionOptions<K>,
): Promise<Training<K, "reduced" | "irreducible">> {
  checkTrainingOptions(options, ["bufferSize", "chunkSize", "executor"]);
  const { bufferSize = 5000, chunkSize = Math.max(2, Math.ceil(bufferSize / 10)), seed = 0 } = options;
  demandCount("bufferSize", bufferSize, 2);
  demandCount("chunkSize", chunkSize, 2);
  let rounds = 0;

  async function reduceOnce(source: ExampleSource, pass: number) {
    const batches: Batch[] = [];
    let seen = 0;
    const { executor, onProgress } = options;
    const progress = { step: `reducing, pass ${pass}`, fraction: 1 - 1 / pass };
    const reduced = mapInOrder(chunksOf(source, chunkSize), executor?.concurrency ?? 1, async (chunk) => {
      seen += chunk.length;
      if (!hasBothClasses(chunk)) return chunk;
      rounds++;
      return (await fit(chunk, options, progress.step, progress.fraction, executor)).support;
    });
    for await (const kept of reduced) {
      if (kept.length > 0) batches.push(toBatch(kept));
      // A solver that runs elsewhere reports nothing.
      if (executor) onProgress?.(progress);
    }
    const labels = batches.flatMap((batch) => [...batch.labels]);
    const vectors = labels.length > 0 ? stackRows(batches.map((batch) => batch.vectors)) : [];
    return { survivors: { vectors, labels }, removed: seen - labels.length };
  }

  let source = toSource(data, seed);
  for (let pass = 1; ; pass++) {
    const { survivors, removed } = await reduceOnce(source, pass);
    const fits = survivors.labels.length <= bufferSize;
    source = toSource(survivors, seed + pass);
    // The first pass may have removed nothing only because the source is sorted by class.
    if (!fits && (removed > 0 || pass === 1)) continue;
    const subset = await drawSample(source, bufferSize, createRandom(seed), options);
    const { expansion } = await fit(subset, options, "training", 1 - 1 / (pass + 1));
    return { ...expansion, stop: fits ? "reduced" : "irreducible", rounds: rounds + 1 };
  }
}
