import { detectFaces } from "@svmface/face";
import { classifyMouth, mouthRegion } from "@svmface/face/mouth";
import { readImage } from "@svmface/node";
import { expect, test } from "vitest";
import { ASTRONAUT } from "../../../packages/node/test/scratch.js";
import { needsShared } from "../../../packages/tooling/needs.js";
import { balancedAccuracy, readMouths } from "../data.js";

test("a broad smile is open, and a mouth below the picture's edge has no state", async () => {
  const image = await readImage(ASTRONAUT);
  const [face] = detectFaces(image);
  expect(classifyMouth(image, face).state).toBe("open");
  const height = Math.round(mouthRegion(face).y);
  expect(
    classifyMouth({ ...image, height, data: image.data.subarray(0, 3 * height * image.width) }, face),
  ).toBeUndefined();
  expect(() => classifyMouth(image, { landmarks: [] })).toThrow('no landmark named "left_eye"');
});

test("the ready model fits the face model's landmarks", async (context) => {
  const mouths = await readMouths(needsShared(context, "data"), "test");
  const answers = mouths.map(({ image, face }) => face && classifyMouth(image, face)?.state);
  expect(
    balancedAccuracy(
      mouths.map(({ state }) => state),
      answers,
    ),
  ).toBeGreaterThan(0.9);
});
