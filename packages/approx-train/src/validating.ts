import { demand, demandCount } from "@svmface/checks";
import type { Kernel } from "@svmface/kernel";
import { type Example, type TrainingData, toSource } from "./examples.js";
import { type LoopOptions, type LoopStop, trainUntilValid, type ValidatedTraining } from "./loop.js";
import { checkTrainingOptions } from "./training.js";

export interface ValidatingOptions<K extends Kernel> extends LoopOptions<K> {
  /** The most examples that the solver is given at once, and so the most support vectors. Default: 5000. */
  readonly bufferSize?: number;
  /**
   * An example is trained on if label × score is at most this (§5.2.5). Default: 0, which takes only the misclassified;
   * 1 takes all that the exact SVM would.
   */
  readonly margin?: number;
}

export interface ChunkingOptions<K extends Kernel> extends LoopOptions<K> {
  /** The most examples that join the support vectors in one round. Default: 5000. */
  readonly chunkSize?: number;
}

/** A 53-bit hash of an example's label and values. A mining source shows an example at another place in each pass. */
function fingerprint({ vector, label }: Example): number {
  const words = new Int32Array(new Float64Array(vector).buffer);
  let low = label;
  let high = label;
  for (let i = 0; i < words.length; i++) {
    low = Math.imul(low ^ words[i], 0x9e3779b1);
    low ^= low >>> 15;
    high = Math.imul(high + words[i], 0x85ebca6b);
    high ^= high >>> 13;
  }
  return (high >>> 11) * 2 ** 32 + (low >>> 0);
}

/**
 * Incremental Validating (§5.2.4): trains on a buffer of fixed size, which holds the support vectors and the examples that
 * the classifier last got wrong. The first pass only draws a random subset. Every later pass gives the source the current
 * classifier, so a source that mines with it makes this bootstrapping (§7.2.3).
 *
 * It stops as `"converged"` when a whole pass shows no failing example that is not a support vector; as `"buffer-full"`
 * when one remains but support vectors take over 99% of the buffer; or at the `"round-limit"`.
 * @example
 * const svm = await trainIncrementalValidating({ vectors, labels }, { solver: createSolver(), bufferSize: 2000 });
 * const scores = evaluateExpansion(svm, vectors);
 * @throws RangeError if a class is missing, a label is not ±1, or an option is out of range.
 */
export async function trainIncrementalValidating<K extends Kernel>(
  data: TrainingData,
  options: ValidatingOptions<K>,
): Promise<ValidatedTraining<K, LoopStop>> {
  checkTrainingOptions(options, ["bufferSize", "margin", "maxRounds"]);
  const { bufferSize = 5000, margin = 0, seed = 0 } = options;
  demandCount("bufferSize", bufferSize, 2);
  demand(margin >= 0 && margin <= 1, "margin", margin, "from 0 to 1");
  const scheme = { margin, roomBeside: (taken: number) => bufferSize - taken, identify: fingerprint };
  return trainUntilValid(toSource(data, seed), scheme, options);
}

/**
 * Chunking (§5.1): the exact SVM, with only its support vectors and one chunk in memory. A source must give the same
 * examples in the same order on every pass, and is never given a classifier.
 *
 * It stops as `"converged"` when every example meets the KKT conditions to within 0.002, or at the `"round-limit"`.
 * @example
 * const exact = await trainChunking({ vectors, labels }, { solver: createSolver(), chunkSize: 2000 });
 * @throws As `trainIncrementalValidating`.
 */
export async function trainChunking<K extends Kernel>(
  data: TrainingData,
  options: ChunkingOptions<K>,
): Promise<ValidatedTraining<K, "converged" | "round-limit">> {
  checkTrainingOptions(options, ["chunkSize", "maxRounds"]);
  const { chunkSize = 5000, seed = 0 } = options;
  demandCount("chunkSize", chunkSize, 2);
  const source = toSource(data, seed);
  // By position, as every copy of a repeated example counts towards the exact solution.
  const scheme = { margin: 1, roomBeside: () => chunkSize, identify: ({ position }: Example) => position };
  const { stop, ...training } = await trainUntilValid(() => source(), scheme, options);
  return { ...training, stop: stop === "converged" ? stop : "round-limit" };
}
