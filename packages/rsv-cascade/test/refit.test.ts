import { createRandom } from "@svmface/kernel";
import { evaluateCascade } from "@svmface/rsv-cascade";
import {
  appendSvm,
  buildRomdhaniCascade,
  measureCascade,
  refitStages,
  setThresholds,
} from "@svmface/rsv-cascade/build";
import fc from "fast-check";
import { expect, test } from "vitest";
import { fitLogistic } from "../src/build/logistic.js";
import { makeProblem, problems } from "./problems.js";

test("logistic regression finds the log-odds of two normal classes", () => {
  const random = createRandom(1);
  const cloud = (count, centre) =>
    Array.from({ length: count }, () => Float64Array.of(1, centre + random.normal(), random.normal()));
  // Centres at 1 and 0 give the log-odds x − ½, however unequal the classes' sizes.
  const weights = fitLogistic(cloud(20_000, 1), cloud(60_000, 0));
  expect([...weights]).toEqual([-0.5, 1, 0].map((value) => expect.closeTo(value, 1)));
});

test("refitting keeps the vectors and the recall, and mostly lets fewer negatives pass", async () => {
  let gain = 0;
  await fc.assert(
    fc.asyncProperty(problems, async ({ svm, positives, negatives }) => {
      const before = setThresholds(await buildRomdhaniCascade(svm, { exits: [2, 4, 8] }), positives, {
        recall: 0.9,
      });
      const after = await refitStages(before, { positives, negatives, recall: 0.9 });
      expect(after.banks).toEqual(before.banks);
      expect(measureCascade(after, positives).passing[2]).toBeGreaterThanOrEqual(0.9);
      gain += measureCascade(before, negatives).passing[2] - measureCascade(after, negatives).passing[2];
    }),
    { numRuns: 20 },
  );
  expect(gain).toBeGreaterThan(0);
});

test("hinges count only in the last stage, where their gains are fitted too", async () => {
  const { svm, positives, negatives } = makeProblem();
  const plain = await buildRomdhaniCascade(svm, { exits: [2, 4, 8] });
  const hinge = { ...plain.stages[1], gains: Float32Array.of(-40, 3) };
  const options = { positives, negatives, recall: 0.9 };
  const without = await refitStages(plain, options);
  const refitted = await refitStages({ ...plain, readouts: [plain.stages[0]], hinges: [hinge] }, options);
  expect(refitted.stages.slice(0, 2)).toEqual(without.stages.slice(0, 2));
  expect(refitted.hinges[0].gains[1]).toBe(3);
  const accepted = (cascade, rows) =>
    evaluateCascade(cascade, rows).depths.filter((depth) => depth === 3).length;
  expect(accepted(refitted, positives)).toBe(108);
  expect(accepted(refitted, negatives)).toBeLessThanOrEqual(accepted(without, negatives) + 4);
});

test("refitting refuses several banks, and a lack of negatives", async () => {
  const { svm, positives, negatives } = makeProblem();
  const cascade = await buildRomdhaniCascade(svm, { size: 2 });
  await expect(refitStages(appendSvm(cascade, svm), { positives, negatives })).rejects.toThrow("one bank");
  await expect(refitStages(cascade, { positives, negatives: [] })).rejects.toThrow("number of negatives");
});
