// Mistakes in a caller's code get a sentence.
import { encodeCascade, evaluateCascade, quantiseCascade, scanBlocks } from "@svmface/rsv-cascade";
import * as build from "@svmface/rsv-cascade/build";
import { describe, expect, test } from "vitest";
import { randomBlockCascade } from "./block-cascades.js";
import { makeProblem } from "./problems.js";

const { svm, positives, negatives } = makeProblem();
const cascade = await build.buildRomdhaniCascade(svm, { size: 3 });
const image = { width: 8, height: 8, data: new Uint8Array(64) };
const throughJson = (value) => JSON.parse(JSON.stringify(value));
const failureOf = (call) => expect(Promise.resolve().then(call)).rejects;

const ON_SVMS = {
  reduce: build.reduce,
  buildReducedSet: build.buildReducedSet,
  refineReducedSet: (svm, options) => build.refineReducedSet(svm, { vectors: positives }, options),
  buildRomdhaniCascade: build.buildRomdhaniCascade,
  buildBurgesCascade: build.buildBurgesCascade,
  ...Object.fromEntries(
    [build.buildOptimalSetCascade, build.buildPairCascade, build.buildSubsetCascade].map((builder) => [
      builder.name,
      (svm, options) => builder(svm, { positives, negatives, ...options }),
    ]),
  ),
};

const WITH_OPTIONS = {
  scanBlocks: (cascade, options) => scanBlocks(cascade, image, options),
  setThresholds: (cascade, options) => build.setThresholds(cascade, positives, options),
  refitStages: (cascade, options) => build.refitStages(cascade, { positives, negatives, ...options }),
  tuneCascade: (cascade, options) =>
    build.tuneCascade(cascade, { positives, negatives: [negatives] }, options),
};

const ON_CASCADES = {
  ...WITH_OPTIONS,
  encodeCascade,
  quantiseCascade,
  evaluateCascade: (cascade) => evaluateCascade(cascade, positives),
  measureCascade: (cascade) => build.measureCascade(cascade, positives),
  appendSvm: (cascade) => build.appendSvm(cascade, svm),
};

describe.for(Object.entries(ON_SVMS))("%s", ([, call]) => {
  test("refuses an unknown option", () =>
    failureOf(() => call(svm, { vectors: 10 })).toThrow('no option "vectors"'));
  test("refuses an SVM that went through JSON", () =>
    failureOf(() => call(throughJson(svm))).toThrow("JSON"));
  test("refuses too few weights", () =>
    failureOf(() => call({ ...svm, weights: svm.weights.slice(1) })).toThrow("number of weights is 79"));
});

test.for(Object.entries(WITH_OPTIONS))("%s refuses an unknown option", ([, call]) =>
  failureOf(() => call(cascade, { recal: 1 })).toThrow('no option "recal"'),
);

test("so do options within options", async () => {
  const shape = { columns: 3, rows: 2, channels: 1 };
  await failureOf(() => build.buildRomdhaniCascade(svm, { shape, blocks: { cost: 1 } })).toThrow(
    'no option "cost"',
  );
  await failureOf(() => WITH_OPTIONS.tuneCascade(cascade, { rounding: { steps: 1 } })).toThrow(
    'no option "steps"',
  );
});

const [first, second, last] = cascade.stages;
describe.for([
  ["nothing", undefined, "lacks its shape"],
  ["an SVM", svm, "lacks its shape"],
  ["a cascade that went through JSON", throughJson(cascade), "JSON"],
  ["a cascade without read-outs", { ...cascade, readouts: undefined }, "lacks its list of readouts"],
  ["a cascade without stages", { ...cascade, stages: [] }, "no stages"],
  ["stages that shrink", { ...cascade, stages: [second, first, last] }, "fewer vectors than the one before"],
  ["a threshold of null", { ...cascade, stages: [{ ...last, threshold: null }] }, "no threshold"],
  ["a bias of NaN", { ...cascade, stages: [{ ...last, bias: Number.NaN }] }, "bias NaN"],
  [
    "a read-out past the last stage",
    { ...cascade, stages: [first], readouts: [last] },
    "more vectors than the last",
  ],
])("%s", ([, broken, message]) => {
  test.for(Object.entries(ON_CASCADES))("is refused by %s", ([, call]) =>
    failureOf(() => call(broken)).toThrow(message),
  );
});

test("scanBlocks stops short of a last stage whose hinges it cannot add", () => {
  const plain = randomBlockCascade(1, 4, 4);
  const stages = plain.stages.map((stage) => ({ ...stage, threshold: -Infinity }));
  const hinges = [{ ...stages[0], gains: Float32Array.of(1) }];
  expect(scanBlocks({ ...plain, stages, hinges }, image)[0].depths[0]).toBe(stages.length - 1);
});
