// Incremental Validating (Algorithm 5.2) and chunking are one loop: keep the support vectors, add examples on which the
// classifier fails, and train again. They differ in what counts as failing and in how much may be added.
import { demandCount } from "@svmface/checks";
import { createRandom, type ExampleSource, evaluateExpansion, type Kernel } from "@svmface/kernel";
import { pace } from "@svmface/kernel/internal";
import { type Batch, batchesOf, type Example, exampleAt } from "./examples.js";
import { drawSample } from "./sample.js";
import { fit, type Training, type TrainingOptions } from "./training.js";
import { createWatchList, type WatchList } from "./watch-list.js";

/** A solver meets the margin only to its tolerance, commonly 0.001. Asking for more would never end. */
const MARGIN_SLACK = 0.002;
/** With less of the buffer than this share free, a round costs as much as ever and changes next to nothing. */
const LEAST_ROOM = 0.01;

export interface LoopOptions<K extends Kernel> extends TrainingOptions<K> {
  /** The most calls to the solver. Default: 1000. */
  readonly maxRounds?: number;
}

/** The result of a scheme that validates. */
export interface ValidatedTraining<K extends Kernel, Stop extends string> extends Training<K, Stop> {
  /** How many of the source's examples were classified along the way, counted once in each pass. */
  readonly validated: number;
}

export type LoopStop = "converged" | "buffer-full" | "round-limit";

export interface Scheme {
  /** An example fails if label × score is at most this. */
  readonly margin: number;
  /** How many examples may join this many support vectors. */
  roomBeside(supportVectors: number): number;
  /** Tells a support vector when the source shows it again. */
  identify(example: Example): number;
}

/** Trains until a whole pass over the source shows no failing example that is not a support vector, or a limit is met. */
export async function trainUntilValid<K extends Kernel>(
  source: ExampleSource,
  scheme: Scheme,
  options: LoopOptions<K>,
): Promise<ValidatedTraining<K, LoopStop>> {
  const { seed = 0, maxRounds = 1000 } = options;
  demandCount("maxRounds", maxRounds, 1);
  const limit = scheme.margin * (1 - MARGIN_SLACK);
  const capacity = scheme.roomBeside(0);
  let rounds = 0;
  let validated = 0;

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
  const retrain = () => startRound([...round.support, ...round.added], round.used);

  /** Trains on all that fails among the batches. Says why to stop, or nothing if the classifier has changed. */
  async function sweep(
    batches: AsyncIterable<Batch> | Batch[],
    watched?: WatchList,
  ): Promise<LoopStop | undefined> {
    const roundsBefore = rounds;
    for await (const batch of batches) {
      const { expansion, room, known, added, labelsSeen } = round;
      await pace(options, `validating, round ${rounds}`, round.used);
      for (const label of batch.labels) labelsSeen.add(label);
      // A source that is sorted by class must not fill the buffer from one class.
      const quota = labelsSeen.size > 1 ? room : Math.ceil(room / 2);
      if (added.length > 0 && added.length >= quota) continue;

      const margins = evaluateExpansion(expansion, batch.vectors).map((score, i) => score * batch.labels[i]);
      if (watched) {
        watched.offer(batch, margins);
        validated += margins.length;
      }
      for (let i = 0; i < margins.length; i++) {
        if (margins[i] > limit) continue;
        const example = exampleAt(batch, i);
        const identity = scheme.identify(example);
        if (known.has(identity)) continue;
        if (room < capacity * LEAST_ROOM) return "buffer-full";
        if (rounds === maxRounds) return "round-limit";
        known.add(identity);
        if (added.push(example) === quota) break;
      }
      if (added.length === room && room > 0) round = await retrain();
    }
    if (round.added.length > 0) round = await retrain();
    return rounds === roundsBefore ? "converged" : undefined;
  }

  for (;;) {
    const watched = createWatchList(2 * capacity);
    let stop = await sweep(batchesOf(source, round.expansion), watched);
    if (stop) return { ...round.expansion, stop, rounds, validated };
    // What fails next was nearly failing before. Settling those first saves most of the passes over the source.
    const nearest = watched.batches();
    while (!stop) stop = await sweep(nearest);
    if (stop !== "converged") return { ...round.expansion, stop, rounds, validated };
  }
}
