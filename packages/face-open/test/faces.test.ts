import { iou } from "@svmface/detector";
import { detectFaces as detectOthers } from "@svmface/face";
import { readImage, readLabels } from "@svmface/node";
import { atFalsePositives, evaluateDetections, imageOf } from "@svmface/train";
import { expect, test } from "vitest";
import { needsShared } from "../../tooling/needs.js";
import { detectFaces } from "../src/index.js";
import { createFaceTracker } from "../src/tracker.js";

const photo = await readImage("examples/demo/astronaut.jpg");

test("finds and tracks the face that the other model finds, by weights of its own", () => {
  const [[face, ...rest], [other]] = [detectFaces(photo), detectOthers(photo)];
  expect(rest).toEqual([]);
  expect(iou(face, other)).toBeGreaterThan(0.7);
  expect(face.score).not.toBe(other.score);
  expect(face.landmarks.map(({ name }) => name).sort()).toEqual(
    other.landmarks.map(({ name }) => name).sort(),
  );
  expect(createFaceTracker().track(photo)).toMatchObject([{ id: 1, score: face.score }]);
});

test("keeps its recall on FDDB", async (context) => {
  const outcomes = [];
  for (const labelled of await readLabels(needsShared(context, "data/fddb/annotations.json")))
    outcomes.push({
      boxes: labelled.boxes,
      detections: detectFaces(await imageOf(labelled), { threshold: 0 }),
    });
  expect(atFalsePositives(evaluateDetections(outcomes, { fitShape: true }), 0.1).recall).toBeGreaterThan(
    0.875,
  );
});
