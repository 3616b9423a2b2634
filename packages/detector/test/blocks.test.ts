import { enlarge } from "@svmface/integral-image";
import { appendSvm } from "@svmface/rsv-cascade/build";
import { wholeRegion } from "@svmface/rsv-cascade/internal";
import fc from "fast-check";
import { expect, test } from "vitest";
import { boxOf } from "../src/engine.js";
import { createDetector, decodeModel, encodeModel, sharedArea } from "../src/index.js";
import { merge } from "../src/merge.js";

/** A 12×12 flag of four greys, which no turn maps onto itself. */
const flag = enlarge({ width: 2, height: 2, data: Float32Array.of(250, 10, 70, 180) }, 6);
const shape = { columns: 12, rows: 12, channels: 1 };
const gamma = 4e-6;
const cascade = {
  shape,
  banks: [{ region: wholeRegion(shape), gamma, vectors: flag.data, blocks: true }],
  stages: [{ weights: Float32Array.of(1), bias: -0.4, threshold: 0 }],
  readouts: [],
};
const modelOf = (cascade, extra = {}) => ({
  label: "flag",
  aspect: 1,
  landmarks: [],
  scan: { features: "pixels", objectSize: 12, cascade, stride: 1, scaleStep: 1.2 },
  verifiers: [],
  calibration: { gain: 1, bias: 0 },
  defaults: { threshold: 0, minSize: 12, sizeGrowth: 0 },
  ...extra,
});

/** A grey field with a flag of 12 · `scale` pixels at (x, y). */
function scene(x, y, scale, pattern = flag) {
  const data = new Uint8Array(160 * 120).fill(128);
  const large = enlarge(pattern, scale);
  for (let row = 0; row < large.height; row++) {
    data.set(large.data.subarray(row * large.width, (row + 1) * large.width), (y + row) * 160 + x);
  }
  return { data, width: 160, height: 120 };
}

const centreOf = ({ x, y, width, height }) => [x + width / 2, y + height / 2];

test("a saved block model finds its pattern at any place and size", () => {
  const detector = createDetector(decodeModel(encodeModel(modelOf(cascade))));
  fc.assert(
    fc.property(fc.nat(80), fc.nat(40), fc.integer({ min: 1, max: 6 }), (x, y, scale) => {
      const [found] = detector.detect(scene(x, y, scale));
      const [cx, cy] = centreOf(found);
      expect(Math.hypot(cx - x - 6 * scale, cy - y - 6 * scale)).toBeLessThan(1.5 * scale);
    }),
    { numRuns: 20 },
  );
  const [sized] = detector.detect(scene(40, 32, 1.2 ** 8), { minSize: 50, maxSize: 54 });
  expect(sized.width).toBeCloseTo(12 * 1.2 ** 8);
  expect(detector.detect({ data: new Uint8Array(4), width: 2, height: 2 })).toEqual([]);
});

test("maxRoll finds a turned pattern", () => {
  const turned = scene(
    90,
    20,
    3,
    enlarge({ width: 2, height: 2, data: Float32Array.of(70, 250, 180, 10) }, 6),
  );
  const detector = createDetector(modelOf(cascade));
  expect(detector.detect(turned)).toEqual([]);
  const [found] = detector.detect(turned, { maxRoll: 90 });
  expect(found.roll).toBeCloseTo(90);
  expect(Math.hypot(centreOf(found)[0] - 108, centreOf(found)[1] - 38)).toBeLessThan(3);
});

test("a dense stage after the block vectors has the last word", () => {
  const svm = { kernel: { type: "gaussian", gamma }, vectors: [[...flag.data]], weights: Float64Array.of(1) };
  const detect = (bias) =>
    createDetector(modelOf(appendSvm(cascade, { ...svm, bias }))).detect(scene(50, 50, 2));
  expect(detect(5)[0].score).toBeGreaterThan(0.99);
  expect(detect(-5)).toEqual([]);
});

const hit = (x, y, size, score) => ({ x, y, size, score, roll: 0, stretch: 0, landmarks: [] });

test("the thesis's rule gives the mean of four hits, scored by the fourth, and drops fewer", () => {
  const four = [hit(10, 10, 20, 4), hit(12, 10, 20, 1), hit(10, 14, 24, 3), hit(12, 14, 24, 2)];
  const three = [9, 8, 7].map((score) => hit(100, 100, 20, score));
  const merged = merge([...three, ...four], 1, { overlap: 0.25, minHits: 4 });
  expect(merged).toEqual([hit(expect.closeTo(11), expect.closeTo(12), expect.closeTo(22), 1)]);
});

test("merging goes on until no two windows overlap by enough", () => {
  const hits = fc.array(fc.tuple(fc.nat(60), fc.nat(60), fc.integer({ min: 10, max: 30 }), fc.nat(9)), {
    minLength: 10,
    maxLength: 60,
  });
  fc.assert(
    fc.property(hits, (list) => {
      const merged = merge(
        list.map((values) => hit(...values)),
        1,
        { overlap: 0.25, minHits: 1 },
      );
      const boxes = merged.map((each) => boxOf(each, 1));
      for (const [i, a] of boxes.entries()) {
        for (const b of boxes.slice(0, i))
          expect(sharedArea(a, b)).toBeLessThanOrEqual(Math.max(a.width, b.width) ** 2 / 4 + 1e-9);
      }
    }),
  );
});

test("a model keeps its merging rule, and a bad one is refused", () => {
  const found = (minHits) => {
    const bytes = encodeModel(modelOf(cascade, { merging: { overlap: 0.25, minHits } }));
    return createDetector(decodeModel(bytes)).detect(scene(50, 50, 2)).length;
  };
  expect(found(4)).toBeGreaterThan(0);
  expect(found(1000)).toBe(0);
  expect(() => found(0)).toThrow("its minHits is 0");
});
