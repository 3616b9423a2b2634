import {
  createRandom,
  evaluateExpansion,
  kernelMatrix,
  mapJob,
  squaredDistances,
  stackRows,
  toRows,
  wrapRows,
} from "@svmface/kernel";
import { createEvaluator, packSums, toVectors, valuesOf } from "@svmface/kernel/internal";
import fc from "fast-check";
import ndarray from "ndarray";
import { expect, test } from "vitest";
import { distance, naiveKernel, toSparse } from "./oracle.js";

const VALUES = {
  bytes: (random) => random.below(256),
  floats: (random) => Math.fround(100 * random.normal()),
  binary: (random) => Number(random.uniform() < 0.1),
  scattered: (random) => (random.uniform() < 0.02 ? Math.fround(100 * random.normal()) : 0),
};

const FORMS = {
  arrays: (rows) => rows,
  sparse: toSparse,
  float32: (rows) => ndarray(Float32Array.from(rows.flat()), [rows.length, rows[0].length]),
  // Stored by column, backwards, with gaps.
  strided(rows) {
    const [height, width] = [rows.length, rows[0].length];
    const view = ndarray(
      new Float64Array(2 * height * width + 3).fill(NaN),
      [height, width],
      [-2, 2 * height],
      2 * height + 1,
    );
    for (let i = 0; i < height; i++) for (let j = 0; j < width; j++) view.set(i, j, rows[i][j]);
    return view;
  },
};

const side = (most) =>
  fc.record({
    rows: fc.integer({ min: 1, max: most }),
    values: fc.constantFrom(...Object.keys(VALUES)),
    form: fc.constantFrom(...Object.keys(FORMS)),
  });

const cases = fc
  .tuple(fc.nat(), fc.integer({ min: 1, max: 70 }), side(40), side(600), fc.boolean())
  .map(([seed, columns, left, right, alike]) => {
    const random = createRandom(seed);
    const draw = (rows, values) =>
      Array.from({ length: rows }, () => Array.from({ length: columns }, () => VALUES[values](random)));
    const [a, b] = [draw(left.rows, alike ? right.values : left.values), draw(right.rows, right.values)];
    const gamma = 1 / Math.max(1, ...[...a, ...b].map((row) => naiveKernel({ type: "linear" }, row, row)));
    const parts = [0, 1, 2].map(() =>
      Array.from({ length: 1 + random.below(columns) }, () => random.below(columns)),
    );
    const kernels = {
      linear: { type: "linear" },
      polynomial: { type: "polynomial", gamma, offset: 0.5, degree: random.below(6) },
      sigmoid: { type: "sigmoid", gamma: 3 * gamma, offset: -0.5 },
      gaussian: { type: "gaussian", gamma },
      parts: { type: "parts", gamma, parts },
      custom: { type: "custom", evaluate: (x, z) => 1 / (1 + gamma * distance(x, z)) },
    };
    return { a, b, left: FORMS[left.form](a), right: FORMS[right.form](b), kernels, random };
  });

const worstError = (actual, expected) =>
  expected.reduce(
    (worst, value, i) => Math.max(worst, Math.abs(actual[i] - value) / Math.max(1, Math.abs(value))),
    0,
  );

test.for(["linear", "polynomial", "sigmoid", "gaussian", "parts", "custom"])(
  "the %s kernel equals its definition",
  (type) => {
    fc.assert(
      fc.property(cases, fc.constantFrom(1, 1e6), ({ a, b, left, right, kernels, random }, size) => {
        const kernel = kernels[type];
        const expected = a.map((x) => b.map((z) => naiveKernel(kernel, x, z)));
        const matrix = kernelMatrix(kernel, left, right);
        expect(matrix.shape).toEqual([a.length, b.length]);
        expect(worstError(matrix.data, expected.flat())).toBeLessThan(2e-6);

        const weights = Float64Array.from(b, () => size * random.normal());
        const sums = expected.map((row) => row.reduce((sum, value, j) => sum + value * weights[j], 0.25));
        expect(
          worstError(evaluateExpansion({ kernel, vectors: right, weights, bias: 0.25 }, left), sums),
        ).toBeLessThan(1e-4);
      }),
    );
  },
);

test("squared distances equal their definition, and are never negative", () => {
  fc.assert(
    fc.property(cases, ({ a, b, left, right, kernels }) => {
      const { data } = squaredDistances(left, right);
      const { gamma } = kernels.gaussian;
      expect(
        worstError(
          data.map((d) => d * gamma),
          a.flatMap((x) => b.map((z) => distance(x, z) * gamma)),
        ),
      ).toBeLessThan(2e-6);
      expect(squaredDistances(left, left).data.every((d) => d >= 0)).toBe(true);
    }),
  );
});

test("a large offset or a wide spread does not blur near distances", () => {
  const rows = [
    [1e9, 0.5],
    [1e9 + 1, 0.5],
    [1e9 + 1e4, 0.25],
    [1e9 + 1e4, 1.25],
  ];
  const { data } = kernelMatrix({ type: "gaussian", gamma: 1 }, rows, rows);
  expect([data[1], data[11], data[15]]).toEqual(
    [Math.exp(-1), Math.exp(-1), 1].map((value) => expect.closeTo(value, 6)),
  );
});

test("very wide byte rows do not overflow", () => {
  for (const width of [16384, 40000]) {
    const rows = [new Uint8Array(width).fill(255), new Uint8Array(width)];
    expect(squaredDistances(rows, rows).data[1] / (255 ** 2 * width)).toBeCloseTo(1, 3);
    expect(kernelMatrix({ type: "linear" }, rows, rows).data[0] / (255 ** 2 * width)).toBeCloseTo(1, 6);
  }
});

test("one evaluator serves several sums, short and long, on bytes and on floats", () => {
  const kernel = { type: "gaussian", gamma: 0.1 };
  const rows = Array.from({ length: 90 }, (_, i) => [i % 7]);
  const sums = [[5, 0], [], [...rows.keys()].filter((i) => i % 3), [88], [...rows.keys()].reverse()].map(
    (support, bias) => ({
      support: Int32Array.from(support),
      weights: Float64Array.from(support, Math.cos),
      bias,
    }),
  );
  const evaluate = createEvaluator(kernel, toVectors(rows), packSums(sums));
  for (const x of [2, 2.5, 3]) {
    const values = [];
    evaluate(toVectors([[x]]), (sumOf) => values.push(...sums.map((_, i) => sumOf(i))));
    const expected = sums.map(({ support, bias }) =>
      [...support].reduce((sum, i) => sum + Math.cos(i) * naiveKernel(kernel, [x], rows[i]), bias),
    );
    expect(values).toEqual(expected.map((value) => expect.closeTo(value, 4)));
  }
});

test("an expansion scales its input first", () => {
  const scaler = { offsets: Float64Array.of(100, 0), factors: Float64Array.of(0.1, 2) };
  const expansion = { kernel: gaussian, vectors: [[0, 1]], weights: Float64Array.of(2), bias: 0, scaler };
  expect(evaluateExpansion(expansion, [[110, 0.5]])[0]).toBeCloseTo(2 / Math.E, 6);
});

test("any matrices of one width can be stacked", () => {
  const stacked = stackRows([[[1, 2]], [], toSparse([[0, 0.5]]), wrapRows(Uint8Array.of(3, 4), 2)]);
  expect([stacked.shape, stacked.data]).toEqual([[3, 2], Float64Array.of(1, 2, 0, 0.5, 3, 4)]);
});

test("floats that hold only bytes become bytes", () => {
  expect(valuesOf(toVectors([[0, 255]]))).toEqual(Uint8Array.of(0, 255));
  for (const other of [256, -1, 0.5])
    expect(valuesOf(toVectors([[0, other]]))).toEqual(Float64Array.of(0, other));
});

const gaussian = { type: "gaussian", gamma: 1 };
test.for([
  [
    () =>
      toVectors([
        [1, 2],
        [3, NaN],
      ]),
    "Row 1 of vectors holds NaN in column 1",
  ],
  [() => toVectors([[1, null]]), "Row 0 of vectors holds null in column 1"],
  [
    () =>
      toVectors(
        toSparse([
          [0, 0],
          [0, Infinity],
        ]),
      ),
    "Row 1 of vectors holds Infinity in column 1",
  ],
  [
    () => toVectors({ ...toSparse([[1, 2]]), indices: Int32Array.of(1, 1) }),
    "Row 0 of vectors lists column 1",
  ],
  [() => toVectors([[1, 2], [3]]), "Row 1 of vectors has 1 values, but row 0 has 2"],
  [() => toVectors(JSON.parse(JSON.stringify(toRows([[1]])))), "as happens in JSON"],
  [() => toVectors(JSON.parse(JSON.stringify(toSparse([[1]])))), "as happens in JSON"],
  [
    () => evaluateExpansion({ kernel: gaussian, vectors: [[1]], weights: { 0: 1 }, bias: 0 }, [[1]]),
    "as happens in JSON",
  ],
  [
    () => evaluateExpansion({ kernel: gaussian, vectors: [[1]], machines: [] }, [[1]]),
    "toExpansion makes one",
  ],
  [() => wrapRows(new Uint8Array(5), 2), "columns is 2"],
  [() => stackRows([[[1]], [[1, 2]]]), "Cannot stack rows of 2 and of 1"],
  [() => mapJob({}, [], { workers: 2 }), 'There is no option "workers"'],
  [() => toVectors([1, 2]), "Row 0 of vectors is 1"],
  [() => toVectors(undefined), "Expected vectors to be an array of rows"],
  [() => toVectors(ndarray(new Uint8Array(5), [2, 3])), "its data has only 5 values"],
  [() => toRows({ ...toSparse([[1]]), shape: [1, 2 ** 29] }), "the limit for dense rows"],
  [() => kernelMatrix(gaussian, [[1]], [[1, 2]]), "The rows of a have 1 values, but those of b have 2"],
  [() => kernelMatrix({ type: "rbf" }, [[1]], [[1]]), 'kernel.type is "rbf"'],
  [() => kernelMatrix({ ...gaussian, gamma: 0 }, [[1]], [[1]]), "kernel.gamma is 0"],
  [() => kernelMatrix({ type: "parts", gamma: 1, parts: [[0, 1]] }, [[1]], [[1]]), "kernel.parts[0][1] is 1"],
  [
    () => kernelMatrix({ type: "custom", evaluate: () => NaN }, [[1]], [[1]]),
    "The kernel of rows 0 and 0 is NaN",
  ],
])("bad input is named: %$", ([run, message]) => {
  expect(run).toThrow(message);
});
