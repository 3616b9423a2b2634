// Users' saved models must open in every later release. These files stand for them, and are never made again.
import { readFileSync } from "node:fs";
import * as detector from "@svmface/detector";
import { decodeContainer } from "@svmface/kernel/container";
import { decodeCascade, evaluateCascade } from "@svmface/rsv-cascade";
import { decodeSvm, encodeSvm, predict } from "@svmface/smo";
import { expect, test } from "vitest";
import { drawRings } from "../../../examples/custom-detector/rings.js";
import { atThreshold, evaluateDetections } from "../src/index.js";
import { drawShapes } from "./shapes.js";

const saved = (name) => readFileSync(new URL(`saved/${name}.svmf`, import.meta.url));
const { image, boxes } = drawRings(4);

test.for([
  ["detector-1", (bytes) => detector.createDetector(detector.decodeModel(bytes))],
  ["parts-1", (bytes) => detector.createPartDetector(detector.decodePartModel(bytes))],
  ["parts-2", (bytes) => detector.createPartDetector(detector.decodePartModel(bytes))],
])("%s finds its rings", ([name, open]) => {
  const detections = open(saved(name)).detect(image, { threshold: 0.8 });
  expect(atThreshold(evaluateDetections([{ boxes, detections }]), 0)).toMatchObject({
    recall: 1,
    precision: 1,
  });
});

test("detector-2 tells its labels apart, on learned features", () => {
  const { image, boxes } = drawShapes(100, ["green", "post", "red"]);
  const found = detector.createDetector(detector.decodeModel(saved("detector-2"))).detect(image);
  expect(found).toHaveLength(boxes.length);
  for (const box of boxes) expect(found.find((each) => detector.iou(each, box) > 0.6)?.label).toBe(box.label);
});

test("region-1 tells a ring from half of one", () => {
  const { classify } = detector.createRegionClassifier(detector.decodeRegionModel(saved("region-1")));
  const [box] = boxes;
  const regions = [box, { ...box, x: box.x + box.width / 2 }];
  expect(regions.map((region) => classify(image, region).state)).toEqual(["on", "off"]);
});

test("svm-1 keeps its scaler and its labels", () => {
  expect(
    predict(decodeSvm(saved("svm-1")), [
      [10, 0],
      [110, 0],
      [210, 0],
    ]),
  ).toEqual(["a", "b", "c"]);
});

test("svm-1 keeps its fits and its machines, also when it is saved again", () => {
  const migrated = decodeSvm(saved("svm-1"));
  for (const model of [migrated, decodeSvm(encodeSvm(migrated))]) {
    expect(model.fits).toEqual(decodeContainer({ kind: "svm", version: 1 }, saved("svm-1")).value.fits);
    expect(model.machines).toEqual(
      decodeContainer({ kind: "svm", version: 1 }, saved("svm-1")).value.machines,
    );
  }
});

test("svm-2 keeps its table's rules, its class weights and its probabilities", () => {
  const model = decodeSvm(saved("svm-2"));
  expect(model).toMatchObject({ classWeights: [2, 1, 1], labelColumn: "kind", calibration: { length: 3 } });
  const records = [{ size: 15, coat: "fur" }, { coat: "fur" }, { size: 220, coat: "scales" }];
  expect(predict(model, records)).toEqual(["a", "b", "c"]);
});

test("cascade-1 gives the score that it gave", () => {
  expect(evaluateCascade(decodeCascade(saved("cascade-1")), [[1, 2, 3]]).scores[0]).toBeCloseTo(0.23571, 4);
});
