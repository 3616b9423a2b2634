import { describe } from "@svmface/checks";
import {
  createRandom,
  type ExampleSource,
  type Examples,
  type Expansion,
  pickRows,
  type Random,
  type Rows,
  rowOf,
  stackRows,
  toRows,
  type Values,
  wrapRows,
} from "@svmface/kernel";

/** The most rows that are handled between two looks at the buffer and at the clock. */
const BATCH = 1024;

/** Examples in memory, which are shuffled; or a source, which is read in its own order. */
export type TrainingData = Examples | ExampleSource;

export interface Example {
  readonly vector: Values;
  readonly label: number;
  /** Its place in the pass that it came from. */
  readonly position: number;
  /** Its weight in the last solution; 0 if it is new. */
  readonly weight: number;
}

export interface Batch extends Examples {
  readonly vectors: Rows;
  readonly labels: Int8Array;
  /** The place of each row in the pass. */
  readonly positions: Float64Array;
}

function checked(examples: Examples): Examples & { vectors: Rows } {
  const { vectors, labels } = examples ?? {};
  if (!vectors || !labels) {
    throw new TypeError(
      "The data must be { vectors, labels }, or a function that yields batches of that form.",
    );
  }
  const rows = toRows(vectors);
  if (rows.shape[0] !== labels.length) {
    throw new RangeError(`There are ${rows.shape[0]} vectors but ${labels.length} labels.`);
  }
  for (let i = 0; i < labels.length; i++) {
    if (labels[i] === 1 || labels[i] === -1) continue;
    throw new RangeError(`Labels must be +1 or −1, but one is ${describe(labels[i])}.`);
  }
  return { vectors: rows, labels };
}

/** The data as a source. Every pass over examples in memory has the same random order. */
export function toSource(data: TrainingData, seed: number): ExampleSource {
  if (typeof data === "function") return data;
  const { vectors, labels } = checked(data);
  const order = createRandom(seed, 1).permutation(labels.length);
  return function* () {
    for (let start = 0; start < order.length; start += BATCH) {
      const picked = order.subarray(start, start + BATCH);
      yield { vectors: pickRows(vectors, picked), labels: picked.map((i) => labels[i]) };
    }
  };
}

/** One pass over the source, checked, in batches of a bounded size. */
export async function* batchesOf(source: ExampleSource, current?: Expansion): AsyncGenerator<Batch> {
  let start = 0;
  for await (const examples of source(current)) {
    const { vectors, labels } = checked(examples);
    const columns = vectors.shape[1];
    for (let first = 0; first < labels.length; first += BATCH) {
      const length = Math.min(BATCH, labels.length - first);
      yield {
        vectors: wrapRows(vectors.data.subarray(first * columns, (first + length) * columns), columns),
        labels: Int8Array.from({ length }, (_, i) => labels[first + i]),
        positions: new Float64Array(length).map((_, i) => start + i),
      };
      start += length;
    }
  }
}

/** A copy of row `index`, as a source may reuse its memory. */
export const exampleAt = ({ vectors, labels, positions }: Batch, index: number): Example => ({
  vector: rowOf(vectors, index).slice(),
  label: labels[index],
  position: positions[index],
  weight: 0,
});

/** The examples of one pass, `size` at a time. The last chunk may be smaller. */
export async function* chunksOf(source: ExampleSource, size: number): AsyncGenerator<Example[]> {
  let chunk: Example[] = [];
  for await (const batch of batchesOf(source)) {
    for (let i = 0; i < batch.labels.length; i++) {
      if (chunk.push(exampleAt(batch, i)) < size) continue;
      yield chunk;
      chunk = [];
    }
  }
  if (chunk.length > 0) yield chunk;
}

export const toBatch = (examples: readonly Example[]): Batch => ({
  positions: Float64Array.from(examples, ({ position }) => position),
  vectors: stackRows(examples.map(({ vector }) => wrapRows(vector, vector.length))),
  labels: Int8Array.from(examples, ({ label }) => label),
});

export const toBatches = (examples: readonly Example[]): Batch[] =>
  Array.from({ length: Math.ceil(examples.length / BATCH) }, (_, i) =>
    toBatch(examples.slice(i * BATCH, (i + 1) * BATCH)),
  );

export const hasBothClasses = (examples: readonly Example[]): boolean =>
  examples.some(({ label }) => label !== examples[0].label);

export const shuffled = <Item>(items: readonly Item[], random: Random): Item[] =>
  Array.from(random.permutation(items.length), (i) => items[i]);
