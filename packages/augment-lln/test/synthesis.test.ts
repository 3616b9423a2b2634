import { fitPca, llnSamples, pcaSamples } from "@svmface/augment-lln";
import { createRandom, rowOf, stackRows, wrapRows } from "@svmface/kernel";
import fc from "fast-check";
import { Matrix, solve } from "ml-matrix";
import { expect, test } from "vitest";

const listOf = (samples) => {
  const rows = stackRows([...samples]);
  return Array.from({ length: rows.shape[0] }, (_, i) => [...rowOf(rows, i)]);
};
const mean = (values) => values.reduce((a, b) => a + b) / values.length;
const distance = (a, b) => Math.hypot(...a.map((x, d) => x - b[d]));

function cloud(seed, count, dimension, offset = 0) {
  const random = createRandom(seed);
  return Array.from({ length: count }, () =>
    Array.from({ length: dimension }, () => offset + random.normal()),
  );
}

/** The weights, with sum 1, by which `corners` give `point`; and how far they miss it. */
function barycentric([first, ...others], point) {
  const edges = new Matrix(others.map((corner) => corner.map((x, d) => x - first[d]))).transpose();
  const offset = Matrix.columnVector(point.map((x, d) => x - first[d]));
  const weights = solve(edges, offset);
  return {
    weights: [1 - weights.sum(), ...weights.to1DArray()],
    miss: edges.mmul(weights).sub(offset).norm(),
  };
}

test("LLN points lie in the hull of their example's nearest neighbours", () =>
  fc.assert(
    fc.property(
      fc.nat(),
      fc.integer({ min: 6, max: 300 }),
      fc.integer({ min: 2, max: 6 }),
      fc.integer({ min: 1, max: 5 }),
      fc.constantFrom(0, 1e6),
      (seed, count, neighbours, factor, offset) => {
        const vectors = cloud(seed, count, 9, offset);
        const samples = listOf(llnSamples(vectors, { neighbours, factor, seed }));
        expect(samples).toHaveLength(count * factor);
        for (let i = samples.length - 1; i >= 0; i -= 23) {
          const centre = vectors[Math.floor(i / factor)];
          const corners = vectors
            .toSorted((a, b) => distance(a, centre) - distance(b, centre))
            .slice(0, neighbours);
          const { weights, miss } = barycentric(corners, samples[i]);
          expect(miss).toBeLessThan(1e-5);
          expect(Math.min(...weights)).toBeGreaterThan(-1e-5);
        }
      },
    ),
  ));

test.each([0, 0.5])(
  "with extension %d, LLN is uniform on the neighbourhood enlarged by that share",
  (extension) => {
    const corners = Matrix.eye(3).to2DArray();
    const weights = listOf(llnSamples(corners, { factor: 4000, extension })).map(
      ([x]) => (x + extension / 3) / (1 + extension),
    );
    expect(Math.min(...weights)).toBeCloseTo(0, 2);
    // On a triangle, a corner's weight passes t with probability (1 − t)².
    for (const t of [0.1, 0.5, 0.8]) {
      expect(Math.abs(mean(weights.map((weight) => Number(weight > t))) - (1 - t) ** 2)).toBeLessThan(0.015);
    }
  },
);

test("bytes stay bytes, rounded and clamped", () => {
  const bytes = wrapRows(Uint8Array.of(0, 100, 255, 101), 2);
  const [extended] = llnSamples(bytes, { factor: 500, extension: 1 });
  expect(extended.data).toBeInstanceOf(Uint8Array);
  const samples = listOf([extended]);
  expect(mean(samples.map(([x]) => Number(x === 0 || x === 255)))).toBeCloseTo(0.5, 1);
  expect(mean(samples.map(([, y]) => y))).toBeCloseTo(100.5, 1);
  expect([...pcaSamples(fitPca(bytes), { count: 3 })][0].data).toBeInstanceOf(Uint8Array);
});

test.each([
  ["LLN", (seed) => llnSamples(cloud(1, 3000, 3), { factor: 1000, seed })],
  ["PCA", (seed) => pcaSamples(fitPca(cloud(1, 30, 3)), { count: 1e12, seed })],
])("%s is lazy, the same on every pass, and seeded", (_, make) => {
  const samples = make(1);
  const [[first, second], [again], [other]] = [samples, samples, make(2)];
  expect(again.data).toEqual(first.data);
  expect(second.data).not.toEqual(first.data);
  expect(other.data).not.toEqual(first.data);
});

function moments(vectors) {
  const matrix = new Matrix(vectors);
  const centre = matrix.mean("column");
  const centred = matrix.subRowVector(centre);
  return { centre, covariance: centred.transpose().mmul(centred).div(vectors.length) };
}

test("PCA samples have the mean and covariance of the model, which are those of the examples", () =>
  fc.assert(
    fc.property(
      fc.nat(),
      fc.integer({ min: 1, max: 9 }),
      fc.integer({ min: 2, max: 1500 }),
      (seed, dimension, count) => {
        const mixed = new Matrix(cloud(seed, count, dimension)).mmul(
          new Matrix(cloud(seed + 1, dimension, dimension)),
        );
        const vectors = mixed.add(1e5).to2DArray();
        const model = fitPca(vectors);
        const axes = new Matrix(listOf([model.components]));
        const modelled = axes
          .transpose()
          .mmul(Matrix.diag([...model.variances]))
          .mmul(axes);
        const [given, drawn] = [moments(vectors), moments(listOf(pcaSamples(model, { count: 10000, seed })))];
        const total = given.covariance.trace();
        expect(distance(given.centre, model.mean)).toBeLessThan(1e-6);
        expect(Matrix.sub(given.covariance, modelled).norm()).toBeLessThan(1e-5 * total);
        expect(distance(drawn.centre, model.mean)).toBeLessThan(0.04 * Math.sqrt(total));
        expect(Matrix.sub(drawn.covariance, modelled).norm()).toBeLessThan(0.05 * total);
      },
    ),
    { numRuns: 15 },
  ));

test("PCA keeps the longest axes", () => {
  const model = fitPca(
    [
      [0, 2],
      [0, -2],
      [1, 0],
      [-1, 0],
    ],
    { components: 1 },
  );
  expect([...model.variances]).toEqual([2]);
  expect(model.explained).toBe(0.8);
  for (const [x] of listOf(pcaSamples(model, { count: 5 }))) expect(x).toBe(0);
});

test("bad input is refused by its cause", () => {
  expect(() => llnSamples([])).toThrow(/no examples/);
  expect(() => llnSamples([[1], [NaN]])).toThrow(/Row 1.*NaN/);
  expect(() => llnSamples([[1]], { factor: 0.5 })).toThrow(/factor is 0.5/);
  expect(() => llnSamples([[1]], { extension: -1 })).toThrow(/extension is -1/);
  expect(() => fitPca([new Uint8Array(5000)])).toThrow(/at most 2048.*5000/);
});

test("unknown options, and a model that went through JSON, are refused", () => {
  const points = [
    [0, 1],
    [1, 0],
  ];
  expect(() => llnSamples(points, { neighbors: 2 })).toThrow('no option "neighbors"');
  expect(() => fitPca(points, { count: 2 })).toThrow('no option "count"');
  expect(() => pcaSamples(fitPca(points), { count: 2, factor: 2 })).toThrow('no option "factor"');
  expect(() => pcaSamples(JSON.parse(JSON.stringify(fitPca(points))), { count: 2 })).toThrow("JSON");
});
