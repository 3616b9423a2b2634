import { createDetector, encodeModel } from "@svmface/detector";
import { expect, test } from "vitest";
import { drawRings } from "../../../examples/custom-detector/rings.js";
import { atThreshold, calibrateModel, evaluateDetections, trainDetector, trainPass } from "../src/index.js";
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

test("learns rings beside another training, and a stopped run resumes to the same model", async () => {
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
  [withBox({ label: "disc" }), "choose one of: disc, ring"],
  [[{ ...photos[0], boxes: [] }], "None of the photos has a box"],
  [[{ ...photos[0], partial: true }], "no background"],
])("labels that cannot be used are refused: %#", async ([labelled, message]) => {
  await expect(trainDetector(labelled)).rejects.toThrow(message);
});
