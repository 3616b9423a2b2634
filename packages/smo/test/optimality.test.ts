import { createRandom, evaluateExpansion } from "@svmface/kernel";
import { createSolver, decisionValues, trainSvm } from "@svmface/smo";
import fc from "fast-check";
import { expect, test } from "vitest";
import { distance, naiveKernel, toSparse } from "../../kernel/test/oracle.js";
import { clouds, largestDifference } from "./data.js";

const KERNELS = [
  { type: "linear" },
  { type: "gaussian", gamma: 0.4 },
  { type: "polynomial", gamma: 0.2, offset: 1, degree: 2 },
  { type: "sigmoid", gamma: 0.3, offset: -0.5 },
  {
    type: "parts",
    gamma: 0.5,
    parts: [
      [0, 1],
      [1, 2],
    ],
  },
  { type: "custom", evaluate: (x, z) => 1 / (1 + distance(x, z)) },
];

const problems = fc
  .record({
    seed: fc.nat(),
    rows: fc.oneof(fc.integer({ min: 2, max: 12 }), fc.integer({ min: 100, max: 220 })),
    kernel: fc.constantFrom(...KERNELS),
    C: fc.constantFrom(0.01, 1, 30),
    share: fc.constantFrom(0.1, 0.5, 0.95),
    whole: fc.boolean(),
    weighted: fc.boolean(),
    warm: fc.boolean(),
    sparse: fc.boolean(),
    shrinking: fc.boolean(),
    cacheSize: fc.constantFrom(0.0001, 0.02, 100),
  })
  .map((problem) => {
    const random = createRandom(problem.seed);
    const vectors = [];
    for (let i = 0; i < problem.rows; i++) {
      // A fifth of the rows repeat an earlier one, with a label of their own.
      const fresh = () => [0, 1, 2].map(() => (problem.whole ? random.below(4) : random.normal() + 1.5));
      vectors.push(i > 0 && random.uniform() < 0.2 ? vectors[random.below(i)] : fresh());
    }
    const values = vectors.map(([a, b]) => a - b + random.normal());
    const signs = values.map((value, i) => (i < 2 ? 1 - 2 * i : value > 0 ? 1 : -1));
    const importance = vectors.map((_, i) =>
      problem.weighted ? [0.3, 1, 2.5, 0][random.below(i < 2 ? 3 : 4)] : 1,
    );
    return { ...problem, vectors, values, signs, importance };
  });

const sum = (values) => values.reduce((total, value) => total + value, 0);

/** Checks that no weight could rise at a higher gradient than another could fall. */
function expectOptimal(variables, slack) {
  const near = (a, b) => Math.abs(a - b) <= 1e-9 * Math.max(Math.abs(a), Math.abs(b));
  for (const { weight, lower, upper } of variables) {
    expect(weight >= lower || near(weight, lower)).toBe(true);
    expect(weight <= upper || near(weight, upper)).toBe(true);
  }
  const rising = variables.filter(({ weight, upper }) => weight < upper && !near(weight, upper));
  const falling = variables.filter(({ weight, lower }) => weight > lower && !near(weight, lower));
  // The gradients include the bias, so that 0 lies between the two sides.
  expect(Math.max(...rising.map(({ gradient }) => gradient))).toBeLessThanOrEqual(slack);
  expect(Math.min(...falling.map(({ gradient }) => gradient))).toBeGreaterThanOrEqual(-slack);
}

/** Trains, and returns each row's weight and its decision value by the definition of the kernel. */
async function train(problem, labels, options) {
  const { vectors, kernel, C, shrinking, cacheSize, importance } = problem;
  const data = { vectors: problem.sparse ? toSparse(vectors) : vectors, labels };
  const settings = { kernel, C, shrinking, cacheSize, exampleWeights: importance, ...options };
  const warmStart = problem.warm
    ? await trainSvm(data, { ...settings, C: 3, kernel: "gaussian" })
    : undefined;
  const model = await trainSvm(data, { ...settings, warmStart });
  const [fit] = model.fits;
  expect(fit.converged).toBe(true);
  expect(fit.gap).toBeLessThanOrEqual(1e-3);
  const weights = vectors.map(() => 0);
  for (const [i, row] of fit.support.entries()) weights[row] = fit.weights[i];
  const decisions = vectors.map(
    (x) => sum(vectors.map((z, j) => weights[j] && weights[j] * naiveKernel(kernel, x, z))) + fit.bias,
  );
  const size = sum(weights.map(Math.abs));
  expect(largestDifference(decisionValues(model, vectors).data, decisions)).toBeLessThan(1e-4 + 1e-12 * size);
  const energy = sum(weights.map((weight, i) => weight * (decisions[i] - fit.bias))) / 2;
  return { fit, weights, decisions, size, energy };
}

const signedBox = (limit) => ({ lower: Math.min(limit, 0), upper: Math.max(limit, 0) });
const SLACK = 1.5e-3;
const holds = (check) => fc.assert(fc.asyncProperty(problems, check));

test("a C-SVC meets the KKT conditions", () =>
  holds(async (problem) => {
    const { signs, importance, C } = problem;
    const { fit, weights, decisions, size, energy } = await train(problem, signs, { classWeights: { 1: 2 } });
    expect(sum(weights)).toBeCloseTo(0, 8);
    expect(Math.abs(fit.objective - (energy - size))).toBeLessThan(1e-4 * (1 + size));
    expectOptimal(
      weights.map((weight, i) => ({
        weight,
        gradient: signs[i] - decisions[i],
        ...signedBox((signs[i] > 0 ? 2 : -1) * C * importance[i]),
      })),
      SLACK,
    );
  }));

test("a ν-SVC meets the KKT conditions", () =>
  holds(async (problem) => {
    const { signs, importance, share } = problem;
    const smaller = Math.min(...[1, -1].map((sign) => sum(importance.filter((_, i) => signs[i] === sign))));
    const nu = (share * 2 * smaller) / sum(importance);
    const { weights, decisions, size } = await train(problem, signs, { type: "nu-svc", nu });
    // The weights were divided by the margin, and so was the tolerance.
    const C = size / (nu * sum(importance));
    expect(sum(weights) / size).toBeCloseTo(0, 8);
    for (const sign of [1, -1]) {
      const rows = [...signs.keys()].filter((i) => signs[i] === sign);
      // Where the classes' hulls overlap there is no margin, and the two sides meet at or beyond 0.
      const free = rows.filter((i) => Math.abs(weights[i]) < C * importance[i] * (1 - 1e-9));
      const level = Math.abs(C - 1) < 1e-9 ? sign * Math.min(...free.map((i) => sign * decisions[i])) : sign;
      expectOptimal(
        rows.map((i) => ({
          weight: weights[i],
          gradient: level - decisions[i],
          ...signedBox(sign * C * importance[i]),
        })),
        SLACK * C,
      );
    }
  }));

test("a one-class SVM meets the KKT conditions", () =>
  holds(async (problem) => {
    const { importance, share } = problem;
    const { weights, decisions } = await train(problem, undefined, { type: "one-class", nu: share });
    expect(sum(weights)).toBeCloseTo(share * sum(importance), 8);
    expectOptimal(
      weights.map((weight, i) => ({ weight, gradient: -decisions[i], ...signedBox(importance[i]) })),
      SLACK,
    );
  }));

function expectWithinTube({ values, importance, C }, { weights, decisions }, epsilon, slack) {
  expect(sum(weights)).toBeCloseTo(0, 8);
  const halves = [1, -1].flatMap((sign) =>
    weights.map((weight, i) => ({
      weight: sign * weight > 0 ? weight : 0,
      gradient: values[i] - sign * epsilon - decisions[i],
      ...signedBox(sign * C * importance[i]),
    })),
  );
  expectOptimal(halves, slack);
}

test("an ε-SVR meets the KKT conditions", () =>
  holds(async (problem) => {
    const epsilon = problem.share;
    expectWithinTube(
      problem,
      await train(problem, problem.values, { type: "epsilon-svr", epsilon }),
      epsilon,
      SLACK,
    );
  }));

test("a ν-SVR meets the KKT conditions", () =>
  holds(async (problem) => {
    const { values, importance, C, share } = problem;
    const result = await train(problem, values, { type: "nu-svr", nu: share });
    const { weights, decisions, size } = result;
    // It finds its own tube: the narrowest that holds every row whose weight could still grow.
    const unspent = size < C * share * sum(importance) * (1 - 1e-9);
    const errors = values.flatMap((value, i) =>
      [1, -1]
        .filter((sign) => sign * weights[i] < C * importance[i] * (1 - 1e-9))
        .map((sign) => sign * (value - decisions[i])),
    );
    const epsilon = Math.max(0, ...errors);
    expect(size).toBeLessThanOrEqual(C * share * sum(importance) * (1 + 1e-9));
    if (unspent) expect(epsilon).toBeLessThan(2 * SLACK);
    expectWithinTube(problem, result, epsilon, 2 * SLACK);
  }));

test("a solver's solution meets the KKT conditions from any warm start", () =>
  holds(async ({ vectors, signs, kernel, C, seed, whole }) => {
    const random = createRandom(seed);
    const warmStart = signs.map(() => C * random.normal());
    const solution = await createSolver({ kernel, C })({ vectors, labels: signs }, { warmStart });
    const weights = signs.map((_, row) => solution.weights[solution.support.indexOf(row)] ?? 0);
    const decisions = evaluateExpansion(solution, vectors);
    expect(solution.vectors.data instanceof Uint8Array).toBe(whole);
    expect(sum(weights)).toBeCloseTo(0, 8);
    expectOptimal(
      weights.map((weight, i) => ({ weight, gradient: signs[i] - decisions[i], ...signedBox(signs[i] * C) })),
      SLACK,
    );
  }));

test("a warm start from the solution leaves little to do", async () => {
  const data = clouds(600, [1, 2]);
  for (const type of ["c-svc", "nu-svc", "one-class", "epsilon-svr", "nu-svr"]) {
    const cold = await trainSvm(data, { type });
    const warm = await trainSvm(data, { type, warmStart: cold });
    expect(warm.fits[0].iterations).toBeLessThan(cold.fits[0].iterations / 10);
  }
});

test("at a large C, leaps reach the optimum in a fraction of the steps", async () => {
  const random = createRandom(1);
  const vectors = Array.from({ length: 600 }, () => [random.normal(), random.normal()]);
  const data = { vectors, labels: vectors.map(([x, y]) => Math.sign(x * y + 0.5 * random.normal())) };
  const options = { C: 1000, gamma: 0.5, maxIterations: 20_000 };
  await expect(createSolver(options)(data)).rejects.toThrow("stopped after 20000 steps");
  const model = await trainSvm(data, options);
  expect(model.fits[0].converged).toBe(true);
  const bySteps = await createSolver({ ...options, maxIterations: 1e8 })(data);
  expect(
    largestDifference(decisionValues(model, vectors).data, evaluateExpansion(bySteps, vectors)),
  ).toBeLessThan(0.05);
});
