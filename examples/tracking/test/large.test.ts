import { createTracker } from "@svmface/detector";
import { detectFaces, faceModel } from "@svmface/face";
import { readImage } from "@svmface/node";
import { expect, test } from "vitest";
import { ASTRONAUT } from "../../../packages/node/test/scratch.js";
import { needsShared } from "../../../packages/tooling/needs.js";

test("a tracker scores a face near its last place as it does in a scan of the whole frame", async () => {
  const image = await readImage(ASTRONAUT);
  const logitsWith = (pixels) => {
    const { track } = createTracker({ ...faceModel(), calibration: { ...faceModel().calibration, pixels } });
    return [track(image), track(image)].map(([{ score }]) => Math.log(score / (1 - score)));
  };
  // To a model that was calibrated on tiny photos, this is a large one.
  const [small, large] = [1e6, 300].map(logitsWith);
  const [inScan, nearby] = small.map((logit, frame) => logit - large[frame]);
  expect(inScan).toBeGreaterThan(4);
  expect(nearby).toBeCloseTo(inScan, 0);
});

test("all 29 faces of a group are found in a photo of 12 megapixels", async (context) => {
  const path = needsShared(context, "cases/images/group-12mp.jpg");
  expect(detectFaces(await readImage(path))).toHaveLength(29);
});

test("a tracker reports a hidden face only if it is asked for those that coast", async () => {
  const image = await readImage(ASTRONAUT);
  const frames = [image, ...Array(3).fill({ ...image, data: new Uint8Array(image.data.length) })];
  const reports = (coasting) => frames.map(createTracker(faceModel(), { coasting, patience: 2 }).track);
  expect(reports(false).map(({ length }) => length)).toEqual([1, 0, 0, 0]);
  const [[seen], ...hidden] = reports(true);
  expect(seen).not.toHaveProperty("missed");
  expect(hidden).toEqual([[{ ...seen, missed: 1 }], [{ ...seen, missed: 2 }], []]);
});
