import { enlarge, operationsOf } from "@svmface/integral-image";
import { createRandom } from "@svmface/kernel";
import { decodeCascade, encodeCascade, evaluateCascade, scanBlocks } from "@svmface/rsv-cascade";
import { buildRomdhaniCascade, buildSubsetCascade, measureCascade } from "@svmface/rsv-cascade/build";
import { wholeRegion } from "@svmface/rsv-cascade/internal";
import fc from "fast-check";
import { expect, test } from "vitest";
import { anneal } from "../src/build/anneal.js";
import { addVector } from "../src/build/greedy.js";
import { annealVector } from "../src/build/haar.js";
import { createTarget } from "../src/build/target.js";
import { randomBlockCascade } from "./block-cascades.js";
import { naiveCascade } from "./naive.js";

const patternsOf = ({ shape: { columns: width, rows: height }, banks: [{ vectors }] }) =>
  Array.from({ length: vectors.length / width / height }, (_, i) => ({
    data: vectors.subarray(i * width * height, (i + 1) * width * height),
    width,
    height,
  }));

/** The dense cascade of the enlarged vectors, with its distances divided by the growth in area. */
function enlarged(cascade, scale) {
  const patterns = patternsOf(cascade).map((pattern) => enlarge(pattern, scale));
  const shape = { columns: patterns[0].width, rows: patterns[0].height, channels: 1 };
  const growth = patterns[0].data.length / (cascade.shape.columns * cascade.shape.rows);
  const vectors = patterns.flatMap(({ data }) => [...data]);
  return {
    ...cascade,
    shape,
    banks: [{ region: wholeRegion(shape), gamma: cascade.banks[0].gamma / growth, vectors }],
  };
}

test("at any scale, block vectors score as the enlarged dense ones do, with the distance divided by scale²", () => {
  const scales = fc.oneof(fc.integer({ min: 1, max: 4 }), fc.double({ min: 0.5, max: 4, noNaN: true }));
  const depthsSeen = new Set();
  fc.assert(
    fc.property(fc.nat(), scales, fc.integer({ min: 1, max: 3 }), (seed, scale, stride) => {
      const random = createRandom(seed);
      const image = { width: 29, height: 25, data: new Uint8Array(29 * 25).map(() => random.below(256)) };
      const cascade = randomBlockCascade(seed, 4, 6, 1 + random.below(9));
      const [{ scores, depths, across, step, width, height }] = scanBlocks(cascade, image, {
        scales: [scale],
        stride,
      });
      const dense = enlarged(cascade, scale);
      expect(scores.length).toBeGreaterThan(0);
      scores.forEach((score, at) => {
        const first = step * (Math.floor(at / across) * 29 + (at % across));
        const window = Array.from(
          { length: width * height },
          (_, i) => image.data[first + Math.floor(i / width) * 29 + (i % width)],
        );
        const expected = naiveCascade(dense, window);
        if (expected.borderline) return;
        depthsSeen.add(depths[at]);
        expect(depths[at]).toBe(expected.depth);
        expect(score).toBeCloseTo(expected.score, 4);
      });
    }),
    { numRuns: 40 },
  );
  expect(depthsSeen.size).toBe(4);
});

test("distances are exact on a 24-megapixel image, in its far corner and for a window of half of it", () => {
  const [width, height] = [6000, 4000];
  const data = new Uint8Array(width * height).fill(255);
  data[data.length - 1] = 254;
  const shape = { columns: 2, rows: 2, channels: 1 };
  for (const scale of [5, 1500]) {
    // One grey level in one pixel takes the kernel value from 1 to 1/e.
    const bank = {
      region: wholeRegion(shape),
      gamma: scale ** 2,
      vectors: new Float32Array(4).fill(255),
      blocks: true,
    };
    const stages = [{ weights: Float32Array.of(1), bias: 0, threshold: 0 }];
    const options = { scales: [scale], stride: scale === 5 ? 2 : 1000 / scale };
    const [{ scores }] = scanBlocks(
      { shape, banks: [bank], stages, readouts: [] },
      { data, width, height },
      options,
    );
    expect(new Set(scores.subarray(0, -1))).toEqual(new Set([1]));
    expect(scores.at(-1)).toBeCloseTo(Math.exp(-1), 6);
  }
});

const shape = { columns: 8, rows: 6, channels: 1 };

/** Noisy pictures of a bright bar against noisy slopes, and an expansion that tells them apart. */
function barProblem(seed) {
  const random = createRandom(seed);
  const pictures = (length, draw) =>
    Array.from({ length }, () => {
      const [base, gain] = [random.uniform(70, 110), random.uniform(-1, 1)];
      return Array.from({ length: 48 }, (_, i) =>
        Math.round(base + draw(i % 8, gain) + random.uniform(-40, 40)),
      );
    });
  const bars = (count) => pictures(count, (x) => (x >= 3 && x < 6 ? 90 : 0));
  const slopes = (count) => pictures(count, (x, gain) => 30 + 12 * gain * (x - 4));
  const weights = Float64Array.from({ length: 60 }, (_, i) => (i < 30 ? 1 : -1));
  const svm = {
    kernel: { type: "gaussian", gamma: 5e-6 },
    vectors: [...bars(30), ...slopes(30)],
    weights,
    bias: 0,
  };
  return { svm, positives: bars(100), negatives: slopes(200) };
}

test("annealing never returns more energy than it started with, and mostly less", () => {
  let gains = 0;
  fc.assert(
    fc.property(fc.nat(), fc.double({ min: 0, max: 1, noNaN: true }), fc.nat(8), (seed, price, steps) => {
      const target = createTarget(barProblem(seed).svm, seed);
      const [first, second] = addVector(target, addVector(target, []));
      const energyAfter = (steps) => annealVector(target, [first], second, shape, { price, steps }).energy;
      const change = energyAfter(steps) - energyAfter(0);
      expect(change).toBeLessThanOrEqual(0);
      if (change < 0) gains++;
    }),
    { numRuns: 20 },
  );
  expect(gains).toBeGreaterThan(10);
});

test("a higher price buys fewer rectangles", async () => {
  const costAt = async (price) =>
    patternsOf(await buildRomdhaniCascade(barProblem(1).svm, { size: 4, shape, blocks: { price } }))
      .map(operationsOf)
      .reduce((a, b) => a + b);
  expect(await costAt(1)).toBeLessThan((await costAt(0)) / 2);
});

test("Subset Optimisation over block vectors separates, and scans as it evaluates after saving", async () => {
  const { svm, positives, negatives } = barProblem(2);
  const built = await buildSubsetCascade(svm, {
    size: 5,
    shape,
    blocks: true,
    positives,
    negatives,
    margin: 0.01,
  });
  const cascade = decodeCascade(encodeCascade(built));
  expect(measureCascade(cascade, positives).passing.at(-1)).toBe(1);
  expect(measureCascade(cascade, negatives).passing.at(-1)).toBeLessThan(0.05);
  const rows = [...positives, ...negatives];
  const column = { data: Uint8Array.from(rows.flat()), width: 8, height: 6 * rows.length };
  expect(scanBlocks(cascade, column, { stride: 6 })[0].depths).toEqual(evaluateCascade(cascade, rows).depths);
});

test("bad input is refused by its cause", async () => {
  const { svm } = barProblem(1);
  const cascade = randomBlockCascade(1, 4, 4);
  const image = { width: 5, height: 5, data: new Uint8Array(25) };
  await expect(buildRomdhaniCascade(svm, { blocks: true })).rejects.toThrow("shape.channels");
  await expect(buildRomdhaniCascade(svm, { shape, blocks: { price: -1 } })).rejects.toThrow("blocks.price");
  expect(() => scanBlocks(cascade, { ...image, data: new Uint8Array(100) })).toThrow("cannot have 100 bytes");
  const dense = { ...cascade, banks: [{ ...cascade.banks[0], blocks: false }] };
  expect(() => scanBlocks(dense, image)).toThrow("does not start with block vectors");
  expect(scanBlocks(cascade, image, { scales: [2] })[0].scores).toHaveLength(0);
  const wider = { ...cascade, shape: { ...cascade.shape, columns: 5 } };
  expect(() => decodeCascade(encodeCascade(wider))).toThrow("not whole grey windows");
});

test("annealing returns the best state that it visited, not the last", () => {
  const energies = [0, -5, 1, 2, 3];
  const stateAt = (index) => ({ index, energy: energies[index] });
  const landscape = { start: stateAt(0), neighbours: ({ index }) => [stateAt(index + 1)] };
  expect(anneal(landscape, { steps: 4, temperature: 1e9 }, createRandom(1)).index).toBe(1);
});
