// Incremental Validating (Algorithm 5.2) and chunking are one loop: keep the support vectors, add examples on which the
// classifier fails, and train again. They differ in what counts as failing and in how much may be added.
import { createRandom, type ExampleSource, evaluateExpansion, type Kernel, pace } from "@svmface/kernel";
import { batchesOf, type Example, exampleAt, type TrainingData, toSource } from "./examples.js";
import { drawSample } from "./sample.js";
import { checkCount, fit, type Training, type TrainingOptions } from "./training.js";

/** A solver meets the margin only to its tolerance, commonly 0.001. Asking for more would never end. */
const MARGIN_SLACK = 0.002;
/** With less of the buffer than this share free, a round costs as much as ever and changes next to nothing. */
const LEAST_ROOM = 0.01;

interface LoopOptions<K extends Kernel> extends TrainingOptions<K> {
  /** The most calls to the solver. Default: 1000. */
  readonly maxRounds?: number;
}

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

interface Scheme {
  readonly margin: number;
  /** How many examples may join this many support vectors. */
  roomBeside(supportVectors: number): number;
  /** Tells a support vector when the source shows it again. */
  identify(example: Example): number;
}

async function validate<K extends Kernel>(source: ExampleSource, scheme: Scheme, options: LoopOptions<K>) {
  const { seed = 0, maxRounds = 1000 } = options;
  checkCount("maxRounds", maxRounds, 1);
  const limit = scheme.margin * (1 - MARGIN_SLACK);
  const capacity = scheme.roomBeside(0);
  let rounds = 0;

  async function startRound(examples: readonly Example[], fraction: number) {
    const { expansion, support } = await fit(examples, options, `training, round ${++rounds}`, fraction);
    const room = scheme.roomBeside(support.length);
    const known = new Set(support.map(scheme.identify));
    const added: Example[] = [];
    return {
      expansion,
      support,
      room,
      known,
      added,
      labelsSeen: new Set<number>(),
      used: 1 - room / capacity,
    };
  }

  let round = await startRound(await drawSample(source, capacity, createRandom(seed), options), 0);
  const finish = <Stop extends string>(stop: Stop) => ({ ...round.expansion, stop, rounds });

  for (;;) {
    const roundsBefore = rounds;
    for await (const batch of batchesOf(source, round.expansion)) {
      const { expansion, room, known, added, labelsSeen } = round;
      await pace(options, `validating, round ${rounds}`, round.used);
      for (let i = 0; i < batch.labels.length; i++) labelsSeen.add(batch.labels[i]);
      // A source that is sorted by class must not fill the buffer from one class.
      const quota = labelsSeen.size > 1 ? room : Math.ceil(room / 2);
      if (added.length > 0 && added.length >= quota) continue;

      const scores = evaluateExpansion(expansion, batch.vectors);
      for (let i = 0; i < scores.length; i++) {
        if (batch.labels[i] * scores[i] > limit) continue;
        const example = exampleAt(batch, i);
        const identity = scheme.identify(example);
        if (known.has(identity)) continue;
        if (room < capacity * LEAST_ROOM) return finish("buffer-full");
        if (rounds === maxRounds) return finish("round-limit");
        known.add(identity);
        if (added.push(example) === quota) break;
      }
      if (added.length === room && room > 0)
        round = await startRound([...round.support, ...added], round.used);
    }
    if (round.added.length > 0) round = await startRound([...round.support, ...round.added], round.used);
    if (rounds === roundsBefore) return finish("converged");
  }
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
 * @throws RangeError if a class is missing, a label is not ±1, or an option is out of range.
 */
export async function trainIncrementalValidating<K extends Kernel>(
  data: TrainingData,
  options: ValidatingOptions<K>,
): Promise<Training<K, "converged" | "buffer-full" | "round-limit">> {
  const { bufferSize = 5000, margin = 0, seed = 0 } = options;
  checkCount("bufferSize", bufferSize, 2);
  if (!(margin >= 0 && margin <= 1)) throw new RangeError(`margin must lie in [0, 1], but is ${margin}.`);
  const scheme = { margin, roomBeside: (taken: number) => bufferSize - taken, identify: fingerprint };
  return validate(toSource(data, seed), scheme, options);
}

/**
 * Chunking (§5.1): the exact SVM, with only its support vectors and one chunk in memory. A source must give the same
 * examples in the same order on every pass, and is never given a classifier.
 *
 * It stops as `"converged"` when every example meets the KKT conditions to within 0.002, or at the `"round-limit"`.
 * @throws As `trainIncrementalValidating`.
 */
export async function trainChunking<K extends Kernel>(
  data: TrainingData,
  options: ChunkingOptions<K>,
): Promise<Training<K, "converged" | "round-limit">> {
  const { chunkSize = 5000, seed = 0 } = options;
  checkCount("chunkSize", chunkSize, 2);
  const source = toSource(data, seed);
  // By position, as every copy of a repeated example counts towards the exact solution.
  const scheme = { margin: 1, roomBeside: () => chunkSize, identify: ({ position }: Example) => position };
  const { stop, ...training } = await validate(() => source(), scheme, options);
  return { ...training, stop: stop === "converged" ? stop : "round-limit" };
}
