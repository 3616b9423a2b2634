import { evaluateExpansion } from "@svmface/kernel";
import { evaluateCascade, quantiseCascade } from "@svmface/rsv-cascade";
import {
  appendSvm,
  buildBurgesCascade,
  buildOptimalSetCascade,
  buildPairCascade,
  buildReducedSet,
  buildRomdhaniCascade,
  buildSubsetCascade,
  marginRule,
  measureCascade,
  setThresholds,
} from "@svmface/rsv-cascade/build";
import fc from "fast-check";
import { expect, test } from "vitest";
import { nestedCascade, shapeFor } from "../src/build/assemble.js";
import { addVector, grow } from "../src/build/greedy.js";
import { createSieve } from "../src/build/sieve.js";
import { mergeTail } from "../src/build/subsets.js";
import { createTarget } from "../src/build/target.js";
import { naiveCascade } from "./naive.js";
import { makeProblem, problems } from "./problems.js";

const builders = [
  buildRomdhaniCascade,
  buildBurgesCascade,
  buildOptimalSetCascade,
  buildPairCascade,
  buildSubsetCascade,
];
const recalls = fc.double({ min: 0.05, max: 1, noNaN: true });
const recallOf = (cascade, positives) => measureCascade(cascade, positives).passing.at(-1);

test.each(builders)("%o: recall after quantisation is as asked", (build) =>
  fc.assert(
    fc.asyncProperty(problems, recalls, fc.integer({ min: 1, max: 7 }), async (problem, recall, size) => {
      const { svm, positives, negatives } = problem;
      const examples = builders.indexOf(build) < 2 ? {} : { positives, negatives, recall };
      const built = await build(svm, { size, ...examples });
      const cascade = setThresholds(quantiseCascade(built, 0.125), positives, { recall });
      expect(cascade.stages).toHaveLength(size);
      expect(recallOf(cascade, positives)).toBeGreaterThanOrEqual(recall);
      expect(recallOf(cascade, positives)).toBeLessThan(recall + 2 / positives.length);
    }),
    { numRuns: 15 },
  ),
);

test("each merge that is accepted lowers the cost so far, as the evaluator measures it", async () => {
  let merges = 0;
  await fc.assert(
    fc.asyncProperty(problems, async ({ svm, positives, negatives }) => {
      const target = createTarget(svm);
      const sieve = createSieve(target, 6, { positives, negatives });
      const costOf = ({ basis }) => {
        const open = nestedCascade(
          target,
          basis,
          basis.map((_, i) => i + 1),
          shapeFor(svm),
        );
        return measureCascade(setThresholds(open, positives), negatives).passing.reduce((a, b) => a + b);
      };
      let draft = sieve.empty;
      for (let size = 1; size <= 6; size++) {
        const grown = await sieve.append(draft, addVector(target, draft.basis).slice(-1), {});
        draft = await mergeTail(
          { target, sieve, constrain: (basis) => basis, size: 6, iterations: 10 },
          grown,
          4,
          {},
        );
        if (draft === grown) continue;
        merges++;
        expect(costOf(draft)).toBeLessThan(costOf(grown));
      }
    }),
    { numRuns: 20 },
  );
  expect(merges).toBeGreaterThan(10);
});

test("each stage takes the waiting vector that lets the fewest negatives pass", async () => {
  let reordered = 0;
  await fc.assert(
    fc.asyncProperty(problems, async ({ svm, positives, negatives }) => {
      const target = createTarget(svm);
      const sieve = createSieve(target, 4, { positives, negatives, recall: 0.8 });
      const candidates = (await grow(target, [], 4, {})).toReversed();
      const ordered = await sieve.append(sieve.empty, candidates, {});
      for (let draft = ordered; draft.previous; draft = draft.previous) {
        for (const waiting of ordered.basis.slice(draft.basis.length)) {
          const other = await sieve.append(draft.previous, [waiting], {});
          expect(draft.negatives.length).toBeLessThanOrEqual(other.negatives.length);
        }
      }
      if (ordered.basis[0].point !== candidates[0].point) reordered++;
    }),
    { numRuns: 10 },
  );
  expect(reordered).toBeGreaterThan(3);
});

test("the passing shares are those of the definition", async () => {
  const { svm, positives, negatives } = makeProblem();
  const cascade = setThresholds(await buildRomdhaniCascade(svm, { size: 4 }), positives, { recall: 0.7 });
  const depths = negatives.map((row) => naiveCascade(cascade, row).depth);
  const expected = [0, 1, 2, 3].map(
    (stage) => depths.filter((depth) => depth > stage).length / depths.length,
  );
  expect(expected[3]).toBeLessThan(expected[0] - 0.01);
  expect([...measureCascade(cascade, negatives).passing]).toEqual(
    expected.map((share) => expect.closeTo(share, 2)),
  );
});

test.for([0, 2])(
  "after a cascade with hinges and %i read-outs, the score is still the SVM's",
  async (readoutCount) => {
    const { svm, positives } = makeProblem();
    const plain = await buildRomdhaniCascade(svm, { size: 3 });
    const { weights } = plain.stages[2];
    // The last stage passes all, but only with what its hinge adds.
    const hinge = {
      weights: weights.map(() => 0),
      bias: 50,
      gains: new Float32Array(readoutCount + 1).fill(2),
    };
    const stages = plain.stages.map((stage, s) => ({ ...stage, threshold: s === 2 ? 80 : -Infinity }));
    const hinged = { ...plain, stages, readouts: plain.stages.slice(0, readoutCount), hinges: [hinge] };
    const [before, after] = [hinged, appendSvm(hinged, svm)].map((each) => evaluateCascade(each, positives));
    for (const [i, expected] of evaluateExpansion(svm, positives).entries()) {
      expect(before.depths[i]).toBe(3);
      expect(after.scores[i]).toBeCloseTo(expected, 2);
      if (after.depths[i] === 4 && readoutCount > 0)
        expect(after.readouts.get(i, 1)).toBeCloseTo(before.readouts.get(i, 1), 2);
    }
    expect(after.depths).toContain(4);
  },
);

test("the Romdhani cascade's stages are the reduced sets of their sizes", async () => {
  const { svm, negatives } = makeProblem();
  const cascade = await buildRomdhaniCascade(svm, {
    exits: [2, 5],
    shape: { columns: 3, rows: 1, channels: 2 },
  });
  for (const [i, size] of [2, 5].entries()) {
    const { scores } = evaluateCascade({ ...cascade, stages: cascade.stages.slice(0, i + 1) }, negatives);
    const expected = evaluateExpansion(await buildReducedSet(svm, { size }), negatives);
    for (const [j, score] of scores.entries()) expect(score).toBeCloseTo(expected[j], 2);
  }
});

test("the cost is that of Definition 4.5", async () => {
  const { svm, positives, negatives } = makeProblem();
  const burges = setThresholds(await buildBurgesCascade(svm, { size: 3 }), positives, { recall: 0.9 });
  const { cost, passing } = measureCascade(appendSvm(burges, svm), negatives);
  expect(cost).toBeCloseTo(1 + 2 * passing[0] + 3 * passing[1] + 80 * passing[2], 9);
});

test("with the SVM last, what is accepted has the SVM's score", async () => {
  const { svm, positives, negatives } = makeProblem();
  const cascade = appendSvm(await buildPairCascade(svm, { size: 3, positives, negatives }), svm);
  const { scores, depths } = evaluateCascade(cascade, positives);
  for (const [i, expected] of evaluateExpansion(svm, positives).entries()) {
    expect(scores[i]).toBeCloseTo(expected, 2);
    expect(depths[i]).toBe(expected >= 0 ? 4 : 3);
  }
});

test("a recall for each stage applies to the positives that reach it", async () => {
  const { svm, positives } = makeProblem();
  const cascade = setThresholds(await buildRomdhaniCascade(svm, { size: 3 }), positives, {
    recall: [0.5, 1, 0.5],
  });
  expect([...measureCascade(cascade, positives).passing]).toEqual([0.5, 0.5, 0.25]);
});

test("under the rule of §4.5, the weakest positive clears each stage by the SVM's least margin", async () => {
  const { svm, positives: all } = makeProblem();
  const scores = evaluateExpansion(svm, all);
  const positives = all.filter((_, i) => scores[i] > 1);
  const cascade = setThresholds(
    await buildRomdhaniCascade(svm, { size: 3 }),
    positives,
    marginRule(svm, positives),
  );
  for (const stage of cascade.stages) {
    const sums = evaluateCascade({ ...cascade, stages: [stage] }, positives).scores;
    expect(Math.min(...sums) - stage.threshold).toBeCloseTo(
      Math.min(...scores.filter((score) => score > 1)),
      4,
    );
  }
});

test("Subset Optimisation stops at the rate, or at the size if it never gets there", async () => {
  const { svm, positives, negatives } = makeProblem();
  const options = { positives, negatives, size: 12, recall: 0.9 };
  const full = measureCascade(await buildSubsetCascade(svm, { ...options, stopRate: 0 }), negatives).passing;
  expect(full).toHaveLength(12);
  const short = await buildSubsetCascade(svm, { ...options, stopRate: full[5] + 0.01 });
  expect(short.stages.length).toBeLessThan(12);
  expect(measureCascade(short, negatives).passing.at(-1)).toBeLessThanOrEqual(full[5] + 0.01);
  expect(recallOf(short, positives)).toBeGreaterThanOrEqual(0.9);
});

test("bad input is refused by its cause", async () => {
  const { svm, positives } = makeProblem();
  const cascade = await buildRomdhaniCascade(svm, { size: 2 });
  await expect(buildRomdhaniCascade(svm, { exits: [4, 4] })).rejects.toThrow(/exits\[1\].*at least 5/);
  await expect(buildBurgesCascade(svm, { shape: { columns: 2, rows: 2, channels: 1 } })).rejects.toThrow(
    /holds 4/,
  );
  await expect(buildPairCascade(svm, { positives, negatives: [] })).rejects.toThrow(/number of negatives/);
  expect(() => setThresholds(cascade, [])).toThrow(/number of positives/);
  expect(() => setThresholds(cascade, positives, { recall: 95 })).toThrow(/95.*\(0, 1\]/);
  expect(() => setThresholds(cascade, positives, { recall: [1] })).toThrow(/2 stages but 1/);
});

test("a cascade that stops early loses only its stages' share of the recall", async () => {
  const { svm, positives, negatives } = makeProblem();
  const short = await buildSubsetCascade(svm, { positives, negatives, size: 10, recall: 0.5, stopRate: 1 });
  expect(short.stages).toHaveLength(1);
  expect(recallOf(short, positives)).toBeCloseTo(0.5 ** (1 / 10), 1);
});

test("without overlap, a pair that was optimised together is left alone", async () => {
  const kept = { with: 0, without: 0 };
  for (let seed = 1; seed <= 8; seed++) {
    const { svm, positives, negatives } = makeProblem({ seed });
    const firstTwo = async (options) =>
      (await buildSubsetCascade(svm, { positives, negatives, ...options })).banks[0].vectors
        .slice(0, 12)
        .join();
    const pair = await firstTwo({ size: 2 });
    if (pair === (await firstTwo({ size: 2, maxSubset: 1 }))) continue;
    expect(await firstTwo({ size: 6, overlap: false })).toBe(pair);
    kept.without++;
    if ((await firstTwo({ size: 6 })) === pair) kept.with++;
  }
  expect(kept.with).toBeLessThan(kept.without);
});

test("quantising rounds to the nearest multiple", async () => {
  const cascade = await buildRomdhaniCascade(makeProblem().svm, { size: 1 });
  const banks = [{ ...cascade.banks[0], vectors: Float32Array.of(0.9, 1.1, 2.9, 3.1, -0.9, -1.1) }];
  expect([...quantiseCascade({ ...cascade, banks }, 2).banks[0].vectors]).toEqual([0, 2, 2, 4, 0, -2]);
});
