import { demandCount } from "@svmface/checks";
import type { Kernel } from "@svmface/kernel";
import { chunksOf, type Example, hasBothClasses, type TrainingData, toSource } from "./examples.js";
import { checkTrainingOptions, type Fit, fit, type Training, type TrainingOptions } from "./training.js";

export interface IncrementalOptions<K extends Kernel> extends TrainingOptions<K> {
  /** The number of examples that join the support vectors in each round. Default: 5000. */
  readonly chunkSize?: number;
}

/**
 * The incremental scheme of Syed et al. (§5.2.4): one pass, in which each chunk is trained together with the support
 * vectors so far. Nothing bounds their number, and an example once dropped never returns, so a source should mix its
 * classes. It stops when the data is `"exhausted"`.
 * @throws RangeError if a class is missing, a label is not ±1, or `chunkSize` is no positive integer.
 */
export async function trainIncremental<K extends Kernel>(
  data: TrainingData,
  options: IncrementalOptions<K>,
): Promise<Training<K, "exhausted">> {
  checkTrainingOptions(options, ["chunkSize"]);
  const { chunkSize = 5000, seed = 0 } = options;
  demandCount("chunkSize", chunkSize, 1);
  let rounds = 0;
  let kept: Example[] = [];
  let last: Fit<K> | undefined;
  // The length of a source is unknown, so the fraction only tends to 1.
  const train = () => fit(kept, options, `training, round ${++rounds}`, 1 - 1 / rounds);
  for await (const chunk of chunksOf(toSource(data, seed), chunkSize)) {
    kept = kept.concat(chunk);
    if (!hasBothClasses(kept)) continue;
    last = await train();
    kept = last.support;
  }
  const { expansion } = last ?? (await train());
  return { ...expansion, stop: "exhausted", rounds };
}
