import { createRandom, toRows } from "@svmface/kernel";
import { toSparse } from "@svmface/kernel/internal";
import {
  calibrate,
  decodeSvm,
  encodeSvm,
  formatLibsvmModel,
  parseLibsvmModel,
  predict,
  predictProbabilities,
  trainSvm,
} from "@svmface/smo";
import { expect, test } from "vitest";
import { reduce } from "../src/build.js";

/** Points in a square, labelled by their angle in `count` sectors with noisy edges. */
function sectors(count, rows, seed) {
  const random = createRandom(seed);
  const vectors = Array.from({ length: rows }, () => [random.uniform(-2, 2), random.uniform(-2, 2)]);
  const turns = vectors.map(([x, y]) => Math.atan2(y, x) / (2 * Math.PI) + 1.5 + 0.02 * random.normal());
  return { vectors, labels: turns.map((turn) => Math.floor(count * (turn % 1))) };
}

const unseen = sectors(1, 500, 9).vectors;
const shareEqual = (a, b) => a.filter((label, i) => label === b[i]).length / a.length;
const agreementOn = (rows, a, b) => shareEqual(predict(a, rows), predict(b, rows));

test.for([
  [2, {}],
  [5, {}],
  [5, { type: "nu-svc", nu: 0.3 }],
  [5, { multiclass: "one-vs-all" }],
  [0, { type: "one-class", nu: 0.3 }],
])("a model of %i classes, %j, keeps its predictions in every format", async ([count, options]) => {
  const { vectors, labels } = sectors(count, 600, 1);
  const model = await trainSvm(count ? { vectors, labels } : { vectors }, options);
  const small = await reduce(model, { size: 20 });
  expect(model.vectors.shape[0]).toBeGreaterThan(80);
  expect(small.vectors.shape).toEqual([20, 2]);
  expect(small.agreement).toBeUndefined();
  expect(agreementOn(unseen, model, small)).toBeGreaterThan(0.97);
  expect(agreementOn(unseen, small, decodeSvm(encodeSvm(small)))).toBe(1);
  if (options.multiclass) return;
  const text = formatLibsvmModel(small);
  expect(text).toContain("total_sv 20\n");
  expect(agreementOn(unseen, small, parseLibsvmModel(text))).toBe(1);
});

test("a regression keeps its values, and reports the variance that it reproduces", async () => {
  const { vectors } = sectors(1, 400, 2);
  const labels = vectors.map(([x, y]) => 100 + Math.sin(2 * x) * y);
  const model = await trainSvm({ vectors, labels }, { type: "epsilon-svr", epsilon: 0.01, gamma: 1 });
  const [rough, fine] = [
    await reduce(model, { size: 2, data: vectors }),
    await reduce(model, { size: 20, data: vectors }),
  ];
  const expected = predict(model, unseen);
  expect(Math.max(...predict(fine, unseen).map((value, i) => Math.abs(value - expected[i])))).toBeLessThan(
    0.1,
  );
  expect(fine.agreement).toBeGreaterThan(0.999);
  expect(rough.agreement).toBeLessThan(0.8);
});

test("a table's rules, the scaler and the probabilities are kept", async () => {
  const toRecords = ({ vectors, labels }) =>
    vectors.map(([x, y], i) => ({ x: 1000 * x, y, side: y > 0 ? "up" : "down", kind: "abc"[labels[i]] }));
  const [records, others] = [1, 2].map((seed) => toRecords(sectors(3, 500, seed)));
  const trained = await trainSvm({ records, label: "kind" }, { scale: "standard" });
  const model = calibrate(trained, { records: others, label: "kind" });
  const small = await reduce(model, { size: 24, data: records });
  expect(small.agreement).toBe(agreementOn(records, model, small));
  expect(agreementOn(others, model, small)).toBeGreaterThan(0.98);
  const [before, after] = [model, small].map((each) => predictProbabilities(each, others).data);
  expect(Math.max(...before.map((chance, i) => Math.abs(chance - after[i])))).toBeLessThan(0.1);
});

test("data draws the weights towards its own rows", async () => {
  const { vectors } = sectors(1, 400, 3);
  const model = await trainSvm(
    { vectors, labels: vectors.map(([x, y]) => Math.sin(3 * x) + y) },
    { type: "nu-svr" },
  );
  const corner = sectors(1, 3000, 4).vectors.map(([x, y]) => [1 + x / 4, 1 + y / 4]);
  const expected = predict(model, corner);
  const errorOf = (small) => Math.hypot(...predict(small, corner).map((value, i) => value - expected[i]));
  expect(errorOf(await reduce(model, { size: 3, data: corner }))).toBeLessThan(
    0.7 * errorOf(await reduce(model, { size: 3 })),
  );
});

test("by default, a model of very sparse rows does not grow", async () => {
  const random = createRandom(1);
  const labels = Array.from({ length: 200 }, (_, i) => i % 2);
  const rows = labels.map((label) =>
    new Array(300)
      .fill(0)
      .with(label, 1)
      .with(2 + random.below(298), 1.5),
  );
  const vectors = toSparse(toRows(rows));
  const model = await trainSvm({ vectors, labels });
  const small = await reduce(model, { data: { ...vectors, shape: [200, 310] } });
  expect(small.vectors.shape).toEqual([2, 300]);
  expect(small.agreement).toBe(1);
});

test("a small model is left as it is, and mistakes are named", async () => {
  const data = sectors(5, 60, 1);
  const model = await trainSvm(data);
  expect(await reduce(model, { size: 60 })).toEqual(model);
  await expect(reduce(model, { size: 4 })).rejects.toThrow(/size is 4.*at least 5, one for each class/);
  await expect(reduce(model, { vectors: 9 })).rejects.toThrow(/vectors/);
  await expect(reduce(model, { data: [[1, 2, 3]] })).rejects.toThrow(/3 values, but the model takes 2/);
  await expect(reduce(model, { signal: AbortSignal.abort() })).rejects.toThrow(/abort/);
  await expect(reduce(JSON.parse(JSON.stringify(model)))).rejects.toThrow(/JSON/);
  await expect(reduce(await trainSvm(data, { kernel: "linear" }))).rejects.toThrow(/Gaussian.*linear/);
});

test("a model of one class, which has no vectors, stays as it is", async () => {
  const text =
    "svm_type c_svc\nkernel_type rbf\ngamma 1\nnr_class 1\ntotal_sv 0\nrho\nlabel 7\nnr_sv 0\nSV\n";
  const small = await reduce(parseLibsvmModel(text));
  expect(predict(small, toSparse(toRows([[5]])))).toEqual([7]);
});
