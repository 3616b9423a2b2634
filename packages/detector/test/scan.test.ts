import { featureMap, layoutOf, warp } from "@svmface/image";
import fc from "fast-check";
import { expect, test } from "vitest";
import { naiveCascade } from "../../rsv-cascade/test/naive.js";
import { createEngine, cutWindow, describeWindow, scanWindows, windowOf } from "../src/engine.js";
import { noise, randomModel } from "./fixtures.js";

const between = (min, max) => fc.integer({ min, max });

/** Every window of the full-size level, which is scanned in bands if the image is large. */
function scanFullSize(image, scan, every = 1) {
  const windows = [];
  createEngine([scan])(image, (frame) =>
    scanWindows(frame, [{ scan, minSize: 12, maxSize: 12 }], 0, (band) =>
      band.depths.forEach((depth, i) => {
        const vector = i % every === 0 ? cutWindow(frame, band, scan.cascade.shape, i) : undefined;
        windows.push({ depth, score: band.scores[i], pose: band.poseOf(i), vector });
      }),
    ),
  );
  return windows;
}

function expectSameAsAlone(image, scan, every) {
  const { cell, margin, channels } = layoutOf(scan.features);
  const { shape } = scan.cascade;
  const [columns, rows] = [
    Math.ceil(image.width / cell) + 2 * Math.round(shape.columns / 6),
    Math.ceil(image.height / cell) + 2 * Math.round(shape.rows / 6),
  ];
  const [width, height] = [columns * cell + 2 * margin, rows * cell + 2 * margin];
  const [left, top] = [(image.width - width) / 2, (image.height - height) / 2];
  const map = featureMap(warp(image, { width, height, transform: [1, 0, 0, 1, left, top] }), scan.features);
  const windows = scanFullSize(image, scan, every);
  const count = (cells, side) => Math.floor((cells - side) / scan.stride) + 1;
  const across = count(columns, shape.columns);
  expect(windows.length).toBe(across * count(rows, shape.rows));

  windows.forEach(({ depth, score, pose, vector }, i) => {
    if (!vector) return;
    const [x, y] = [(i % across) * scan.stride, Math.floor(i / across) * scan.stride];
    const alone = Array.from({ length: shape.rows }, (_, row) => {
      const start = ((y + row) * columns + x) * channels;
      return [...map.data.subarray(start, start + shape.columns * channels)];
    }).flat();
    expect([...vector]).toEqual(alone);
    expect(pose.x).toBeCloseTo(left + margin + (x + shape.columns / 2) * cell);
    expect(pose.y).toBeCloseTo(top + margin + (y + shape.rows / 2) * cell);
    const expected = naiveCascade(scan.cascade, alone);
    if (expected.borderline) return;
    expect(depth).toBe(expected.depth);
    expect(score).toBeCloseTo(expected.score, 4);
  });
}

test("the fast scan equals scoring each window of the same feature map alone", () => {
  const features = fc.constantFrom("gradients", "pixels");
  const windows = fc.record({ features, columns: between(2, 6), rows: between(2, 6), stride: between(1, 3) });
  fc.assert(
    fc.property(fc.nat(), windows, between(24, 50), between(24, 50), (seed, window, width, height) =>
      expectSameAsAlone(noise(seed, width, height), randomModel(seed, window).scan, 3),
    ),
  );
});

test("bands leave no seam in a large image", () => {
  expectSameAsAlone(noise(1, 1600, 900), randomModel(1, { stride: 3 }).scan, 7);
  expectSameAsAlone(noise(2, 900, 700), randomModel(2, { features: "pixels", stride: 2 }).scan, 97);
});

test("training describes a window as the scan sees it", () => {
  const [image, { scan }] = [noise(3, 64, 64), randomModel(3)];
  const inner = scanFullSize(image, scan).filter(({ pose }) => Math.hypot(pose.x - 32, pose.y - 32) < 12);
  expect(inner.length).toBeGreaterThan(9);
  createEngine([])(image, (frame) => {
    for (const { pose, vector } of inner)
      expect(describeWindow(frame, windowOf(scan), pose, "scan")).toEqual(vector);
  });
});
