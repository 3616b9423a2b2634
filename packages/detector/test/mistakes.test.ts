import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { createEngine, scanWindows, sizesFor } from "../src/engine.js";
import * as detector from "../src/index.js";
import { noise, randomModel } from "./fixtures.js";

const saved = (name) => readFileSync(new URL(`../../train/test/saved/${name}.svmf`, import.meta.url));
const model = randomModel(1);
const parts = detector.decodePartModel(saved("parts-1"));
const region = detector.decodeRegionModel(saved("region-1"));
const image = noise(1, 40, 40);

describe.for([
  ["createDetector", detector.createDetector, model, region],
  ["createDetector, in a list", (each) => detector.createDetector([model, each]), model, region],
  ["createTracker", detector.createTracker, model, region],
  ["createPartDetector", detector.createPartDetector, parts, model],
  ["createPartDetector, as the whole", (each) => detector.createPartDetector(parts, each), model, parts],
  ["createRegionClassifier", detector.createRegionClassifier, region, model],
])("%s", ([, create, right, otherKind]) => {
  test("names a model that went through JSON, is bytes, is a promise, or is none", () => {
    expect(() => create(structuredClone(right))).not.toThrow();
    expect(() => create(JSON.parse(JSON.stringify(right)))).toThrow(/through JSON.* encode\w*Model/);
    expect(() => create(saved("detector-1"))).toThrow(/still bytes: decode\w*Model/);
    expect(() => create(Promise.resolve(right))).toThrow("await it");
    expect(() => create("face.svmf")).toThrow('The model is "face.svmf"');
    expect(() => create(otherKind)).toThrow(/^This is no [a-z ]+ model that can be run: .+\.$/);
  });
});

test.for([
  [{ scaleStep: 1 }, "its scaleStep is 1, not from 1.02 to 4"],
  [{ stride: 0 }, "its stride is 0, not a whole number from 1 to 64"],
  [{ stride: 1.5 }, "its stride is 1.5"],
  [{ cascade: { ...model.scan.cascade, shape: undefined } }, "shape"],
])("a scan that cannot run is refused by the detector and by the engine: %#", ([change, message]) => {
  const scan = { ...model.scan, ...change };
  expect(() => detector.createDetector({ ...model, scan })).toThrow(message);
  const search = { scan, minSize: 12, maxSize: 24 };
  expect(() => createEngine([scan])(image, (frame) => scanWindows(frame, [search], 0, () => {}))).toThrow(
    message,
  );
});

test.for([
  (options) => detector.createDetector(model).detect(image, options),
  (options) => detector.createPartDetector(parts).detect(image, options),
  (options) => detector.createTracker(model, options),
  (options) => sizesFor(model, image, options),
])("an unknown option is refused: %#", (call) => {
  expect(() => call({ minsize: 9 })).toThrow('There is no option "minsize"');
});
