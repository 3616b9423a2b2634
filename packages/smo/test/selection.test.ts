import { createRandom, rowOf } from "@svmface/kernel";
import { calibrate, crossValidate, gridSearch, predict, rocCurve, trainSvm } from "@svmface/smo";
import { expect, test } from "vitest";
import { agreement, clouds } from "./data.js";

const pair = clouds(200, [10, 9], { spread: 1 });
const RARE = ["rare", ...Array(9).fill("usual")];

/** One row in ten is rare, and the classes overlap. */
function skewed(rows, seed) {
  const random = createRandom(seed);
  const labels = Array.from({ length: rows }, (_, i) => RARE[i % 10]);
  return { vectors: labels.map((label) => [random.normal() + (label === "rare" ? 2 : 0)]), labels };
}

test("the best of a grid trains the model that was searched", async () => {
  const data = { ...pair, vectors: pair.vectors.map((row) => row.map((x, j) => x * 100 ** j)) };
  const fixed = { scale: "standard", kernel: "polynomial", degree: 2, offset: 1, classWeights: { 9: 2 } };
  const { best, score } = await gridSearch(data, { ...fixed, C: [1, 10], folds: 3, seed: 4 });
  expect(best).toEqual({ ...fixed, C: expect.any(Number), gamma: expect.any(Number) });
  expect((await crossValidate(data, { ...best, folds: 3, seed: 4 })).score).toBeCloseTo(score, 2);
  expect(await trainSvm(data, best)).toMatchObject({ kernel: { type: "polynomial" }, scaler: {} });
});

test.for([
  [{ type: "one-class" }, ["nu"], 1],
  [{ type: "one-class", nu: [0.1, 0.3] }, ["nu"], 2],
  [{ type: "nu-svc" }, ["nu"], 5],
  [{ type: "nu-svr", nu: [0.2, 0.6], C: [1, 3] }, ["C", "nu"], 4],
  [{ type: "epsilon-svr", epsilon: [0.1, 0.4], C: [1, 3] }, ["C", "epsilon"], 4],
])("a grid searches the parameters that its SVM has: %j", async ([options, names, count]) => {
  const { cells } = await gridSearch(pair, { ...options, gamma: 0.2 });
  expect(cells).toHaveLength(count);
  for (const { score, converged, ...settings } of cells) {
    expect(Object.keys(settings)).toEqual([...names, "gamma"]);
    expect(Math.abs(score - (await crossValidate(pair, { ...options, ...settings })).score)).toBeLessThan(
      0.011,
    );
  }
});

test("a list for a parameter that means nothing is refused", async () => {
  await expect(gridSearch(pair, { type: "one-class", C: [1, 10] })).rejects.toThrow(
    "means nothing to a one-class",
  );
});

test.for([
  ["class weights", { classWeights: "balanced" }],
  ["example weights", { exampleWeights: skewed(1000, 1).labels.map((label) => (label === "rare" ? 9 : 1)) }],
])("calibration keeps %s", async ([name, options]) => {
  const [data, unseen] = [skewed(1000, 1), skewed(3000, 2)];
  const rare = unseen.vectors.filter((_, i) => unseen.labels[i] === "rare");
  const recallOf = (model) => agreement(predict(model, rare), Array(rare.length).fill("rare"));
  const model = await trainSvm(data, options);
  expect(recallOf(model)).toBeGreaterThan(0.75);
  for (const heldOut of [await crossValidate(data, options), ...(name === "class weights" ? [unseen] : [])])
    expect(Math.abs(recallOf(calibrate(model, heldOut)) - recallOf(model))).toBeLessThan(0.05);
});

test("scores equal their definitions", async () => {
  const data = skewed(400, 3);
  const { predictions, decisions } = await crossValidate(data);
  const count = (truth, guess) =>
    data.labels.filter((label, i) => label === truth && predictions[i] === guess).length;
  const [hits, misses, alarms] = [count("rare", "rare"), count("rare", "usual"), count("usual", "rare")];
  const scoreOf = async (options) => (await crossValidate(data, options)).score;
  expect(await scoreOf({ score: "balanced-accuracy" })).toBeCloseTo((hits / 40 + 1 - alarms / 360) / 2, 12);
  expect(await scoreOf({ score: "f1", positive: "rare" })).toBeCloseTo(
    (2 * hits) / (2 * hits + misses + alarms),
    12,
  );
  expect(await scoreOf({ score: "f1" })).toBeCloseTo((2 * (360 - alarms)) / (720 - alarms + misses), 12);
  expect(await scoreOf({ score: "auc" })).toBeCloseTo(rocCurve(decisions.data, data.labels).area, 12);
  await expect(scoreOf({ score: "f1", type: "one-class" })).rejects.toThrow("label some rows 1");
  await expect(scoreOf({ score: "recall" })).rejects.toThrow('score is "recall"');
});

test.for([90, 900])("the AUC of three classes in %i rows is the mean over their pairs", async (rows) => {
  const data = clouds(rows, [0, 1, 2], { spread: 1.5 });
  const { score, decisions } = await crossValidate(data, { score: "auc" });
  const areas = [
    [0, 1],
    [0, 2],
    [1, 2],
  ].map((classes, machine) => {
    const own = [...data.labels.keys()].filter((row) => classes.includes(data.labels[row]));
    return rocCurve(
      own.map((row) => rowOf(decisions, row)[machine]),
      own.map((row) => data.labels[row]),
    ).area;
  });
  expect(score).toBeCloseTo((areas[0] + areas[1] + areas[2]) / 3, 12);
});

test("a one-class SVM is scored against labels if asked", async () => {
  const { vectors, labels: words } = skewed(300, 5);
  const labels = words.map((word) => (word === "rare" ? -1 : 1));
  const { score, predictions } = await crossValidate(
    { vectors, labels },
    { type: "one-class", nu: 0.1, score: "accuracy" },
  );
  expect(score).toBeCloseTo(agreement(predictions, labels), 12);
});
