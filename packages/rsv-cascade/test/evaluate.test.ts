import { createRandom } from "@svmface/kernel";
import fc from "fast-check";
import { expect, test } from "vitest";
import { dimensionOf } from "../src/cascade.js";
import { evaluateCascade } from "../src/index.js";
import { naiveCascade, randomCascade } from "./naive.js";

function expectNaive(cascade, rows, digits) {
  const { scores, depths, readouts } = evaluateCascade(cascade, rows);
  rows.forEach((row, i) => {
    const expected = naiveCascade(cascade, row);
    if (expected.borderline) return;
    expect(depths[i]).toBe(expected.depth);
    expect(scores[i]).toBeCloseTo(expected.score, digits);
    if (expected.depth < cascade.stages.length) return;
    for (const [j, value] of expected.readouts.entries())
      expect(readouts.get(i, j)).toBeCloseTo(value, digits);
  });
}

const side = fc.integer({ min: 1, max: 5 });

test("equals the definition on bytes, for any shape and regions", () => {
  const shapes = fc.record({ columns: side, rows: side, channels: fc.constantFrom(1, 3, 8, 16) });
  fc.assert(
    fc.property(fc.nat(), shapes, fc.integer({ min: 1, max: 300 }), (seed, shape, count) => {
      const random = createRandom(seed, 1);
      const row = () => Uint8Array.from({ length: dimensionOf(shape) }, () => random.below(256));
      expectNaive(randomCascade(seed, shape), Array.from({ length: count }, row), 4);
    }),
  );
});

test("equals the definition on floats of any scale and offset, far points included", () => {
  const scales = fc.constantFrom(1e-3, 1, 1e4);
  fc.assert(
    fc.property(fc.nat(), fc.integer({ min: 1, max: 40 }), scales, (seed, channels, scale) => {
      const random = createRandom(seed, 2);
      const bytes = randomCascade(seed, { columns: 1, rows: 1, channels });
      const move = (value) => (value + 5000) * scale;
      const banks = bytes.banks.map((bank) => ({
        ...bank,
        gamma: bank.gamma / scale ** 2,
        vectors: bank.vectors.map(move),
      }));
      const row = (spread) => Array.from({ length: channels }, () => move(random.uniform(0, spread)));
      expectNaive({ ...bytes, banks }, [255, 255, 255, 600, 1e7].map(row), 2);
    }),
  );
});

test("names a wrong dimension and a value that is not finite", () => {
  const cascade = randomCascade(1, { columns: 1, rows: 1, channels: 3 });
  expect(() => evaluateCascade(cascade, [[1, 2]])).toThrow("takes 3 values a row, but vectors has 2");
  expect(() => evaluateCascade(cascade, [[1, 2, Number.NaN]])).toThrow("finite");
});
