import { createRandom, inProcess, rowOf } from "@svmface/kernel";
import {
  calibrate,
  crossValidate,
  decisionValues,
  decodeSvm,
  encodeSvm,
  formatLibsvmModel,
  parseLibsvmModel,
  predict,
  predictOn,
  predictProbabilities,
  trainSvm,
} from "@svmface/smo";
import fc from "fast-check";
import { expect, test } from "vitest";
import { naiveKernel } from "../../kernel/test/oracle.js";
import { clouds, largestDifference } from "./data.js";

const classesUpTo = (count) => Array.from({ length: count }, (_, i) => (i * 7) % count);

/** The class with the most votes of all machines, and of those the first in precedence. */
function countVotes({ classes, machines, precedence }, values) {
  const votes = classes.map(() => 0);
  for (const [i, { positive, negative }] of machines.entries()) votes[values[i] > 0 ? positive : negative]++;
  return classes[precedence.find((position) => votes[position] === Math.max(...votes))];
}

test("the prediction is that of a full vote, also where many classes tie", async () => {
  const trained = await trainSvm(clouds(36, classesUpTo(9)));
  const rows = clouds(20, [0]).vectors;
  fc.assert(
    fc.property(fc.nat(), (seed) => {
      const random = createRandom(seed);
      const machines = trained.machines.map((machine) => ({ ...machine, bias: random.normal() }));
      const model = { ...trained, machines, precedence: [...random.permutation(9)] };
      const decisions = decisionValues(model, rows);
      expect(predict(model, rows)).toEqual(rows.map((_, row) => countVotes(model, rowOf(decisions, row))));
    }),
  );
});

// A cache this small leaves no room for whole blocks, so that every machine goes to the general solver.
test.for([{ C: 5, classWeights: { 2: 3 } }, { type: "nu-svc", nu: 0.2 }, { kernel: "linear" }])(
  "small classes get the machines that the general solver gives: %j",
  async (given) => {
    const data = clouds(301, classesUpTo(12), { spread: 1 });
    const options = {
      ...given,
      tolerance: 1e-5,
      exampleWeights: data.labels.map((_, i) => [1, 0.5, 0, 2, 1][i % 5]),
    };
    const [quick, general] = [
      await trainSvm(data, options),
      await trainSvm(data, { ...options, cacheSize: 1e-4 }),
    ];
    for (const [i, { objective, bounded, C = 1 }] of general.fits.entries()) {
      expect(quick.fits[i].objective / objective).toBeCloseTo(1, 3);
      expect((quick.fits[i].C ?? 1) / C).toBeCloseTo(1, 2);
      expect(Math.abs(quick.fits[i].bounded - bounded)).toBeLessThanOrEqual(1);
    }
    const [ours, theirs] = [quick, general].map((model) => decisionValues(model, data.vectors).data);
    expect(largestDifference(ours, theirs)).toBeLessThan(0.01);
  },
);

test("a model of many classes is plain data, whose machines can be read, copied and saved", async () => {
  const data = clouds(180, classesUpTo(60), { spread: 0.2 });
  const model = await trainSvm(data, { C: 10 });
  const predictions = predict(model, data.vectors);
  const { positive, negative, support, weights, bias } = model.machines[1000];
  expect([negative, positive, model.fits.length]).toEqual([20, 31, 1770]);
  const sum = [...support].reduce(
    (total, row, i) =>
      total + weights[i] * naiveKernel(model.kernel, data.vectors[0], rowOf(model.vectors, row)),
    bias,
  );
  expect(decisionValues(model, data.vectors).get(0, 1000)).toBeCloseTo(sum, 4);
  for (const copy of [
    { ...model },
    structuredClone(model),
    decodeSvm(encodeSvm(model)),
    parseLibsvmModel(formatLibsvmModel(model)),
  ])
    expect(predict(copy, data.vectors)).toEqual(predictions);
});

test("a linear model keeps its support vectors where they are fewer than its machines", async () => {
  const data = clouds(90, classesUpTo(30), { spread: 0.05 });
  const model = await trainSvm(data, { kernel: "linear", C: 100 });
  expect(model.vectors.shape[0]).toBeLessThanOrEqual(90);
  expect(predict(model, data.vectors)).toEqual(data.labels);
});

test("the probabilities of many classes agree with every pair's, where those are consistent", async () => {
  const data = clouds(80, classesUpTo(40));
  const trained = calibrate(await trainSvm(data), data);
  const sizes = trained.classes.map((i) => 1.2 ** i);
  const calibration = trained.machines.map(({ positive, negative }) => ({
    slope: 0,
    intercept: Math.log(sizes[positive] / sizes[negative]),
  }));
  const total = sizes.reduce((a, b) => a + b);
  const { data: chances } = predictProbabilities({ ...trained, calibration }, [data.vectors[0]]);
  expect(
    largestDifference(
      chances,
      sizes.map((size) => size / total),
    ),
  ).toBeLessThan(1e-8);
});

test.for([{}, { multiclass: "one-vs-all" }, { kernel: "linear" }])(
  "an executor changes no result: %j",
  async (options) => {
    const names = [];
    const executor = {
      workers: 3,
      concurrency: 3,
      run: async (job, input) =>
        names.push(job.name) && structuredClone(await inProcess.run(job, structuredClone(input))),
    };
    // Two large classes among small ones.
    const data = clouds(800, [0, 1, 0, 1, 0, 1, 2, 3, 4, 5], { spread: 1 });
    const model = await trainSvm(data, options);
    expect(await trainSvm(data, { ...options, executor })).toEqual(model);
    expect(await predictOn(model, data.vectors, { executor })).toEqual(predict(model, data.vectors));
    expect(await crossValidate(data, { ...options, executor })).toEqual(await crossValidate(data, options));
    expect(new Set(names)).toEqual(new Set(["machinesJob", "predictJob", "foldsJob"]));
  },
);
