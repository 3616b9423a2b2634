import { createPartDetector, iou } from "@svmface/detector";
import { detectFaces, faceModel } from "@svmface/face";
import { componentModel, detectFacesByComponents } from "@svmface/face/components";
import { resize } from "@svmface/image";
import { readImage } from "@svmface/node";
import { expect, test } from "vitest";
import { ASTRONAUT } from "../../../packages/node/test/scratch.js";

const image = resize(await readImage(ASTRONAUT), { width: 512, height: 512 });
const [face] = detectFaces(image);
const covered = { ...image, data: image.data.slice().fill(128, 512 * Math.round(face.y + face.height / 2)) };

test("eight components elect the face, and the eyes' windows are on the eyes", () => {
  const found = detectFacesByComponents(image);
  expect(found.map(({ parts }) => parts.length)).toEqual([8]);
  expect(iou(found[0], face)).toBeGreaterThan(0.7);
  for (const eye of face.landmarks.slice(0, 2)) {
    const { x, y, width, height } = found[0].parts.find(({ name }) => name === eye.name);
    expect(Math.hypot(x + width / 2 - eye.x, y + height / 2 - eye.y)).toBeLessThan(8);
  }
});

test("eyes and eyebrows are enough", () => {
  const [found] = detectFacesByComponents(covered);
  expect(found.parts.map(({ name }) => name)).toEqual([
    "left_eyebrow",
    "right_eyebrow",
    "left_eye",
    "right_eye",
  ]);
  expect(iou(found, face)).toBeGreaterThan(0.6);
});

test("combined, a face is reported once, whether either finds it or both do", () => {
  const { detect } = createPartDetector(componentModel(), faceModel());
  const both = detect(image);
  expect(both).toMatchObject([{ x: face.x, landmarks: face.landmarks, parts: { length: 8 } }]);
  expect(both[0].score).toBeGreaterThan(face.score);
  expect(detect(covered)).toMatchObject([{ parts: { length: 4 } }]);
  expect(detect(resize(image, { width: 140, height: 140 }))).toMatchObject([{ parts: [] }]);
});
