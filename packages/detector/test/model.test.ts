import { encodeContainer } from "@svmface/kernel/container";
import fc from "fast-check";
import { expect, test } from "vitest";
import { thin } from "../src/group.js";
import { createDetector, decodeModel, encodeModel, iou } from "../src/index.js";
import { readoutsFor, refine } from "../src/pose.js";
import { noise, randomModel } from "./fixtures.js";

const image = noise(1, 70, 60);
const everything = { threshold: 0 };

test("a saved model comes back whole", () => {
  fc.assert(
    fc.property(
      fc.nat(),
      (seed) => void expect(decodeModel(encodeModel(randomModel(seed)))).toEqual(randomModel(seed)),
    ),
  );
});

test("a model with any field spoilt is refused in a sentence, or still runs", () => {
  const pathsOf = (value) =>
    value && typeof value === "object" && !ArrayBuffer.isView(value)
      ? Object.keys(value).flatMap((key) => [[key], ...pathsOf(value[key]).map((path) => [key, ...path])])
      : [];
  const model = randomModel(5, { readouts: 5 });
  model.verifiers.push({ ...randomModel(6, { readouts: 5 }).scan, maxOverlap: 0.5, carry: 0.3 });
  const junk = [undefined, null, -1, 0, 0.5, 1e9, 1e30, Number.NaN, "x", [], {}, [null], new Float32Array(3)];
  for (const path of pathsOf(model)) {
    for (const value of junk) {
      const spoilt = structuredClone(model);
      path.slice(0, -1).reduce((inner, key) => inner[key], spoilt)[path.at(-1)] = value;
      let decoded: unknown;
      try {
        decoded = decodeModel(encodeContainer({ kind: "detector", version: 1 }, spoilt));
      } catch (error) {
        expect(error.message, `${path} = ${value}`).toMatch(/^The model is damaged: [^\n]+\.$/);
        continue;
      }
      for (const { x, y, width, height, score } of createDetector(decoded).detect(
        noise(1, 24, 24),
        everything,
      )) {
        expect([x, y, width, height, score].every(Number.isFinite), `${path} = ${value}`).toBe(true);
      }
    }
  }
});

test("models that share a pyramid find what each finds alone", () => {
  const models = [randomModel(1), randomModel(4), randomModel(7, { features: "pixels" })];
  for (const stage of models.flatMap(({ scan }) => scan.cascade.stages)) stage.threshold = -Infinity;
  const together = createDetector(models).detect(image, everything);
  for (const model of models) {
    const alone = createDetector(model).detect(image, everything);
    expect(alone.length).toBeGreaterThan(0);
    expect(together.filter(({ label }) => label === model.label)).toEqual(alone);
  }
});

test("options that are given too early are not ignored", () => {
  expect(() => createDetector(randomModel(1), { threshold: 0.9 })).toThrow("detect(image, options)");
  expect([randomModel(1)].map(createDetector)).toHaveLength(1);
});

test("a bad option or image is named, and leaves the detector as it was", () => {
  const { detect } = createDetector(randomModel(1));
  const before = detect(image, everything);
  expect(() => detect(image, { threshold: 50 })).toThrow(
    "threshold must be a number from 0 to 1, but is 50.",
  );
  expect(() => detect(image, { minSize: 40, maxSize: 30 })).toThrow(
    "maxSize must be a number of at least 40",
  );
  expect(() => detect({ ...image, width: 71 })).toThrow("A 71×60 image needs 4260");
  expect(detect(image, everything)).toEqual(before);
});

const real = (low, high) => fc.double({ min: low, max: high, noNaN: true });
const poses = fc.record({ x: real(0, 300), y: real(0, 300), size: real(10, 200), roll: real(-1.5, 1.5) });

test("read-outs lead from a pose to its truth", () => {
  fc.assert(
    fc.property(poses, real(-0.6, 0.6), (pose, change) => {
      const other = {
        x: pose.x + change * 9,
        y: pose.y - change * 5,
        size: pose.size * (1 + change),
        roll: pose.roll + change,
      };
      const truth = { ...other, stretch: 0.1, landmarks: [{ x: 5, y: 7 }] };
      const readouts = Float32Array.from(readoutsFor(pose, truth));
      const reached = refine(pose, 0, readouts, 0, readouts.length);
      for (const key of ["x", "y", "size", "roll", "stretch"])
        expect(reached[key]).toBeCloseTo(truth[key], 3);
      expect(reached.landmarks).toEqual([{ x: expect.closeTo(5, 3), y: expect.closeTo(7, 3) }]);
    }),
  );
});

test("thinning equals comparing every pair", () => {
  const box = ({ x, y, size }) => ({ x: x - size / 2, y: y - size / 2, width: size, height: size });
  fc.assert(
    fc.property(fc.array(poses, { minLength: 30, maxLength: 90 }), (all) => {
      const candidates = all.map((pose, i) => ({ ...pose, roll: 0, stretch: 0, score: -i, landmarks: [] }));
      const kept = [];
      for (const next of candidates)
        if (kept.every((other) => iou(box(other), box(next)) <= 0.3)) kept.push(next);
      expect(thin(candidates.toReversed(), 1, 0.3)).toEqual(kept);
    }),
  );
});
