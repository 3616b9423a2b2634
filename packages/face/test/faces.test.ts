import { viewOf } from "@svmface/augment-lln";
import { iou } from "@svmface/detector";
import { resize, warp } from "@svmface/image";
import { listImages, readImage, readLabels } from "@svmface/node";
import { atFalsePositives, evaluateDetections, imageOf } from "@svmface/train";
import { expect, test } from "vitest";
import { needsShared } from "../../tooling/needs.js";
import { detectFaces } from "../src/index.js";

const photo = await readImage("examples/demo/astronaut.jpg");
const [face] = detectFaces(photo);
const crop = (x, y, width, height) =>
  warp(photo, { width: Math.round(width), height: Math.round(height), transform: [1, 0, 0, 1, x, y] });

test("finds the astronaut, with her eyes above her nose above her mouth", () => {
  expect(detectFaces(photo)).toHaveLength(1);
  expect(face.score).toBeGreaterThan(0.95);
  const { left_eye, right_eye, nose, mouth_left, mouth_right } = Object.fromEntries(
    face.landmarks.map((point) => [point.name, point]),
  );
  const rising = (...values) => expect(values).toEqual(values.toSorted((a, b) => a - b));
  rising(face.x, left_eye.x, nose.x, right_eye.x, face.x + face.width);
  rising(face.y, left_eye.y, nose.y, mouth_left.y, face.y + face.height);
  rising(mouth_left.x, nose.x, mouth_right.x);
});

test.for([
  [20, undefined],
  [-20, undefined],
  [70, 90],
  [-135, 180],
  [180, 180],
])("a face turned by %i° is found with its roll", ([degrees, maxRoll]) => {
  const side = 3 * face.height;
  const box = { x: face.x + (face.width - side) / 2, y: face.y - face.height, width: side, height: side };
  const found = detectFaces(warp(photo, viewOf(box, { width: 200, height: 200 }, { rotation: -degrees })), {
    maxRoll,
  });
  expect(found).toHaveLength(1);
  expect(Math.cos(((found[0].roll - face.roll - degrees) * Math.PI) / 180)).toBeGreaterThan(0.99);
});

test.for([45, -135])("a long strip is searched to its ends at a roll of %i°", (degrees) => {
  const box = { x: face.x + face.width / 2 - 70, y: face.y + face.height / 2 - 70, width: 140, height: 140 };
  const tile = warp(photo, viewOf(box, { width: 64, height: 64 }, { rotation: -degrees })).data;
  const width = 64 * 40;
  const data = new Uint8Array(width * 64).map((_, i) => tile[Math.floor(i / width) * 64 + (i % 64)]);
  expect(detectFaces({ data, width, height: 64 }, { maxRoll: 180, threshold: 0.8 })).toHaveLength(40);
});

test("a face that fills the frame, or is cut by its edge, is found", () => {
  expect(detectFaces(crop(face.x, face.y, face.width, face.height))).toHaveLength(1);
  expect(detectFaces(crop(face.x + 0.2 * face.width, 0, 200, 200))).toHaveLength(1);
  expect(detectFaces(crop(0, 0, photo.width, face.y + 0.85 * face.height))).toHaveLength(1);
});

test("a face that overfills the frame is found", () => {
  const [width, height] = [0.9 * face.width, 0.8 * face.height];
  expect(
    detectFaces(crop(face.x + 0.05 * face.width, face.y + 0.15 * face.height, width, height)),
  ).toHaveLength(1);
});

test.for([
  [0.65, undefined],
  [0.5, 0.2],
])("a face of which %f shows behind another is kept, at a threshold of %s", ([shown, threshold]) => {
  const [left, top, shift] = [face.x - 50, face.y - 30, shown * face.width].map(Math.round);
  const [behind, front] = [crop(left, top, 200, 160), crop(left - shift, top, 200, 160)];
  const data = behind.data.map((level, i) => (i % 200 >= 50 + shift ? front.data[i] : level));
  const found = detectFaces({ ...behind, data }, { threshold });
  for (const x of [50, 50 + shift]) expect(found.filter((each) => Math.abs(each.x - x) < 8)).toHaveLength(1);
});

test("a photo of 24 megapixels gives the same face", () => {
  const zoom = 4900 / photo.width;
  const [large] = detectFaces(resize(photo, { width: 4900, height: Math.round(photo.height * zoom) }));
  const back = {
    x: large.x / zoom,
    y: large.y / zoom,
    width: large.width / zoom,
    height: large.height / zoom,
  };
  expect(iou(back, face)).toBeGreaterThan(0.8);
});

test.for([
  [1, 1],
  [10000, 1],
  [1, 10000],
  [10000, 30],
  [640, 480],
])("a flat image of %i×%i has no face", ([width, height]) => {
  for (const level of [0, 128, 255])
    expect(
      detectFaces({ data: new Uint8Array(width * height).fill(level), width, height }, { maxRoll: 90 }),
    ).toEqual([]);
});

test("finds everyone in the group photos", async (context) => {
  const counts = [];
  for (const file of await listImages(needsShared(context, "data/photos")))
    counts.push(detectFaces(await readImage(file)).length);
  expect(counts.sort((a, b) => a - b)).toEqual([3, 29]);
});

test("keeps its recall on FDDB", async (context) => {
  const outcomes = [];
  for (const labelled of await readLabels(needsShared(context, "data/fddb/annotations.json")))
    outcomes.push({
      boxes: labelled.boxes,
      detections: detectFaces(await imageOf(labelled), { threshold: 0 }),
    });
  expect(atFalsePositives(evaluateDetections(outcomes, { fitShape: true }), 0.1).recall).toBeGreaterThan(
    0.91,
  );
}, 60000);
