import { encodeContainer } from "@svmface/kernel/container";
import fc from "fast-check";
import { expect, test } from "vitest";
import { sizesFor, toDetection } from "../src/engine.js";
import { decodeModel, encodeModel } from "../src/index.js";
import { randomModel } from "./fixtures.js";

const VGA = { width: 640, height: 480 };
const LARGE = { width: 6000, height: 4000 };
const withDefaults = (minSize, sizeGrowth) => ({
  ...randomModel(1),
  defaults: { threshold: 0.5, minSize, sizeGrowth },
});

test("every model looks for objects of 32 pixels in a photo of up to 24 megapixels", () => {
  fc.assert(
    fc.property(fc.nat(500), fc.nat(10), fc.nat(6048), fc.nat(4024), (minSize, sizeGrowth, width, height) => {
      expect(sizesFor(withDefaults(minSize, sizeGrowth), { width, height }).minSize).toBeLessThanOrEqual(32);
    }),
  );
});

test.for([
  [VGA, {}, 24],
  [{ width: 1000, height: 512 }, {}, 28],
  [{ width: 10000, height: 10000 }, {}, 64],
  [LARGE, { minSize: 100 }, 100],
  [LARGE, { maxSize: 20 }, 10],
  [LARGE, { minSize: 1 }, 6],
])("in %j with %j, the smallest size is %d", ([photo, options, expected]) => {
  expect(sizesFor(withDefaults(24, 0.35), photo, options).minSize).toBeCloseTo(expected);
});

function oddsOf(size, photo, pixels?, minSize = 24) {
  const model = { ...withDefaults(minSize, 0), calibration: { gain: 2, bias: -1, pixels } };
  const { score } = toDetection(
    { x: 0, y: 0, size, roll: 0, stretch: 0, score: 0.5, landmarks: [] },
    model,
    photo,
  );
  return score / (1 - score);
}

test("scores stay as calibrated in photos up to the size that they were calibrated on", () => {
  expect([oddsOf(10, VGA), oddsOf(24, { width: 50, height: 50 }), oddsOf(24, LARGE, 24e6)]).toEqual([
    1, 1, 1,
  ]);
});

test("in a larger photo, a small object's odds fall with the number of places, and a large one's hardly at all", () => {
  const twice = { width: 1280, height: 480 };
  expect([12, 24, 48, 72, 144].map((size) => 1 / oddsOf(size, twice))).toEqual(
    [2 ** 1.5, 2 ** 1.5, 2, 2, 1.25].map((each) => expect.closeTo(each)),
  );
  expect(oddsOf(32, LARGE)).toBeLessThan(1 / 78);
  expect(oddsOf(2400, LARGE)).toBeGreaterThan(0.9);
});

test("a model of large objects keeps its scores for those, and doubts the small windows that it never met", () => {
  const odds = (size, photo) => oddsOf(size, photo, 24e6, 160);
  expect([odds(160, LARGE), odds(32, VGA)]).toEqual([expect.closeTo(1), 1]);
  expect(1 / odds(32, LARGE)).toBeCloseTo(25 ** 1.5);
});

test("a model with no smallest size has finite scores", () => {
  expect(oddsOf(24, LARGE, undefined, 0)).toBeLessThan(1);
});

test.for([
  [withDefaults(100, 0.5), 8e6],
  [withDefaults(24, 1), 640 * 480],
  [withDefaults(20, 0), 640 * 480],
])("a file of version 1 gets the size of its training photos from its defaults: %#", ([model, pixels]) => {
  const migrated = decodeModel(encodeContainer({ kind: "detector", version: 1 }, model));
  expect(migrated).toEqual({ ...model, calibration: { gain: 1, bias: 0, pixels } });
  expect(decodeModel(encodeModel(migrated))).toEqual(migrated);
});
