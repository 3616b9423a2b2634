import { pathToFileURL } from "node:url";
import { createRandom } from "@svmface/kernel";
import fc from "fast-check";
import { expect, test } from "vitest";
import { needsShared } from "../../tooling/needs.js";
import { atFalsePositives, atThreshold, evaluateDetections } from "../src/index.js";

const at = (x, extra = {}) => ({ x, y: 0, width: 10, height: 10, ...extra });

test("counts hits, repeats, misses and ignored regions", () => {
  const boxes = [at(0), at(20), at(40), at(60), at(80, { ignore: true })];
  const detections = [
    at(1, { score: 0.9 }),
    at(0, { score: 0.8 }),
    at(81, { score: 0.7 }),
    at(20, { score: 0.6 }),
  ];
  const evaluation = evaluateDetections([{ boxes, detections }]);
  expect(atThreshold(evaluation, 0.5)).toEqual({
    threshold: 0.5,
    recall: 0.5,
    precision: 2 / 3,
    falsePositives: 1,
  });
  expect(atFalsePositives(evaluation, 0)).toMatchObject({ threshold: 0.9, recall: 0.25 });
  expect(evaluation.averagePrecision).toBeCloseTo(0.25 + (0.25 * 2) / 3);
});

test("boxes of another convention count only when their shape is fitted", () => {
  const outcomes = [{ boxes: [at(0)], detections: [at(0, { height: 4, score: 1 })] }];
  expect(evaluateDetections(outcomes).averagePrecision).toBe(0);
  expect(evaluateDetections(outcomes, { fitShape: true }).averagePrecision).toBe(1);
});

test("with the shape fitted, recall equals the reference scorer's", async (context) => {
  const { score } = await import(pathToFileURL(needsShared(context, "tools/score.mjs")).href);
  const bbox = ({ x, y, width, height }) => [x, y, width, height];
  fc.assert(
    fc.property(fc.nat(), (seed) => {
      const { uniform } = createRandom(seed);
      const outcomes = Array.from({ length: 20 }, () => {
        const boxes = Array.from({ length: 3 }, () => at(uniform(0, 60), { ignore: uniform() < 0.2 }));
        const near = ({ x }) => at(x + uniform(-2, 6), { height: uniform(6, 9), score: uniform() });
        return { boxes, detections: [...boxes, ...boxes.slice(2)].map(near) };
      });
      const images = outcomes.map((_, id) => ({ id, file_name: `${id}` }));
      const annotations = outcomes.flatMap(({ boxes }, id) =>
        boxes.map((box) => ({ image_id: id, bbox: bbox(box), iscrowd: box.ignore })),
      );
      const found = outcomes.flatMap(({ detections }, id) =>
        detections.map((box) => ({ file: `${id}`, bbox: bbox(box), score: box.score })),
      );
      const evaluation = evaluateDetections(outcomes, { fitShape: true });
      for (const [budget, recall] of Object.entries(score({ images, annotations }, found).recallAt)) {
        expect(atFalsePositives(evaluation, Number(budget)).recall).toBe(recall);
      }
    }),
  );
});
