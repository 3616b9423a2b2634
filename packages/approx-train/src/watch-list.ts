import { type Batch, type Example, exampleAt, toBatches } from "./examples.js";

/** The examples of one pass that were classified worst. */
export interface WatchList {
  /** `margins` holds label × score for each row. */
  offer(batch: Batch, margins: Float64Array): void;
  batches(): Batch[];
}

/** A list that keeps at least the `size` worst examples, and at most twice as many. */
export function createWatchList(size: number): WatchList {
  const entries: { example: Example; margin: number }[] = [];
  let cutoff = Infinity;
  return {
    offer(batch, margins) {
      margins.forEach((margin, i) => {
        if (margin >= cutoff || entries.push({ example: exampleAt(batch, i), margin }) < 2 * size) return;
        entries.sort((a, b) => a.margin - b.margin).length = size;
        cutoff = entries[size - 1].margin;
      });
    },
    batches: () => toBatches(entries.map(({ example }) => example)),
  };
}
