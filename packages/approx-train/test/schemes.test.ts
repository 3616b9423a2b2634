import {
  trainChunking,
  trainIncremental,
  trainIncrementalValidating,
  trainReduction,
} from "@svmface/approx-train";
import { createRandom, evaluateExpansion, pickRows, rowOf, toRows } from "@svmface/kernel";
import { createSolver } from "@svmface/smo";
import fc from "fast-check";
import { expect, test } from "vitest";
import { toBatch } from "../src/examples.js";
import { drawSample } from "../src/sample.js";
import { createWatchList } from "../src/watch-list.js";

const kernel = { type: "gaussian", gamma: 1 } as const;
const solver = createSolver({ kernel, C: 10 });
const schemes = [trainIncrementalValidating, trainChunking, trainIncremental, trainReduction];

/** Those of the sizes that a scheme takes. */
const sizesFor = (train, bufferSize, chunkSize) =>
  ({ trainIncrementalValidating: { bufferSize }, trainReduction: { bufferSize, chunkSize } })[train.name] ?? {
    chunkSize,
  };

/** A disc in the plane, with a share of the labels flipped. */
function disc({ seed = 1, count = 600, noise = 0 } = {}) {
  const random = createRandom(seed);
  const vectors = Array.from({ length: count }, () => [random.normal(), random.normal()]);
  const labels = vectors.map(([x, y]) => (x * x + y * y < 1.3 !== random.uniform() < noise ? 1 : -1));
  return { vectors, labels };
}

const discs = fc
  .record({ seed: fc.nat(), count: fc.integer({ min: 40, max: 500 }), noise: fc.constantFrom(0, 0.03, 0.3) })
  .map(disc);

const inBatches = ({ vectors, labels }, size) =>
  async function* () {
    for (let i = 0; i < labels.length; i += size) {
      yield { vectors: vectors.slice(i, i + size), labels: labels.slice(i, i + size) };
    }
  };

const accuracy = (model, { vectors, labels }) =>
  evaluateExpansion(model, vectors).filter((score, i) => score * labels[i] > 0).length / labels.length;

/** label × score of each example that is not a support vector. */
function marginsOutside(model, { vectors, labels }) {
  const rows = toRows(model.vectors);
  const support = new Set(Array.from(model.weights, (_, i) => rowOf(rows, i).join()));
  return evaluateExpansion(model, vectors)
    .map((score, i) => score * labels[i])
    .filter((_, i) => !support.has(vectors[i].join()));
}

test("Incremental Validating ends within its buffer; converged, it is right outside its support vectors", async () => {
  const stops = new Set();
  const sizes = fc.integer({ min: 2, max: 150 });
  await fc.assert(
    fc.asyncProperty(
      discs,
      sizes,
      sizes,
      fc.constantFrom(0, 0.5, 1),
      async (data, bufferSize, batch, margin) => {
        const bounded = (examples, options) => {
          expect(examples.labels.length).toBeLessThanOrEqual(bufferSize);
          return solver(examples, options);
        };
        const model = await trainIncrementalValidating(inBatches(data, batch), {
          solver: bounded,
          bufferSize,
          margin,
        });
        stops.add(model.stop);
        const least = Math.min(...marginsOutside(model, data));
        if (model.stop === "converged") expect(least).toBeGreaterThan(margin * 0.997);
        else expect(model.weights.length).toBeGreaterThan(0.99 * bufferSize);
      },
    ),
    { numRuns: 80 },
  );
  expect(stops).toEqual(new Set(["converged", "buffer-full"]));
});

test("Incremental Validating ends with a solver that makes it cycle", async () => {
  const forgetful = async ({ vectors }) => ({
    kernel,
    vectors: pickRows(vectors, [0]),
    weights: Float64Array.of(1),
    bias: 0,
    support: Int32Array.of(0),
  });
  const oneOfEach = { vectors: [[0], [1]], labels: [1, -1] };
  const model = await trainIncrementalValidating(oneOfEach, { solver: forgetful, maxRounds: 7 });
  expect(model).toMatchObject({ stop: "round-limit", rounds: 7 });
});

test("chunking finds the exact SVM, repeated examples included", () =>
  fc.assert(
    fc.asyncProperty(discs, fc.integer({ min: 10, max: 100 }), async ({ vectors, labels }, chunkSize) => {
      const data = {
        vectors: [...vectors, ...vectors.slice(0, 30)],
        labels: [...labels, ...labels.slice(0, 30)],
      };
      const model = await trainChunking(data, { solver, chunkSize });
      const exact = evaluateExpansion(await solver(data), vectors);
      expect(model.stop).toBe("converged");
      for (const [i, score] of evaluateExpansion(model, vectors).entries()) {
        expect(Math.abs(score - exact[i])).toBeLessThan(0.05);
      }
    }),
    { numRuns: 15 },
  ));

test.each(schemes)(
  "%o learns from examples that are sorted by class, and repeats with its seed",
  async (train) => {
    const { vectors, labels } = disc({ count: 3000 });
    const sorted = {
      vectors: [1, -1].flatMap((label) => vectors.filter((_, i) => labels[i] === label)),
      labels: labels.toSorted((a, b) => b - a),
    };
    const options = { solver, ...sizesFor(train, 300, 100), seed: 5 };
    // Syed's scheme never looks back, so it relies on the shuffling of examples in memory.
    const data = train === trainIncremental ? sorted : inBatches(sorted, 64);
    const model = await train(data, options);
    expect(accuracy(model, disc({ seed: 2 }))).toBeGreaterThan(0.95);
    expect((await train(data, options)).weights).toEqual(model.weights);
  },
);

test("a source that mines with the current classifier bootstraps it", async () => {
  const { vectors, labels } = disc({ count: 5000 });
  const [positives, pool] = [1, -1].map((label) => vectors.filter((_, i) => labels[i] === label));
  const given = [];
  function* source(current) {
    given.push(current);
    const scores = current && evaluateExpansion(current, pool);
    const negatives = pool.filter((_, i) => (scores ? scores[i] > 0 : i < 5));
    yield { vectors: positives.slice(0, 100), labels: Array(100).fill(1) };
    yield { vectors: negatives, labels: negatives.map(() => -1) };
  }
  const model = await trainIncrementalValidating(source, { solver, bufferSize: 400 });
  expect(model.stop).toBe("converged");
  expect(given[0]).toBeUndefined();
  expect(given.at(-1).weights).toBe(model.weights);
  expect(accuracy(given[1], { vectors: pool, labels: pool.map(() => -1) })).toBeLessThan(0.8);
  expect(accuracy(model, { vectors: pool, labels: pool.map(() => -1) })).toBeGreaterThan(0.99);
});

test("Reduction says whether the survivors fitted the buffer", async () => {
  const options = { solver, bufferSize: 200, chunkSize: 50 };
  expect((await trainReduction(disc({ count: 1000 }), options)).stop).toBe("reduced");
  const noisy = await trainReduction(disc(), { ...options, chunkSize: 2 });
  expect(noisy.stop).toBe("irreducible");
  expect(noisy.weights.length).toBeLessThanOrEqual(200);
});

test.each(schemes)("%o refuses bad input by its cause, and can be aborted", async (train) => {
  const vectors = [[0], [1]];
  await expect(train({ vectors, labels: [1, 1] }, { solver })).rejects.toThrow(/both classes/);
  await expect(train(() => [], { solver })).rejects.toThrow(/both classes/);
  await expect(train({ vectors, labels: [1, 0] }, { solver })).rejects.toThrow(/one is 0/);
  await expect(train(() => [{ vectors, labels: [1] }], { solver })).rejects.toThrow(/2 vectors but 1 labels/);
  await expect(train(disc(), { solver, ...sizesFor(train, 0, 0) })).rejects.toThrow(/Size is 0/);
  await expect(train(disc(), { solver, buffer: 9 })).rejects.toThrow('no option "buffer"');
  await expect(train(disc(), {})).rejects.toThrow("solver is undefined");
  await expect(train([disc()], { solver })).rejects.toThrow("must be { vectors, labels }");
  await expect(train({ vectors, labels: ["1", "-1"] }, { solver })).rejects.toThrow('one is "1"');
  await expect(train({ vectors: [[0], [Number.NaN]], labels: [1, -1] }, { solver })).rejects.toThrow(
    "finite",
  );
  await expect(train(disc(), { solver, signal: AbortSignal.abort(new Error("enough")) })).rejects.toThrow(
    "enough",
  );
});

test("the first subset is balanced, and drawn from the whole pass", async () => {
  const vectors = Array.from({ length: 2000 }, (_, i) => [i]);
  const source = inBatches({ vectors, labels: vectors.map(([i]) => (i % 10 === 0 ? 1 : -1)) }, 300);
  const sample = await drawSample(source, 100, createRandom(1), {});
  expect(sample.filter(({ label }) => label === 1)).toHaveLength(50);
  expect(sample.filter(({ position }) => position >= 1000).length).toBeGreaterThan(35);
});

test("the watch list keeps the worst examples", () => {
  const margins = Float64Array.from(createRandom(1).permutation(100));
  const list = createWatchList(5);
  list.offer(toBatch([...margins].map((margin) => ({ vector: Float64Array.of(margin), label: 1 }))), margins);
  expect([...list.batches()[0].vectors.data].sort((a, b) => a - b).slice(0, 5)).toEqual([0, 1, 2, 3, 4]);
});

test("each round starts the solver from the weights of the round before", async () => {
  const rounds = [];
  async function recording(examples, options) {
    const solution = await solver(examples, options);
    rounds.push({ start: [...options.warmStart].filter(Boolean), end: [...solution.weights] });
    return solution;
  }
  await trainIncremental(disc(), { solver: recording, chunkSize: 200 });
  expect(rounds.map(({ start }) => start)).toEqual([[], rounds[0].end, rounds[1].end]);
});

test("a source may reuse its memory for every batch", async () => {
  const data = disc();
  async function* reusing() {
    const vectors = toRows(data.vectors.slice(0, 50));
    for await (const batch of inBatches(data, 50)()) {
      vectors.data.set(batch.vectors.flat());
      yield { vectors, labels: batch.labels };
    }
  }
  const options = { solver, chunkSize: 200 };
  expect((await trainIncremental(reusing, options)).weights).toEqual(
    (await trainIncremental(inBatches(data, 50), options)).weights,
  );
});
