import { createRandom } from "@svmface/kernel";
import { decisionValues, predict, trainSvm } from "@svmface/smo";
import fc from "fast-check";
import { expect, test } from "vitest";
import { toSparse } from "../../kernel/test/oracle.js";
import { agreement, clouds } from "./data.js";

const CELLS = {
  texts: (random) => (random.uniform() < 0.02 ? random.uniform() : 0),
  indicators: (random) => Number(random.uniform() < 0.15),
  unscaled: (random, column) => 1e5 + random.normal() * 10 ** ((column % 6) - 2),
  "one huge value": (random, column, row) => (row === 3 && column === 1 ? 1e9 : random.normal()),
};

const problems = fc.record({
  seed: fc.nat(),
  cells: fc.constantFrom(...Object.keys(CELLS)),
  rows: fc.constantFrom(10, 150),
  columns: fc.constantFrom(5, 120),
  C: fc.constantFrom(1e-4, 1, 100),
  type: fc.constantFrom("c-svc", "epsilon-svr"),
  shrinking: fc.boolean(),
});

// No model has a primal objective below the optimum, and no feasible weights have a dual one above it.
test("the primal and the dual objective meet, on rows of any kind", () =>
  fc.assert(
    fc.asyncProperty(problems, async ({ seed, cells, rows, columns, C, type, shrinking }) => {
      const random = createRandom(seed);
      const vectors = Array.from({ length: rows }, (_, i) =>
        Array.from({ length: columns }, (_, j) => CELLS[cells](random, j, i)),
      );
      const labels = vectors.map((_, i) => (type === "c-svc" ? (i % 3 ? -1 : 1) : 3 * random.normal()));
      const model = await trainSvm(
        { vectors: toSparse(vectors), labels },
        { kernel: "linear", type, C, shrinking },
      );
      const [{ weights, support, objective }] = model.fits;
      const sum = (values) => [...values].reduce((total, value) => total + value, 0);
      const epsilon = type === "c-svc" ? 0 : 0.1;
      const energy = sum(Array.from(model.vectors.values, (value) => value ** 2)) / 2;
      const losses = decisionValues(model, vectors).data.map((value, i) =>
        Math.max(0, type === "c-svc" ? 1 - labels[i] * value : Math.abs(labels[i] - value) - epsilon),
      );
      const dual =
        sum(weights.map((weight, i) => weight * labels[support[i]] - epsilon * Math.abs(weight))) - energy;
      expect(Math.abs(sum(weights))).toBeLessThan(1e-9 * C);
      expect(weights.every((weight) => Math.abs(weight) <= C)).toBe(true);
      expect(Math.abs(objective + dual)).toBeLessThan(1e-5 * (C + dual));
      expect(energy + C * sum(losses) - dual).toBeLessThan(2e-3 * C * rows);
    }),
    { numRuns: 200 },
  ));

test("the bias is not regularised: moving the rows moves only it", async () => {
  const data = clouds(300, [1, -1], { spread: 1 });
  const moved = data.vectors.map((row) => row.map((x) => x + 1e4));
  const [near, far] = [
    await trainSvm(data, { kernel: "linear" }),
    await trainSvm({ ...data, vectors: moved }, { kernel: "linear" }),
  ];
  expect(far.fits[0].objective).toBeCloseTo(near.fits[0].objective, 3);
  expect(agreement(predict(far, moved), predict(near, data.vectors))).toBe(1);
});

test("a warm start from the solution leaves nothing to do", async () => {
  const data = clouds(600, [1, 2], { spread: 1 });
  const cold = await trainSvm(data, { kernel: "linear" });
  expect(cold.fits[0].iterations).toBeGreaterThan(5);
  expect((await trainSvm(data, { kernel: "linear", warmStart: cold })).fits[0].iterations).toBe(0);
});
