import { readFileSync } from "node:fs";
import { createDetector, decodeModel, encodeModel, iou } from "@svmface/detector";
import { createRandom, wrapRows } from "@svmface/kernel";
import { expect, test } from "vitest";
import { drawRings } from "../../../examples/custom-detector/rings.js";
import { naiveCascade } from "../../rsv-cascade/test/naive.js";
import { addLearnedPasses, evaluateDetections } from "../src/index.js";
import { addReadouts } from "../src/learned/readouts.js";

/** Rings of which every second is red and wanted. The others are green, at the same grey levels. */
function colouredRings(seed) {
  const { image, boxes, ...photo } = drawRings(seed);
  const data = new Uint8Array(3 * image.data.length).map((_, i) => {
    const [x, y] = [Math.floor(i / 3) % image.width, Math.floor(i / 3 / image.width)];
    const ring = boxes.findIndex(
      (box) => x >= box.x && y >= box.y && x < box.x + box.width && y < box.y + box.height,
    );
    const tint = ring < 0 ? 0 : [30, -15, 0][i % 3] * (ring % 2 === 0 ? 1 : -1);
    return Math.max(0, Math.min(255, image.data[Math.floor(i / 3)] + tint));
  });
  const wanted = boxes
    .filter((_, ring) => ring % 2 === 0)
    .map((box) => ({
      ...box,
      landmarks: {
        left: { x: box.x, y: box.y + box.height / 2 },
        right: { x: box.x + box.width, y: box.y + box.height / 2 },
      },
    }));
  return { ...photo, image: { ...image, data }, boxes: wanted };
}

const layer = (size, stride, padding, outputs) => ({ size, stride, padding, outputs, shortcut: false });
const pass = {
  architecture: {
    side: 14,
    colour: true,
    layers: [layer(2, 1, 0, 8), layer(3, 2, 1, 16), layer(3, 1, 0, 16)],
  },
  objectSize: 9,
  variation: {
    mirror: true,
    shift: 0.06,
    scale: 0.08,
    rotation: 3,
    upright: 0,
    blurred: 0.1,
    darkened: 0.1,
    grainy: 0.1,
    grey: 0,
    covered: 0.1,
    cut: 0.05,
  },
  steps: 250,
  batchSize: 64,
  rate: 0.04,
  readoutWeight: 0.2,
};
const verifier = {
  ...pass,
  mining: { slack: 0, perMegapixel: 200 },
  svm: { sharpness: 0.3, C: 1, windows: 1000, bufferSize: 600 },
  stages: [4],
  recall: [0.99],
  maxOverlap: 0.6,
  carry: 0,
};
const plan = { verifiers: [verifier], locator: pass };
const start = {
  ...decodeModel(readFileSync(new URL("saved/detector-1.svmf", import.meta.url))),
  verifiers: [],
  softness: 0,
};
const photos = [1, 2, 3, 4, 5, 6].map(colouredRings);
const saved = new Map();
const checkpoints = {
  load: async (key) => saved.get(key),
  save: async (key, bytes) => void saved.set(key, bytes),
};
const model = await addLearnedPasses(start, photos, plan, { checkpoints });

function outcomesOf(some) {
  const { detect } = createDetector(decodeModel(encodeModel(some)));
  return [11, 12, 13, 14]
    .map(colouredRings)
    .map(({ image, boxes }) => ({ boxes, detections: detect(image, { threshold: 0 }) }));
}

test("a learned verifier tells red rings from green ones, which the grey scan cannot", () => {
  expect(evaluateDetections(outcomesOf(start)).averagePrecision).toBeLessThan(0.95);
  expect(evaluateDetections(outcomesOf(model)).averagePrecision).toBe(1);
});

test("a learned locator places each landmark on its own side", () => {
  for (const { boxes, detections } of outcomesOf(model)) {
    for (const box of boxes) {
      const { landmarks } = detections.find((found) => iou(found, box) > 0.6);
      expect(landmarks.map(({ name }) => name)).toEqual(["left", "right"]);
      for (const { name, x, y } of landmarks)
        expect(Math.hypot(x - box.landmarks[name].x, y - box.landmarks[name].y)).toBeLessThan(
          0.12 * box.width,
        );
    }
  }
});

test("a run goes on from the passes that it finished, to the same model", async () => {
  for (const key of [...saved.keys()].slice(-2)) saved.delete(key);
  const steps = new Set();
  const again = await addLearnedPasses(start, photos, plan, {
    checkpoints,
    onProgress: ({ step }) => steps.add(step.split(":")[0]),
  });
  expect(encodeModel(again)).toEqual(encodeModel(model));
  expect([steps.has("Verifier 1"), steps.has("Locator")]).toEqual([false, true]);
});

test("a locator needs landmarks, and the photos need the model's objects", async () => {
  await expect(addLearnedPasses(start, [drawRings(1)], plan)).rejects.toThrow(
    "at least 1 to train a locator",
  );
  await expect(addLearnedPasses({ ...start, label: "cat" }, photos, plan)).rejects.toThrow(
    'with the label "cat"',
  );
});

test("read-outs are the least-squares lines through the known targets", () => {
  const random = createRandom(1);
  const features = wrapRows(
    new Uint8Array(400 * 8).map(() => random.below(256)),
    8,
  );
  const lines = (row) => [
    features.data[8 * row] / 200 - 0.3,
    (features.data[8 * row + 1] - features.data[8 * row + 7]) / 500,
  ];
  const targets = new Float32Array(800).map((_, i) => (i % 6 === 1 ? Number.NaN : lines(i >> 1)[i % 2]));
  const empty = {
    shape: { columns: 1, rows: 1, channels: 8 },
    banks: [],
    stages: [{ weights: [], bias: 0, threshold: -1 }],
  };
  const cascade = addReadouts(empty, features, wrapRows(targets, 2));
  for (let row = 0; row < 400; row++) {
    const { readouts } = naiveCascade(cascade, features.data.subarray(8 * row, 8 * row + 8));
    expect(readouts).toEqual(lines(row).map((value) => expect.closeTo(value, 2)));
  }
});
