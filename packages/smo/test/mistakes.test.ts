import { readFileSync } from "node:fs";
import * as smo from "@svmface/smo";
import { parseCsvData } from "@svmface/smo/csv";
import { expect, test } from "vitest";
import { toSparse } from "../../kernel/test/oracle.js";
import { needsShared } from "../../tooling/needs.js";
import { agreement, clouds } from "./data.js";

const data = clouds(200, [1, -1]);
const model = await smo.trainSvm(data, { scale: "range" });

test("one huge value gives LIBSVM's result", async (context) => {
  const huge = smo.parseLibsvmData(readFileSync(needsShared(context, "cases/svm/one-huge-value")));
  const trained = await smo.trainSvm(huge, { gamma: 1 / 13 });
  expect(trained.fits[0].objective).toBeCloseTo(-101.6, 1);
  expect(agreement(smo.predict(trained, huge.vectors), huge.labels)).toBeCloseTo(0.867, 3);
});

test.for([(rows) => rows, toSparse])(
  "one huge value does not spoil the default gamma: %$",
  async (toForm) => {
    const { gamma } = (await smo.trainSvm(data)).kernel;
    const vectors = toForm(data.vectors.with(7, data.vectors[7].with(2, 1e10)));
    expect((await smo.trainSvm({ ...data, vectors })).kernel.gamma / gamma).toBeCloseTo(1, 1);
  },
);

test("a solver's default gamma comes from its first examples, and stays", async () => {
  const solve = smo.createSolver();
  const { kernel } = await smo.trainSvm(data);
  expect((await solve(data)).kernel).toEqual(kernel);
  expect((await solve(clouds(20, [1, -1], { spread: 9 }))).kernel).toEqual(kernel);
  expect((await smo.createSolver({ gamma: 2 })(data)).kernel.gamma).toBe(2);
});

test.for(
  Object.entries({
    trainSvm: (options) => smo.trainSvm(data, options),
    crossValidate: (options) => smo.crossValidate(data, options),
    gridSearch: (options) => smo.gridSearch(data, options),
    createSolver: (options) => smo.createSolver(options),
    "a solver": (options) => smo.createSolver()(data, options),
    predictOn: (options) => smo.predictOn(model, [], options),
    decodeSvm: (options) => smo.decodeSvm(smo.encodeSvm(model), options),
    parseLibsvmData: (options) => smo.parseLibsvmData("", options),
    formatLibsvmData: (options) => smo.formatLibsvmData(data, options),
    parseLibsvmModel: (options) => smo.parseLibsvmModel("", options),
    formatLibsvmModel: (options) => smo.formatLibsvmModel(model, options),
    parseLibsvmRange: (options) => smo.parseLibsvmRange("", options),
    parseCsvData: (options) => parseCsvData("", options),
  }),
)("%s refuses an unknown option", async ([, call]) => {
  await expect(async () => call({ colour: 1 })).rejects.toThrow('There is no option "colour"');
});

test("what is no model gets a sentence from every function that takes one", () => {
  const uses = [
    smo.encodeSvm,
    smo.formatLibsvmModel,
    smo.toExpansion,
    (each) => smo.predict(each, [[1]]),
    (each) => smo.calibrate(each, data),
  ];
  for (const use of uses) {
    expect(() => use(JSON.parse(JSON.stringify(model)))).toThrow("as happens in JSON");
    expect(() => use(smo.toExpansion(model))).toThrow("this is an expansion");
    expect(() => use(Promise.resolve(model))).toThrow("await it");
    expect(() => use(undefined)).toThrow("Expected a model");
  }
  expect(smo.predict(structuredClone(model), data.vectors)).toEqual(smo.predict(model, data.vectors));
});

test("a model that could not be read back is not saved", () => {
  expect(() => smo.encodeSvm({ ...model, vectors: [[1, 2, 3, 4]] })).toThrow("cannot be saved");
});
