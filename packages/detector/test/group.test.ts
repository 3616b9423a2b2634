import { iou } from "@svmface/image";
import fc from "fast-check";
import { expect, test } from "vitest";
import { boxOf, group } from "../src/engine.js";
import { thin, withRunnersUp } from "../src/group.js";

const at = (x, score, more = {}) => ({
  x,
  y: 50,
  size: 40,
  roll: 0,
  stretch: 0,
  score,
  landmarks: [],
  ...more,
});

test("each object keeps its best candidate, and the best object comes first", () => {
  const [weak, best, other] = [at(52, 1), at(50, 2), at(150, 3)];
  expect(group([weak, best, other], 1)).toEqual([other, best]);
  expect(group([], 1)).toEqual([]);
});

test("boxes are of one object from an IoU of 0.3, or when one covers most of the other", () => {
  // Squares of 40 that are 21 and 22 apart have IoUs of 0.31 and 0.29.
  expect([21, 22].map((gap) => group([at(50, 2), at(50 + gap, 1)], 1).length)).toEqual([1, 2]);
  // The large square ends at 70, so it covers 80% and 60% of these.
  expect([67, 69].map((x) => group([at(50, 2), at(x, 1, { size: 10 })], 1).length)).toEqual([1, 2]);
});

test("the model's aspect shapes the boxes that are compared", () => {
  expect([1, 4].map((aspect) => group([at(50, 2), at(80, 1)], aspect).length)).toEqual([2, 1]);
});

test("with softness, candidates pool their scores and their poses", () => {
  const best = at(50, 1 + 2 * Math.log(3), { landmarks: [{ x: 0, y: 8 }] });
  const second = at(54, 1, { y: 46, size: 44, roll: 0.2, stretch: 0.04, landmarks: [{ x: 4, y: 0 }] });
  const near = (value) => expect.closeTo(value, 6);
  expect(group([second, best], 1, 2)).toEqual([
    {
      x: near(51),
      y: near(49),
      size: near(41),
      roll: near(0.05),
      stretch: near(0.01),
      score: near(1 + 2 * Math.log(4)),
      landmarks: [{ x: near(1), y: near(6) }],
    },
  ]);
});

test("a candidate that is far off, or turned another way, is dropped without a vote", () => {
  const best = at(50, 2);
  expect(group([best, at(69, 2 - 1e-6), at(50, 1.9, { roll: 1 })], 1, 2)).toEqual([best]);
});

test("rolls on either side of a half turn average to a half turn", () => {
  const [{ roll }] = group([at(50, 1, { roll: Math.PI - 0.1 }), at(50, 1, { roll: 0.1 - Math.PI })], 1, 1);
  expect(Math.cos(roll)).toBeCloseTo(-1, 6);
});

test("thinning keeps readings of one place at different rolls", () => {
  const [best, turned] = [at(50, 3), at(50, 2, { roll: 1 })];
  expect(thin([at(51, 1), turned, best], 1, 0.5)).toEqual([best, turned]);
});

test("a higher maxOverlap keeps an object that is half behind another", () => {
  const pair = [at(50, 2), at(70, 1)];
  expect([group(pair, 1).length, group(pair, 1, 0, 0.4).length]).toEqual([1, 2]);
});

test("thinning keeps just what comparing every pair keeps, in crowds of all sizes", () => {
  const candidate = fc.tuple(fc.nat(300), fc.nat(100), fc.integer({ min: 5, max: 120 }));
  const check = (poses, maxOverlap) => {
    const candidates = poses.map(([x, y, size], i) => at(x, -i, { y, size }));
    const kept = [];
    for (const each of candidates)
      if (kept.every((other) => iou(boxOf(other, 1), boxOf(each, 1)) <= maxOverlap)) kept.push(each);
    expect(thin(candidates.toReversed(), 1, maxOverlap)).toEqual(kept);
  };
  fc.assert(
    fc.property(fc.array(candidate, { maxLength: 150, size: "max" }), fc.constantFrom(0, 0.3, 0.6), check),
  );
});

test("a candidate that lost stays with a far lower score, unless it is nearly its winner", () => {
  const candidates = [at(50, 9), at(53, 8), at(65, 7)];
  const winners = group(candidates, 1);
  expect(winners).toEqual([at(50, 9)]);
  expect(withRunnersUp(winners, candidates, 1)).toEqual([at(50, 9), at(65, -1)]);
});
