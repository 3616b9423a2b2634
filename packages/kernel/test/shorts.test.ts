import { expect, test } from "vitest";
import { createRandom, evaluateExpansion, toRows } from "../src/index.js";
import { createEvaluator, createSignEvaluator, packSums, range, toVectors } from "../src/internal.js";
import { naiveKernel } from "./oracle.js";

const random = createRandom(1);
const draw = (rows, columns, value) =>
  Array.from({ length: rows }, () => Array.from({ length: columns }, value));
const sumAt = (kernel, vectors, weights, x) =>
  vectors.reduce((sum, z, i) => sum + weights[i] * naiveKernel(kernel, x, z), 0);

test.for([
  [64, 1],
  [77, 1],
  [101, 1e4],
])("many rows of %i bytes have exact sums, under weights of about %d", ([columns, size]) => {
  const [vectors, queries] = [45, 70].map((rows) => draw(rows, columns, () => random.below(256)));
  const kernel = { type: "gaussian", gamma: 1e-6 };
  const weights = Float64Array.from(vectors, () => size * random.normal());
  const sums = evaluateExpansion({ kernel, vectors, weights, bias: 0 }, queries);
  for (const [i, x] of queries.entries()) expect(sums[i]).toBeCloseTo(sumAt(kernel, vectors, weights, x), 4);
});

test("signs from rounded rows are right, even next to the boundary and far from the vectors", () => {
  const kernel = { type: "gaussian", gamma: 1 / 150 };
  const vectors = draw(40, 75, () => 1000 + random.normal());
  const weights = Float64Array.from(vectors, (_, i) => (i % 2 ? 30 : -30));
  const valueAt = (x) => sumAt(kernel, vectors, weights, x) + 0.5;
  const ordinary = draw(200, 75, () => 1000 + random.normal());
  const [inside, outside] = [1, -1].map((sign) => ordinary.filter((x) => sign * valueAt(x) > 0));
  const close = outside.slice(0, 30).map((end, i) => {
    let [low, high] = [end, inside[i]];
    for (;;) {
      const middle = low.map((value, j) => (value + high[j]) / 2);
      if (Math.abs(valueAt(middle)) < 3e-4 && Math.abs(valueAt(middle)) > 1e-4) return middle;
      if (valueAt(middle) > (i % 2 ? 2e-4 : -2e-4)) high = middle;
      else low = middle;
    }
  });
  const far = [2, 10, 1e9].map((factor) => outside[0].map((value) => 1000 + factor * (value - 1000)));
  const queries = [...ordinary, ...close, ...far];

  const [basis, sums] = [toVectors(vectors), packSums([{ support: range(0, 40), weights, bias: 0.5 }])];
  const evaluate = createSignEvaluator(kernel, basis, sums, createEvaluator(kernel, basis, sums));
  const signs = [];
  let visits = 0;
  evaluate(toRows(queries), (sumOf, row) => {
    signs[row] = Math.sign(sumOf(0));
    visits++;
  });
  expect(signs).toEqual(queries.map((x) => Math.sign(valueAt(x))));
  expect(visits - queries.length).toBeGreaterThanOrEqual(close.length + far.length);
  expect(visits - queries.length).toBeLessThan(60);
});
