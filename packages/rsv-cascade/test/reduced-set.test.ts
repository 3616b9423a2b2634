import { evaluateExpansion, toRows } from "@svmface/kernel";
import { buildReducedSet, distanceBetween, reduce, refineReducedSet } from "@svmface/rsv-cascade/build";
import fc from "fast-check";
import { expect, test } from "vitest";
import { grow } from "../src/build/greedy.js";
import { assess } from "../src/build/joint.js";
import { createTarget } from "../src/build/target.js";
import { listOf, makeProblem, problems, squaredDistance, sumAt } from "./problems.js";

const sizes = fc.integer({ min: 1, max: 10 });

test("reduced sets are nested, and their distance from the SVM never grows with their size", () =>
  fc.assert(
    fc.asyncProperty(problems, async ({ svm }) => {
      let previous = { vectors: [], distance: Infinity };
      for (let size = 1; size <= 6; size++) {
        const set = await buildReducedSet(svm, { size, seed: 3 });
        const current = { vectors: listOf(set.vectors), distance: squaredDistance(svm, set) };
        expect(current.vectors.slice(0, -1)).toEqual(previous.vectors);
        expect(current.distance).toBeLessThan(previous.distance);
        previous = current;
      }
    }),
  ));

test("the weights are the least-squares ones: the residual is orthogonal to every vector", () =>
  fc.assert(
    fc.asyncProperty(problems, sizes, fc.boolean(), async ({ svm }, size, joint) => {
      const set = await (joint ? reduce(svm, { size, iterations: 10 }) : buildReducedSet(svm, { size }));
      for (const z of listOf(set.vectors)) expect(sumAt(set, z)).toBeCloseTo(sumAt(svm, z), 3);
    }),
  ));

test("phase 2 never worsens the distance, and usually improves it", async () => {
  const ratios = [];
  await fc.assert(
    fc.asyncProperty(problems, sizes, async ({ svm }, size) => {
      const greedy = await buildReducedSet(svm, { size });
      const joint = await refineReducedSet(svm, greedy, { iterations: 30 });
      ratios.push(squaredDistance(svm, joint) / squaredDistance(svm, greedy));
      expect(ratios.at(-1)).toBeLessThan(1 + 1e-5);
    }),
  );
  expect(ratios.filter((ratio) => ratio < 0.95).length).toBeGreaterThan(ratios.length / 3);
});

test("the analytic gradient equals finite differences of the true distance", () =>
  fc.assert(
    fc.asyncProperty(problems, fc.nat(2), fc.nat(), async ({ svm }, fixedSize, pick) => {
      const target = createTarget(svm);
      const fixed = await grow(target, [], fixedSize, {});
      const points = target.points.slice(0, 3);
      const [moved, axis] = [pick % 3, (pick >> 2) % points[0].length];
      const distanceAt = (step) => {
        const shifted = points.map((point) => point.slice());
        shifted[moved][axis] += step;
        return squaredDistance(svm, target.toExpansion(assess(target, fixed, shifted).basis));
      };
      const numeric = (distanceAt(1e-3) - distanceAt(-1e-3)) / 2e-3;
      const analytic = assess(target, fixed, points).gradients[moved][axis];
      expect(Math.abs(analytic - numeric)).toBeLessThan(0.01 * (0.2 + Math.abs(numeric)));
    }),
  ));

test("distanceBetween equals the naive distance, and bounds the difference in score", async () => {
  const { svm, negatives } = makeProblem();
  const set = await reduce(svm, { size: 5 });
  const distance = distanceBetween(svm, set);
  expect(distance).toBeCloseTo(Math.sqrt(squaredDistance(svm, set)), 3);
  for (const x of negatives) expect(Math.abs(sumAt(svm, x) - sumAt(set, x))).toBeLessThan(distance);
});

test.each([0, 1e7])(
  "reduce keeps the decisions of an SVM whose data lies at an offset of %d",
  async (offset) => {
    const { svm, positives, negatives } = makeProblem({ dimension: 4, count: 150, offset });
    const small = await reduce(svm, { size: 30 });
    const inputs = [...positives, ...negatives];
    const scores = evaluateExpansion(small, inputs);
    const agreeing = evaluateExpansion(svm, inputs).filter((score, i) => score * scores[i] > 0);
    expect(toRows(small.vectors).shape).toEqual([30, 4]);
    expect(agreeing.length / inputs.length).toBeGreaterThan(0.97);
  },
);

test("an SVM that is small enough is not reduced, and one with little to approximate stays finite", async () => {
  const { svm } = makeProblem({ count: 1 });
  expect(await reduce(svm, { size: 2 })).toEqual(svm);
  const repeated = { ...svm, vectors: Array(6).fill([1, 2]), weights: new Float64Array(6).fill(0.5) };
  expect(squaredDistance(repeated, await reduce(repeated, { size: 4 }))).toBeCloseTo(0, 6);
  const cancelled = { ...repeated, weights: Float64Array.of(1, -1, 1, -1, 1, -1) };
  expect(squaredDistance(cancelled, await reduce(cancelled, { size: 4 }))).toBeCloseTo(0, 6);
});

test("bad input is refused by its cause", async () => {
  const { svm } = makeProblem();
  await expect(reduce({ ...svm, kernel: { type: "linear" } }, { size: 2 })).rejects.toThrow(
    /"linear".*"gaussian"/,
  );
  await expect(reduce(svm, { size: 1.5 })).rejects.toThrow(/size is 1.5.*a whole number/);
  await expect(buildReducedSet({ ...svm, weights: new Float64Array(3) })).rejects.toThrow(
    /number of weights is 3.*80/,
  );
  await expect(buildReducedSet({ ...svm, weights: svm.weights.map(() => NaN) })).rejects.toThrow(/finite/);
  await expect(
    reduce({ ...svm, vectors: { shape: [1e4, 1e6] }, weights: new Float64Array(1e4) }),
  ).rejects.toThrow(/10000 × 1000000/);
  await expect(refineReducedSet(svm, { vectors: [[1]] })).rejects.toThrow(/reduced vectors is 1.*SVM's, 6/);
});

test("a long build reports progress and can be aborted", async () => {
  const controller = new AbortController();
  const options = {
    size: 1e5,
    signal: controller.signal,
    onProgress: () => controller.abort(new Error("enough")),
  };
  await expect(buildReducedSet(makeProblem().svm, options)).rejects.toThrow("enough");
});

test("a reduced set's scores are the SVM's, bias included", async () => {
  const { svm: plain, positives } = makeProblem({ dimension: 2 });
  const svm = { ...plain, bias: 3 };
  const expected = evaluateExpansion(svm, positives);
  const scores = evaluateExpansion(await reduce(svm, { size: 20 }), positives);
  for (const [i, score] of scores.entries()) expect(score).toBeCloseTo(expected[i], 0);
});

test("the first vector goes to the heavier of two clusters", async () => {
  const vectors = Array.from({ length: 20 }, (_, i) => [i % 2 === 0 ? 0 : 10]);
  const weights = Float64Array.from(vectors, ([x]) => (x === 0 ? 1 : -3));
  const set = await buildReducedSet(
    { kernel: { type: "gaussian", gamma: 1 }, vectors, weights, bias: 0 },
    { size: 1 },
  );
  expect(listOf(set.vectors)[0][0]).toBeCloseTo(10, 2);
});
