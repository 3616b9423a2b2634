import { createRandom, evaluateExpansion, kernelMatrix, squaredDistances, wrapRows } from "@svmface/kernel";
import { createGrams, range, toVectors } from "@svmface/kernel/internal";
import fc from "fast-check";
import { expect, test } from "vitest";
import { distance, naiveKernel, toSparse } from "./oracle.js";

const PADDING = new Array(400).fill(0);

const FORMS = {
  dense: (rows) => rows,
  float32: (rows) => wrapRows(Float32Array.from(rows.flat()), rows[0].length),
  sparse: toSparse,
  // So empty that it goes through the index.
  indexed: (rows) => toSparse(rows.map((row) => [...row, ...PADDING])),
};

/** Tight clusters at magnitudes from 10⁻⁶ to 10¹². A cluster may be one stray row, or half of them all. */
const cases = fc
  .record({
    seed: fc.nat(),
    columns: fc.integer({ min: 1, max: 9 }),
    exponents: fc.array(fc.integer({ min: -6, max: 12 }), { minLength: 2, maxLength: 4 }),
    widthExponent: fc.integer({ min: -6, max: 6 }),
    strayShare: fc.constantFrom(0.01, 0.1, 0.7),
    form: fc.constantFrom(...Object.keys(FORMS)),
  })
  .map(({ seed, columns, exponents, widthExponent, strayShare, form }) => {
    const random = createRandom(seed);
    const width = 10 ** widthExponent;
    const centres = exponents.map((exponent) =>
      Array.from({ length: columns }, () => random.below(2) * random.normal() * 10 ** exponent),
    );
    const round = form === "float32" ? Math.fround : Number;
    const near = (centre) => centre.map((x) => round(x + (width * random.normal()) / columns));
    const rows = Array.from({ length: 150 }, (_, i) =>
      near(centres[i % 75 === 0 ? 1 : random.uniform() < strayShare ? random.below(centres.length) : 0]),
    );
    const queries = [...centres.map(near), ...rows.slice(0, 6)];
    return { rows, queries, toForm: FORMS[form], gamma: width ** -2, columns };
  });

const worstError = (actual, expected) => Math.max(...expected.map((value, i) => Math.abs(actual[i] - value)));

test.for(["gaussian", "parts"])("the %s kernel is right on rows of any magnitude", (type) => {
  fc.assert(
    fc.property(cases, ({ rows, queries, toForm, gamma, columns }) => {
      const kernel = { type, gamma, parts: [[...range(0, columns)], [0]] };
      const expected = queries.map((x) => rows.map((z) => naiveKernel(kernel, x, z)));
      const actual = kernelMatrix(kernel, toForm(queries), toForm(rows)).data;
      expect(worstError(actual, expected.flat())).toBeLessThan(5e-5);

      const weights = Float64Array.from(rows, (_, i) => Math.cos(i));
      const sums = expected.map((row) => row.reduce((sum, value, i) => sum + value * weights[i], 0));
      const expansion = { kernel, vectors: toForm(rows), weights, bias: 0 };
      expect(worstError(evaluateExpansion(expansion, toForm(queries)), sums)).toBeLessThan(3e-4);
    }),
  );
});

test("squared distances keep their leading digits on rows of any magnitude", () => {
  fc.assert(
    fc.property(cases, ({ rows, queries, toForm }) => {
      const { data } = squaredDistances(toForm(queries), toForm(rows));
      const expected = queries.flatMap((x) => rows.map((z) => distance(x, z)));
      expect(expected.filter((value, i) => !(Math.abs(data[i] - value) <= 3e-4 * value))).toEqual([]);
    }),
  );
});

test("kernels that share a table of distances are right on rows of any magnitude", () =>
  fc.assert(
    fc.asyncProperty(cases, async ({ rows, toForm, gamma }) => {
      const gammas = [gamma / 100, 1000 * gamma];
      for await (const gram of createGrams(
        { type: "gaussian", gamma },
        [...gammas],
        toVectors(toForm(rows)),
        1e-5,
      )) {
        const kernel = { type: "gaussian", gamma: gammas.shift() };
        gram.columns(range(0, rows.length))(range(0, 4), (values, i) => {
          const expected = rows.map((z) => naiveKernel(kernel, rows[i], z));
          expect(worstError(values, expected)).toBeLessThan(5e-5);
        });
      }
      expect(gammas).toEqual([]);
    }),
  ));

test.for(Object.keys(FORMS).filter((form) => form !== "float32"))(
  "values whose squares overflow are no harm: %s",
  (form) => {
    for (const huge of [1e25, 1e200]) {
      const rows = [[huge, 0], [huge, 1], ...Array.from({ length: 200 }, (_, i) => [0.5, i / 100])];
      const kernel = { type: "gaussian", gamma: 1 };
      const { data } = kernelMatrix(kernel, FORMS[form](rows.slice(0, 3)), FORMS[form](rows));
      const expected = rows.slice(0, 3).flatMap((x) => rows.map((z) => naiveKernel(kernel, x, z)));
      expect(worstError(data, expected)).toBeLessThan(1e-5);
    }
  },
);
