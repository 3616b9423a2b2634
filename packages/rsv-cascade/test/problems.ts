// Random SVMs for the builders' tests, and naive float64 answers to check them with.
import { createRandom, rowOf, toRows } from "@svmface/kernel";
import fc from "fast-check";

export const listOf = (matrix) => {
  const rows = toRows(matrix);
  return Array.from({ length: rows.shape[0] }, (_, i) => [...rowOf(rows, i)]);
};

export const gaussian = (gamma, a, b) => Math.exp(-gamma * a.reduce((sum, x, d) => sum + (x - b[d]) ** 2, 0));

export const sumAt = ({ kernel, vectors, weights }, x) =>
  listOf(vectors).reduce((sum, z, i) => sum + weights[i] * gaussian(kernel.gamma, x, z), 0);

const product = (a, b) => listOf(a.vectors).reduce((sum, x, i) => sum + a.weights[i] * sumAt(b, x), 0);

export const squaredDistance = (a, b) => product(a, a) - 2 * product(a, b) + product(b, b);

/** Two overlapping clouds, and an expansion with weights of both signs that roughly separates them. */
export function makeProblem({ seed = 1, dimension = 6, count = 40, offset = 0 } = {}) {
  const random = createRandom(seed);
  const cloud = (length, centre, spread) =>
    Array.from({ length }, () =>
      Array.from({ length: dimension }, () => offset + centre + spread * random.normal()),
    );
  const svm = {
    kernel: { type: "gaussian" as const, gamma: 1 / dimension },
    vectors: [...cloud(count, 0.6, 0.7), ...cloud(count, -0.3, 1.2)],
    weights: Float64Array.from(
      { length: 2 * count },
      (_, i) => (i < count ? 1 : -1) * random.uniform(0.1, 1),
    ),
    bias: -0.5,
  };
  return { svm, positives: cloud(120, 0.6, 0.7), negatives: cloud(400, -0.3, 1.2) };
}

export const problems = fc
  .record({
    seed: fc.nat(),
    dimension: fc.integer({ min: 2, max: 21 }),
    count: fc.integer({ min: 10, max: 45 }),
  })
  .map(makeProblem);
