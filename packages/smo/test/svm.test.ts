import { createRandom, evaluateExpansion, rowOf } from "@svmface/kernel";
import {
  calibrate,
  createSolver,
  crossValidate,
  decisionValues,
  gridSearch,
  predict,
  predictProbabilities,
  rocCurve,
  toExpansion,
  trainSvm,
} from "@svmface/smo";
import fc from "fast-check";
import { expect, test } from "vitest";
import { toSparse } from "../../kernel/test/oracle.js";
import { agreement, clouds, largestDifference } from "./data.js";

const pets = clouds(300, ["dog", "cat", "eel"]);
const morePets = clouds(600, ["dog", "cat", "eel"], { seed: 1 });
const pair = clouds(200, [10, 9], { spread: 1 });

test.for(["one-vs-one", "one-vs-all"])("%s tells named classes apart, and calibrates", async (multiclass) => {
  const model = await trainSvm(pets, { multiclass });
  expect(model.classes).toEqual(["cat", "dog", "eel"]);
  const accuracy = agreement(predict(model, morePets.vectors), morePets.labels);
  expect(accuracy).toBeGreaterThan(0.85);

  const calibrated = calibrate(model, await crossValidate(pets, { multiclass }));
  const probabilities = predictProbabilities(calibrated, morePets.vectors);
  let confidence = 0;
  predict(calibrated, morePets.vectors).forEach((label, row) => {
    const chances = rowOf(probabilities, row);
    expect(chances.reduce((a, b) => a + b)).toBeCloseTo(1, 12);
    expect(chances[model.classes.indexOf(label)]).toBe(Math.max(...chances));
    confidence += Math.max(...chances) / 600;
  });
  expect(Math.abs(confidence - accuracy)).toBeLessThan(0.06);
});

test("the decision value is positive on the later class, and is that of the model's expansion", async () => {
  const model = await trainSvm(pair);
  const { data } = decisionValues(model, pair.vectors);
  expect(model.classes).toEqual([9, 10]);
  expect(predict(model, pair.vectors)).toEqual([...data].map((value) => (value > 0 ? 10 : 9)));
  expect(rocCurve(data, pair.labels).area).toBeGreaterThan(0.8);
  expect(largestDifference(evaluateExpansion(toExpansion(model), pair.vectors), data)).toBeLessThan(1e-5);
});

test("a linear model is one vector", async () => {
  expect((await trainSvm(pair, { kernel: "linear" })).vectors.shape).toEqual([1, 4]);
});

test("the default gamma ignores the data's units and offset, and a scaler those of each column", async () => {
  const decide = async (change, options) => {
    const vectors = pair.vectors.map((row) => row.map(change));
    return decisionValues(await trainSvm({ ...pair, vectors }, options), vectors).data;
  };
  expect(largestDifference(await decide((x) => x), await decide((x) => 1e9 + 1000 * x))).toBeLessThan(0.01);
  for (const scale of ["range", "standard"]) {
    expect(
      largestDifference(
        await decide((x) => x, { scale }),
        await decide((x, j) => 7 + x * 100 ** j, { scale }),
      ),
    ).toBeLessThan(0.01);
  }
});

test("an example's weight acts as so many copies of it", async () => {
  const exampleWeights = pair.labels.map((_, i) => i % 3);
  const repeat = (list) => list.flatMap((item, i) => Array(i % 3).fill(item));
  const weighted = await trainSvm(pair, { gamma: 0.2, exampleWeights });
  const copied = await trainSvm(
    { vectors: repeat(pair.vectors), labels: repeat(pair.labels) },
    { gamma: 0.2 },
  );
  expect(weighted.fits[0].objective).toBeCloseTo(copied.fits[0].objective, 3);
});

test("wide sparse data trains, and predicts on rows of any width", async () => {
  const random = createRandom(3);
  const [rows, columns, each] = [2000, 50_000, 10];
  const labels = Array.from({ length: rows }, (_, i) => i % 2);
  const indices = Int32Array.from({ length: rows * each }, (_, k) =>
    k % each ? (k % each) * 5000 + random.below(5000) : 5 * labels[k / each] + random.below(5),
  );
  const vectors = {
    shape: [rows, columns],
    starts: Int32Array.from({ length: rows + 1 }, (_, i) => i * each),
    indices,
    values: Float64Array.from(indices, () => random.uniform(0.5, 1)),
  };
  for (const options of [{}, { kernel: "linear" }, { scale: "range" }]) {
    const model = await trainSvm({ vectors, labels }, options);
    expect(predict(model, vectors)).toEqual(labels);
    for (const width of [8, columns + 5]) {
      expect(
        predict(model, {
          ...toSparse([
            [1, 0, 0, 0, 0, 0],
            [0, 0, 0, 0, 0, 1],
          ]),
          shape: [2, width],
        }),
      ).toEqual([0, 1]);
    }
  }
});

test("cross-validation is stratified, and equals training without each fold", async () => {
  const { folds, decisions, predictions, score } = await crossValidate(pets, { gamma: 0.3, folds: 4 });
  expect(score).toBeCloseTo(agreement(predictions, pets.labels), 12);
  for (let fold = 0; fold < 4; fold++) {
    const inside = (list) => list.filter((_, row) => folds[row] === fold);
    const outside = (list) => list.filter((_, row) => folds[row] !== fold);
    expect(inside(pets.labels).filter((label) => label === "cat")).toHaveLength(25);
    const model = await trainSvm(
      { vectors: outside(pets.vectors), labels: outside(pets.labels) },
      { gamma: 0.3 },
    );
    const expected = inside(pets.labels.map((_, row) => [...rowOf(decisions, row)])).flat();
    expect(largestDifference(decisionValues(model, inside(pets.vectors)).data, expected)).toBeLessThan(0.01);
  }
});

test("cross-validation survives a class of one example", async () => {
  const { predictions } = await crossValidate({ ...pair, labels: pair.labels.with(0, 5) });
  expect(predictions[0]).not.toBe(5);
});

test.for([{}, { type: "epsilon-svr" }, { kernel: "polynomial" }])(
  "a grid's cells equal their own cross-validation: %j",
  async (options) => {
    const { best, score, cells } = await gridSearch(pair, {
      ...options,
      C: [10, 0.1, 1],
      gamma: [0.03, 0.3],
    });
    expect(cells).toHaveLength(6);
    for (const { C, gamma, score } of cells)
      expect(score).toBeCloseTo((await crossValidate(pair, { ...options, C, gamma })).score, 1.9);
    expect(score).toBe(Math.max(...cells.map((cell) => cell.score)));
    expect(best).toMatchObject(options);
    expect(cells.find(({ C, gamma }) => C === best.C && gamma === best.gamma).score).toBe(score);
  },
);

test("the area under a ROC curve is the share of pairs in the right order", () => {
  const scores = fc.array(fc.integer({ min: 0, max: 5 }), { minLength: 1 });
  fc.assert(
    fc.property(scores, scores, (high, low) => {
      const { area, points } = rocCurve(
        [...high, ...low],
        [...high.map(() => "yes"), ...low.map(() => "no")],
      );
      const wins = high.flatMap((a) => low.map((b) => (Math.sign(a - b) + 1) / 2));
      expect(area).toBeCloseTo(wins.reduce((a, b) => a + b) / wins.length, 12);
      for (const { threshold, falsePositiveRate } of points)
        expect(falsePositiveRate).toBe(low.filter((score) => score >= threshold).length / low.length);
    }),
  );
});

test("a run that is cut short says so", async () => {
  const { fits } = await trainSvm(pair, { maxIterations: 3 });
  expect(fits[0]).toMatchObject({ converged: false, iterations: 3 });
  const solve = createSolver({ kernel: { type: "linear" }, maxIterations: 3 });
  await expect(solve(clouds(50, [1, -1]))).rejects.toThrow("stopped after 3 steps");
});

test("training reports progress, lets timers run, and stops when aborted", async () => {
  const controller = new AbortController();
  const onProgress = ({ fraction }) => {
    expect(fraction >= 0 && fraction <= 1).toBe(true);
    setTimeout(() => controller.abort(new Error("enough")));
  };
  const hard = clouds(3000, [1, 2], { spread: 5 });
  await expect(trainSvm(hard, { C: 1e6, onProgress, signal: controller.signal })).rejects.toThrow("enough");
});

const two = { vectors: [[0], [1]], labels: [0, 1] };
test.for([
  [{ ...two, vectors: [[0], [NaN]] }, {}, "Row 1 of vectors holds NaN in column 0"],
  [{ ...two, vectors: [[0], [1, 2]] }, {}, "Row 1 of vectors has 2 values"],
  [{ vectors: [], labels: [] }, {}, "The number of rows in vectors is 0"],
  [two.vectors, two.labels, "Expected the examples as { vectors, labels }"],
  [{ ...two, labels: [1, 1] }, {}, "All labels are 1"],
  [{ ...two, labels: [1] }, {}, "The number of labels is 1, but must be 2"],
  [{ ...two, labels: [1, "1"] }, {}, 'Row 1 of labels is "1"'],
  [{ ...two, labels: [1, NaN] }, { type: "nu-svr" }, "Row 1 of labels is NaN"],
  [two, { C: 0 }, "C is 0"],
  [two, { cost: 1 }, 'There is no option "cost"'],
  [two, { kernel: "rbf" }, 'kernel is "rbf"'],
  [two, { exampleWeights: [1, -1] }, "Row 1 of exampleWeights is -1"],
  [two, { classWeights: { 2: 1 } }, "class weight for 2"],
  [two, { type: "nu-svc", nu: 0.9, classWeights: { 0: 9 } }, "nu is 0.9, but must be at most 0.2"],
  [{ ...two, vectors: [[0], [1e30]] }, { kernel: "polynomial", gamma: 1 }, "The kernel of row 1 with itself"],
  [
    { ...two, vectors: { data: [1], shape: [2 ** 20, 2 ** 10], stride: [0, 0], offset: 0 } },
    {},
    "the limit for dense rows",
  ],
])("bad input is named: %$", async ([data, options, message]) => {
  await expect(trainSvm(data, options)).rejects.toThrow(message);
});

test("misuse of a model is named", async () => {
  const model = await trainSvm(pets);
  expect(predict(model, [])).toEqual([]);
  expect(() => predict(model, [[1, 2]])).toThrow("Row 0 of vectors has 2 values, but the model takes 4");
  expect(() => predictProbabilities(model, pets.vectors)).toThrow("calibrate it first");
  expect(() => toExpansion(model)).toThrow("The model has 3 machines");
  expect(() => calibrate(model, clouds(9, ["cat", "dog"]))).toThrow('No label is "eel"');
});
