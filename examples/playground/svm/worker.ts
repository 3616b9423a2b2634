// Trains an SVM on points of the unit square, reduces it, and classifies a grid of places with both.
import { type Expansion, evaluateExpansion, rowOf, toRows, wrapRows } from "@svmface/kernel";
import { reduce } from "@svmface/rsv-cascade/build";
import { type SvmModel, toExpansion, trainSvm } from "@svmface/smo";
import { expose } from "comlink";

export type Place = readonly [x: number, y: number];

export interface Example {
  readonly place: Place;
  readonly label: number;
}

export interface Classifier {
  /** The label of each place of a square grid, row by row. */
  readonly labels: Uint8Array;
  readonly vectors: Place[];
}

const SIDE = 320;
const GRID = wrapRows(
  Float32Array.from(
    { length: 2 * SIDE * SIDE },
    (_, i) => ((i % 2 === 0 ? (i >> 1) % SIDE : Math.floor(i / 2 / SIDE)) + 0.5) / SIDE,
  ),
  2,
);

function placesOf({ vectors }: Pick<Expansion, "vectors">): Place[] {
  const rows = toRows(vectors);
  return Array.from({ length: rows.shape[0] }, (_, i) => [rowOf(rows, i)[0], rowOf(rows, i)[1]]);
}

/** Each pair of classes has an expansion, which votes for one of the two. */
function classifyGrid({ classes, machines }: SvmModel<number>, expansions: readonly Expansion[]): Uint8Array {
  const scores = expansions.map((expansion) => evaluateExpansion(expansion, GRID));
  const votes = classes.map(() => 0);
  return new Uint8Array(SIDE * SIDE).map((_, at) => {
    votes.fill(0);
    for (const [i, { positive, negative }] of machines.entries())
      votes[scores[i][at] > 0 ? positive : negative]++;
    return classes[votes.indexOf(Math.max(...votes))];
  });
}

const api = {
  /** Undefined while there is only one class. */
  async fit(examples: readonly Example[], { gamma, C, size }: Record<"gamma" | "C" | "size", number>) {
    const labels = examples.map(({ label }) => label);
    if (new Set(labels).size < 2) return undefined;
    const vectors = examples.map(({ place }) => [...place]);
    const model = await trainSvm({ vectors, labels }, { kernel: { type: "gaussian", gamma }, C });
    const expansions = model.machines.map((_, i) => toExpansion(model, i));
    const sets = await Promise.all(expansions.map((expansion) => reduce(expansion, { size })));
    const full: Classifier = { labels: classifyGrid(model, expansions), vectors: placesOf(model) };
    const reduced: Classifier = { labels: classifyGrid(model, sets), vectors: sets.flatMap(placesOf) };
    const agreement =
      full.labels.filter((label, at) => label === reduced.labels[at]).length / full.labels.length;
    return { full, reduced, agreement };
  },
};

export type Api = typeof api;
export type Fitted = Awaited<ReturnType<Api["fit"]>>;

expose(api);
