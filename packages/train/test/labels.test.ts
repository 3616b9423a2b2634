import { createDetector, createTracker, decodeModel, encodeModel, iou, labelsOf } from "@svmface/detector";
import { beforeAll, describe, expect, test } from "vitest";
import { createRation, cutDataset } from "../src/dataset.js";
import { chanceUnder, fitScores } from "../src/fit-scores.js";
import { calibrateModel, evaluateLabels, trainDetector } from "../src/index.js";
import { groupByShape } from "../src/shapes.js";
import { chooseSplits } from "../src/splits.js";
import { measureSymmetry } from "../src/symmetry.js";
import { drawMany } from "./shapes.js";

const LABELS = ["green", "post", "red"];

describe("a model of several labels", () => {
  const whole = drawMany(24, LABELS);
  // Every sixth photo has lost its first box.
  const photos = whole.map((photo, i) => ({ ...photo, boxes: photo.boxes.slice(i % 6 === 0 ? 1 : 0) }));
  const unseen = drawMany(6, LABELS, 100);
  const fractions = [];
  let [model, estimate] = [];
  beforeAll(async () => {
    model = await trainDetector(photos, {
      plan: (plan) => ({
        ...plan,
        mining: { ...plan.mining, patches: 375, photos: 12 },
        scan: { ...plan.scan, tuning: { ...plan.scan.tuning, steps: 200 } },
      }),
      labellerPlan: (plan) => ({
        ...plan,
        steps: 300,
        batchSize: 64,
        negatives: 2000,
        svm: { ...plan.svm, windows: 2000 },
      }),
      onProgress: ({ fraction }) => fractions.push(fraction),
      onEstimate: (told) => (estimate = told),
    });
  });

  test("tells them apart by colour and by shape, and fits their boxes, also from a file", () => {
    expect(labelsOf(model)).toEqual(LABELS);
    expect(model.labeller.finders).toHaveLength(1);
    const { detect } = createDetector(decodeModel(encodeModel(model)));
    const outcomes = unseen.map(({ image, boxes }) => ({ boxes, detections: detect(image) }));
    const { all, figuresAt } = evaluateLabels(outcomes, LABELS);
    expect(figuresAt(0)).toMatchObject(LABELS.map((label) => ({ label, recall: 1, precision: 1 })));
    expect(Math.min(...all.judged.map(({ found, detection }) => iou(found, detection)))).toBeGreaterThan(
      0.75,
    );
  });

  test("reports its progress, its held-out figures, and the objects that lack a box", () => {
    expect(fractions).toEqual(fractions.toSorted((a, b) => a - b));
    expect(estimate.photos).toBe(10);
    expect(estimate.labels.map(({ enough }) => enough)).toEqual(
      estimate.labels.map(({ objects }) => objects >= 10),
    );
    const lost = whole.filter((_, i) => i % 6 === 0);
    const listed = lost.filter(({ name, boxes: [box] }) =>
      estimate.unlabelled.some(
        (each) => each.photo === name && each.label === box.label && iou(each, box) > 0.5,
      ),
    );
    expect(listed.length).toBeGreaterThanOrEqual(3);
    expect(estimate.unlabelled).toHaveLength(listed.length);
  });

  test("doubts an object that is small both in pixels and for its photo, but only so far", () => {
    const oddsUnder = (pixels, share) => {
      const labeller = { ...model.labeller, rareSizes: LABELS.map(() => ({ pixels, share })) };
      const detector = createDetector({ ...model, labeller, calibration: { gain: 0.5, bias: -5 } });
      const [{ score }] = detector.detect(unseen[0].image, { threshold: 0 });
      return (score / (1 - score)) ** 2;
    };
    const plain = oddsUnder(0, 0);
    expect([oddsUnder(1000, 0.1), oddsUnder(20, 9)]).toEqual([plain, plain]);
    expect(plain / oddsUnder(1000, 9)).toBeCloseTo(8);
    expect(model.labeller.rareSizes.map(({ pixels }) => Math.round(pixels / 10))).toEqual([5, 3, 5]);
  });

  test("is followed by the tracker, and can be calibrated", async () => {
    const [{ image, boxes }] = unseen;
    const calibrated = await calibrateModel(model, unseen, { bestF1: true });
    const tracked = createTracker(calibrated).track(image);
    expect(tracked.map(({ label }) => label).sort()).toEqual(boxes.map(({ label }) => label).sort());
  });

  test.for([
    [{ labels: ["red", "red", "post"] }, '"labels"'],
    [{ labels: ["red"], rareSizes: undefined }, "7 read-outs"],
    [{ finders: [{}] }, '"finders"'],
    [{ looks: 0.5 }, "looks"],
    [{ rareSizes: [{ pixels: 9, share: 0.1 }] }, '"rareSizes"'],
  ])("is refused with a broken labeller: %j", ([change, message]) => {
    expect(() => createDetector({ ...model, labeller: { ...model.labeller, ...change } })).toThrow(message);
  });
});

test("labels of like shape share a scan", () => {
  expect(groupByShape(drawMany(8, LABELS), LABELS)).toEqual([["post"], ["green", "red"]]);
});

test("discs may be mirrored and turned, but not arrows, whose mirror image has another label", async () => {
  const symmetryOf = async (labels) => measureSymmetry(await cutDataset(drawMany(20, labels), labels, {}));
  expect(Math.min(...Object.values(await symmetryOf(["red"])))).toBeGreaterThan(0.15);
  expect(Math.max(...Object.values(await symmetryOf(["left", "right"])))).toBeLessThan(0.05);
});

test("photos are held out as one fifth or two, as thirds, or not at all", () => {
  const sizes = (count) => chooseSplits(drawMany(count, LABELS), 6, 0).map(({ size }) => size);
  expect([5, 6, 40, 70].map(sizes)).toEqual([[], [2, 2, 2], [8, 8], [14]]);
  const folds = chooseSplits(drawMany(7, LABELS), 6, 0).flatMap((fold) => [...fold]);
  expect(folds.sort()).toEqual([0, 1, 2, 3, 4, 5, 6]);
});

test("a rare label is held out in proportion", () => {
  const photos = [...drawMany(45, ["red"]), ...drawMany(5, ["post"])];
  for (const seed of [0, 1, 2])
    expect([...chooseSplits(photos, 6, seed)[0]].filter((i) => i >= 45)).toHaveLength(1);
});

test("a ration thins out a common label, and keeps all of a rare one", () => {
  const boxes = [...Array(1000).fill({ label: "common" }), ...Array(7).fill({ label: "rare" })];
  const kept = boxes.filter(createRation(boxes, 100));
  expect(["common", "rare"].map((name) => kept.filter(({ label }) => label === name).length)).toEqual([
    50, 7,
  ]);
});

describe("fitted scores", () => {
  const box = (x, more) => ({ x, y: 0, width: 10, height: 10, label: "cell", ...more });
  /** Objects score from 2 to 8, and mistakes from −4 to 2. */
  const trial = (hasBox) =>
    Array.from({ length: 200 }, (_, i) => ({
      ...{ width: 640, height: 480 },
      boxes: hasBox(i) ? [box(0)] : [],
      detections: [box(0, { score: 2 + 0.03 * i }), box(50, { score: 2.3 - 0.03 * i })],
    }));
  const keeps = ({ calibration, threshold }, raw) => chanceUnder(calibration, raw) >= threshold;

  test.for([
    ["all", () => true],
    ["half", (i) => i % 2 === 0],
    ["a third", (i) => i % 3 === 0],
  ])("keep the objects and drop the mistakes when %s of the objects have a box", ([, hasBox]) => {
    const scoring = fitScores(trial(hasBox), ["cell"]);
    expect([1.5, 2.9].map((raw) => keeps(scoring, raw))).toEqual([false, true]);
    expect(chanceUnder(scoring.calibration, 6)).toBeGreaterThan(0.95);
  });

  test.for([0, 0.02, 0.3])("allow %f false positives in a photo, and no more", (allowed) => {
    const tried = trial(() => true);
    const scoring = fitScores(tried, ["cell"], allowed);
    const mistakes = tried.filter(({ detections }) => keeps(scoring, detections[1].score));
    expect(mistakes).toHaveLength(allowed * tried.length);
  });

  test("rise with the raw score even where there was no mistake", () => {
    const scoring = fitScores(
      trial(() => true).map((photo) => ({ ...photo, detections: photo.detections.slice(0, 1) })),
      ["cell"],
    );
    expect([-3, 2].map((raw) => keeps(scoring, raw))).toEqual([false, true]);
  });
});

test("each label is judged apart, and confusions are counted", () => {
  const box = (x, label, score) => ({ x, y: 0, width: 10, height: 10, label, score });
  const boxes = [box(0, "cat"), box(20, "cat"), box(40, "dog")];
  const detections = [box(0, "cat", 0.9), box(20, "dog", 0.8), box(40, "dog", 0.7), box(40, "cat", 0.1)];
  const { all, meanAveragePrecision, figuresAt, confusionsAt } = evaluateLabels(
    [{ boxes, detections }],
    ["cat", "dog", "owl"],
  );
  expect(figuresAt(0.5)).toMatchObject([
    { label: "cat", objects: 2, recall: 0.5, precision: 1, averagePrecision: 0.5 },
    { label: "dog", objects: 1, recall: 1, precision: 0.5, averagePrecision: 0.5 },
    { label: "owl", objects: 0 },
  ]);
  expect(meanAveragePrecision).toBe(0.5);
  expect(confusionsAt(0.5)).toEqual([{ labelled: "cat", detected: "dog", count: 1 }]);
  expect(all).toMatchObject({ photos: 1, objects: 3, judged: Array(4).fill({ photo: 0 }) });
});
