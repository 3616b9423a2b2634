import { evaluateExpansion } from "@svmface/kernel";
import { appendSvm, buildRomdhaniCascade, distanceBetween, reduce } from "@svmface/rsv-cascade/build";
import { decisionValues, toExpansion, trainSvm } from "@svmface/smo";
import { expect, test } from "vitest";
import { agreement, clouds, largestDifference } from "../../smo/test/data.js";

const { vectors: plain, labels } = clouds(400, [1, -1], { spread: 1 });
const signs = (values) => Array.from(values, Math.sign);

test("an expansion and its reduced set keep the model's scaler, and a cascade refuses it", async () => {
  const vectors = plain.map((row) => row.map((x, j) => 500 + x * 30 ** j));
  const model = await trainSvm({ vectors, labels }, { scale: "standard" });
  const expected = decisionValues(model, vectors).data;
  const svm = toExpansion(model);
  expect(largestDifference(evaluateExpansion(svm, vectors), expected)).toBeLessThan(1e-5);

  const small = await reduce(svm, { size: 15 });
  const values = evaluateExpansion(small, vectors);
  expect(agreement(signs(values), signs(expected))).toBeGreaterThan(0.98);
  expect(distanceBetween(svm, small)).toBeLessThan(distanceBetween(svm, await reduce(svm, { size: 2 })) / 2);

  const unscaled = { ...svm, scaler: undefined };
  expect(() => distanceBetween(unscaled, small)).toThrow("different scalers");
  await expect(buildRomdhaniCascade(svm, { size: 2 })).rejects.toThrow("cannot hold a scaler");
  const cascade = await buildRomdhaniCascade(unscaled, { size: 2 });
  expect(() => appendSvm(cascade, svm)).toThrow("cannot hold a scaler");
});

test.for([0, 1, 2, 3])("one huge value does not spoil a reduced set: seed %i", async (seed) => {
  const vectors = plain.with(0, plain[0].with(1, 9999999999));
  const svm = toExpansion(await trainSvm({ vectors, labels }, { gamma: 0.2 }));
  const [before, after] = [svm, await reduce(svm, { size: 15, seed })].map((each) =>
    evaluateExpansion(each, vectors),
  );
  expect(agreement(signs(after), signs(before))).toBeGreaterThan(0.98);
});

test("nor does a gap between two groups of rows", async () => {
  const vectors = plain.map((row, i) => [...row, i % 4 < 2 ? 0 : 1.7e9]);
  const svm = toExpansion(await trainSvm({ vectors, labels }, { gamma: 0.2 }));
  const [before, after] = [svm, await reduce(svm, { size: 30 })].map((each) =>
    evaluateExpansion(each, vectors),
  );
  expect(agreement(signs(after), signs(before))).toBeGreaterThan(0.98);
});
