import { readFileSync } from "node:fs";
import { createDetector, decodeModel, encodeModel } from "@svmface/detector";
import { resize } from "@svmface/image";
import { expect, test } from "vitest";
import { drawRings } from "../../../examples/custom-detector/rings.js";
import {
  atThreshold,
  calibrateModel,
  evaluateDetections,
  trainDetector,
  trainPartModel,
  trainPass,
  trainRegionModel,
} from "../src/index.js";
import { prepareDataset } from "../src/internal.js";

const photos = [1, 2, 3].map(drawRings);
const unseen = [4, 5, 6, 7].map(drawRings);
const quick = (plan) => ({ ...plan, mining: { ...plan.mining, patches: 250, photos: 6 } });

function judge(model) {
  const { detect } = createDetector(model);
  return atThreshold(
    evaluateDetections(unseen.map(({ image, boxes }) => ({ boxes, detections: detect(image) }))),
    0,
  );
}

test("learns rings beside another training, and a stopped run resumes to the same model, even from damaged checkpoints", async () => {
  const saved = new Map();
  const stop = new AbortController();
  const checkpoints = {
    load: async (key) => saved.get(key),
    save: async (key, bytes) => void (saved.set(key, bytes).size === 5 && stop.abort()),
  };
  const fractions = [];
  const [model] = await Promise.all([
    trainDetector(photos, { plan: quick, onProgress: ({ fraction }) => fractions.push(fraction) }),
    expect(trainDetector(photos, { plan: quick, checkpoints, signal: stop.signal })).rejects.toThrow(
      "aborted",
    ),
  ]);
  expect(model.label).toBe("ring");
  expect(judge(model)).toMatchObject({ recall: 1, falsePositives: 0 });
  expect(fractions).toEqual(fractions.toSorted((a, b) => a - b));
  expect(encodeModel(await trainDetector(photos, { plan: quick, checkpoints }))).toEqual(encodeModel(model));

  const [first, second] = saved.keys();
  const whole = new Map(saved);
  saved.set(first, new Uint8Array(0)).set(second, whole.get(second).slice(0, 100));
  expect(await trainDetector(photos, { plan: quick, checkpoints })).toEqual(model);
  expect(saved).toEqual(whole);
  expect(judge(await calibrateModel(model, [8, 9, 10, 11].map(drawRings))).recall).toBeGreaterThan(0.8);
}, 60000);

test("a pass can be replaced, and a verifier with nothing to learn is left out", async () => {
  const scanOnly = (plan, context) => ("stride" in plan ? trainPass(plan, context) : undefined);
  const model = await trainDetector(photos, { plan: quick, trainPass: scanOnly });
  expect(model.verifiers).toEqual([]);
  expect(judge(model).recall).toBeGreaterThan(0.8);
}, 60000);

const withBox = (box) => [
  { ...photos[0], boxes: [...photos[0].boxes, { label: "ring", x: 5, y: 5, width: 40, height: 40, ...box }] },
];

test.for([
  [{ width: 2 }, "picture 1: the box of 2×40 at (5, 5) has a side under 6 pixels"],
  [{ x: 900 }, "lies outside the 320×240 picture"],
  [{ width: 200 }, "has a shape unlike the others'"],
])("an odd box is set aside and reported: %j", async ([box, message]) => {
  const warnings = [];
  const { patches } = await prepareDataset(withBox(box), { onWarning: (text) => warnings.push(text) });
  expect(warnings).toEqual([expect.stringContaining(message)]);
  expect(patches).toHaveLength(photos[0].boxes.length);
});

test.for([
  [withBox({ x: Number.NaN }), "picture 1: the box of 40×40 at (NaN, 5)"],
  [[{ ...photos[0], boxes: [] }], "None of the photos has a box"],
  [[{ ...photos[0], partial: true }], "no background"],
])("labels that cannot be used are refused: %#", async ([labelled, message]) => {
  await expect(trainDetector(labelled)).rejects.toThrow(message);
});

const ringModel = () => decodeModel(readFileSync(new URL("saved/detector-1.svmf", import.meta.url)));

test("calibration records the size of its photos, and its scores hold at that size", async () => {
  const large = unseen.map(({ name, image, boxes }) => ({
    name,
    image: resize(image, { width: 1280, height: 960 }),
    boxes: boxes.map(({ x, y, width }) => ({ x: 4 * x, y: 4 * y, width: 4 * width, height: 4 * width })),
  }));
  const model = await calibrateModel(ringModel(), large);
  expect(model.calibration.pixels).toBe(1280 * 960);
  const again = await calibrateModel({ ...model, calibration: { gain: 3, bias: 1, pixels: 1000 } }, large);
  expect(again.calibration).toEqual(model.calibration);
});

test.for([
  (odd) => trainDetector(photos, odd),
  (odd) => trainDetector(photos, { plan: (plan) => ({ ...plan, ...odd }) }),
  (odd) => trainDetector(photos, { plan: (plan) => ({ ...plan, scan: { ...plan.scan, ...odd } }) }),
  (odd) =>
    trainDetector(photos, { plan: (plan) => ({ ...plan, augmentation: { ...plan.augmentation, ...odd } }) }),
  (odd) =>
    trainDetector(photos, {
      plan: (plan) => ({ ...plan, verifiers: [{ ...plan.verifiers[0], tuning: odd }] }),
    }),
  (odd) => trainDetector(photos, { labellerPlan: (plan) => ({ ...plan, ...odd }) }),
  (odd) => calibrateModel(ringModel(), photos, odd),
  (odd) => trainPartModel(photos, {}, odd),
  (odd) => trainPartModel(photos, odd),
  (odd) => trainRegionModel([], odd),
  (odd) => trainRegionModel([], { variation: odd }),
  async (odd) => evaluateDetections([], odd),
])("an unknown option or setting is refused: %#", async (call) => {
  await expect(call({ odd: 1 })).rejects.toThrow('There is no option "odd"');
});
