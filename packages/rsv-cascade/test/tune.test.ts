import { createRandom } from "@svmface/kernel";
import { expect, test } from "vitest";
import { evaluateCascade } from "../src/index.js";
import { tuneCascade } from "../src/tune/tune.js";

const random = createRandom(1);
const ring = (count, low, high) =>
  Array.from({ length: count }, () => {
    const [radius, angle] = [random.uniform(low, high), random.uniform(0, 2 * Math.PI)];
    return [1000 + radius * Math.cos(angle), radius * Math.sin(angle)];
  });
const draw = () => {
  const positives = ring(500, 2, 3);
  const targets = positives.map(([, y], i) => [i % 3 ? y / 10 : Number.NaN]);
  return { positives, negatives: [[...ring(250, 0, 1), ...ring(250, 4, 5)]], targets };
};
const zeros = (length) => ({ weights: new Float32Array(length), bias: 0, threshold: -Infinity });
const start = {
  shape: { columns: 1, rows: 1, channels: 2 },
  banks: [
    {
      region: { x: 0, y: 0, columns: 1, rows: 1 },
      gamma: 0.3,
      vectors: Float32Array.from(ring(14, 0, 3).flat()),
    },
  ],
  stages: [zeros(3), zeros(14)],
  readouts: [zeros(14)],
};
const lastStageOnly = (cascade) => ({ ...cascade, stages: [{ ...cascade.stages[1], threshold: -Infinity }] });

test("learns a ring and a read-out from nothing, the same way every time", async () => {
  const examples = draw();
  const tuned = await tuneCascade(start, examples, { steps: 600, readoutWeight: 0.1 });
  expect(await tuneCascade(start, examples, { steps: 600, readoutWeight: 0.1 })).toEqual(tuned);
  expect(tuned.stages.map(({ weights }) => weights.length)).toEqual([3, 14]);

  const { positives, negatives } = draw();
  const { scores, readouts } = evaluateCascade(lastStageOnly(tuned), positives);
  expect(scores.filter((score) => score > 0).length).toBeGreaterThan(490);
  expect(
    evaluateCascade(lastStageOnly(tuned), negatives[0]).scores.filter((score) => score < 0).length,
  ).toBeGreaterThan(490);
  const error =
    positives.reduce((sum, [, y], i) => sum + Math.abs(readouts.get(i, 0) - y / 10), 0) / positives.length;
  expect(error).toBeLessThan(0.02);
});

test("hinges learn what a sum over regions cannot, and rounding keeps it", async () => {
  const corner = (x, y) =>
    Array.from({ length: 100 }, () => Uint8Array.from([x, y], (side) => 60 + 120 * side + random.below(30)));
  const [positives, negatives] = [
    [...corner(0, 1), ...corner(1, 0)],
    [...corner(0, 0), ...corner(1, 1)],
  ];
  const banks = [0, 1].map((x) => ({
    region: { x, y: 0, columns: 1, rows: 1 },
    gamma: 2e-4,
    vectors: Float32Array.of(70, 190),
  }));
  async function errors(hingeCount) {
    const hinges = Array.from({ length: hingeCount }, () => ({ ...zeros(4), gains: new Float32Array(1) }));
    const blank = {
      shape: { columns: 2, rows: 1, channels: 1 },
      banks,
      stages: [zeros(4)],
      readouts: [],
      hinges,
    };
    const options = { steps: 400, rounding: { step: 8, bits: 4 } };
    const tuned = await tuneCascade(blank, { positives, negatives: [negatives] }, options);
    expect(tuned.banks.every(({ vectors }) => vectors.every((value) => value % 8 === 0))).toBe(true);
    const accepted = (rows) => evaluateCascade(tuned, rows).depths.filter(Boolean).length;
    return positives.length - accepted(positives) + accepted(negatives);
  }
  expect(await errors(0)).toBeGreaterThan(50);
  expect(await errors(8)).toBe(0);
});

test("no steps leave the scores as they were", async () => {
  const examples = draw();
  const tuned = await tuneCascade(start, examples, { steps: 50 });
  const [before, after] = [tuned, await tuneCascade(tuned, examples, { steps: 0, seed: 1 })].map(
    (cascade) => evaluateCascade(lastStageOnly(cascade), examples.positives).scores,
  );
  expect(Math.max(...before.map((score, i) => Math.abs(score - after[i])))).toBeLessThan(0.1);
});

test("refuses examples that do not fit, and stops when aborted", async () => {
  await expect(tuneCascade(start, { ...draw(), negatives: [[]] })).rejects.toThrow(
    "both positives and negatives",
  );
  await expect(tuneCascade(start, { ...draw(), positives: [[1]] })).rejects.toThrow("needs 2 values");
  await expect(tuneCascade(start, draw(), { signal: AbortSignal.abort() })).rejects.toThrow("aborted");
});

test.for([
  [
    "positives",
    {
      positives: [
        [1, 2],
        [3, Number.NaN],
      ],
      targets: [[0], [0]],
    },
    "row 1 of positives is NaN",
  ],
  ["negatives", { negatives: [[[1, 2]], [[Infinity, 2]]] }, "row 0 of negatives is Infinity"],
  ["a value past float32", { negatives: [[[1e300, 2]]] }, "row 0 of negatives is 1e+300"],
  ["targets", { positives: [[1, 2]], targets: [[Infinity]] }, "row 0 of targets is Infinity"],
  ["one pool in place of a list", { negatives: [[1, 2]] }, "pass [negatives]"],
])("refuses %s that it cannot learn from", ([, change, message]) =>
  expect(tuneCascade(start, { ...draw(), ...change })).rejects.toThrow(message),
);

test.for([
  [{ steps: Number.NaN }, "steps is NaN"],
  [{ rates: [1, Number.NaN] }, "rates[1] is NaN"],
  [{ rates: 1 }, "rates is 1"],
  [{ decay: Number.NaN }, "decay is NaN"],
  [{ readoutWeight: -1 }, "readoutWeight is -1"],
  [{ rounding: { step: 0, bits: 4 } }, "rounding.step is 0"],
  [{ rounding: { step: 1 } }, "rounding.bits is undefined"],
  [{ steps: 40, rates: [1e38, 1e38] }, "diverged"],
])("refuses the options %j", ([options, message]) =>
  expect(tuneCascade(start, draw(), options)).rejects.toThrow(message),
);

test("rounding leaves the weights that many significant bits", async () => {
  const tuned = await tuneCascade(start, draw(), { steps: 20, rounding: { step: 0.25, bits: 3 } });
  const mantissas = [...tuned.stages[1].weights]
    .map(Math.abs)
    .map((weight) => weight / 2 ** Math.floor(Math.log2(weight)));
  expect(mantissas.filter((mantissa) => !Number.isInteger(mantissa * 4))).toEqual([]);
});

test("decay shrinks the weights, and with them the scores", async () => {
  const examples = draw();
  async function spanOfScores(decay) {
    const tuned = await tuneCascade(start, examples, { steps: 200, decay });
    const { scores } = evaluateCascade(lastStageOnly(tuned), [
      ...examples.positives,
      ...examples.negatives[0],
    ]);
    return Math.max(...scores) - Math.min(...scores);
  }
  expect(await spanOfScores(0.2)).toBeLessThan((await spanOfScores(0)) / 3);
});

test("a vector that is far from the examples is drawn to within four kernel widths", async () => {
  const [bank] = start.banks;
  const far = { ...start, banks: [{ ...bank, vectors: bank.vectors.with(1, 12) }] };
  const [x, y] = (await tuneCascade(far, draw(), { steps: 20 })).banks[0].vectors;
  expect(Math.hypot(x - 1000, y) * Math.sqrt(bank.gamma)).toBeLessThan(4.1);
});
