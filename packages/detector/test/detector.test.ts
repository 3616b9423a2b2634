import { expect, test } from "vitest";
import { createDetector, createModel, sizeOf } from "../src/index.js";

const image = { width: 60, height: 60, data: new Uint8Array(60 * 60) };

/** A cascade that accepts every window, with the given read-outs. */
const acceptAll = (readouts) => ({
  shape: { columns: 20, rows: 20, channels: 1 },
  banks: [{ region: { x: 0, y: 0, columns: 2, rows: 2 }, gamma: 1, vectors: new Float32Array(4) }],
  stages: [{ weights: Float32Array.of(1), bias: 0, threshold: 0 }],
  readouts: readouts.map((bias) => ({ weights: Float32Array.of(0), bias })),
});

const detect = (readouts, more = {}) =>
  createDetector(createModel({ cascade: acceptAll(readouts), ...more })).detect(image, {
    minSize: 20,
    maxSize: 20,
  });

test.for([
  [0.8, false],
  [0.9, true],
  [1.1, true],
  [1.2, false],
])("a window that is corrected to %d of the sizes asked for is reported: %s", ([ratio, reported]) => {
  const sizes = detect([0, 0, Math.log(ratio), 0, 0]).map(sizeOf);
  expect(sizes.slice(0, 1)).toEqual(reported ? [expect.closeTo(20 * ratio)] : []);
});

test.for([1, -1])(
  "a window that is moved by %d sizes keeps its centre in the image, or is dropped",
  (move) => {
    const centres = detect([move, move, 0, 0, 0]).flatMap(({ x, y }) => [x + 10, y + 10]);
    expect(centres.length).toBeGreaterThan(0);
    expect(centres.filter((centre) => centre < 0 || centre > 60)).toEqual([]);
  },
);

test("the locator gives each detection its named landmarks and its roll", () => {
  const locator = {
    features: "pixels",
    objectSize: 20,
    cascade: acceptAll([0, 0, 0, 0, Math.PI / 180, 0.25, 0]),
  };
  const [{ x, y, roll, landmarks }] = detect([], { locator, landmarks: ["tip"] });
  expect(roll).toBeCloseTo(1);
  expect(landmarks).toEqual([{ name: "tip", x: expect.closeTo(x + 15), y: expect.closeTo(y + 10) }]);
});
