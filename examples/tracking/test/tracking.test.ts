import { detectFaces } from "@svmface/face";
import { createFaceTracker } from "@svmface/face/tracker";
import { warp } from "@svmface/image";
import { readImage } from "@svmface/node";
import { expect, test } from "vitest";
import { ASTRONAUT } from "../../../packages/node/test/scratch.js";
import { CROSSING, play } from "../scene.js";

/** For each actor, the id that was reported at its place in each frame. */
async function idsOf(actors, frames) {
  const tracker = createFaceTracker();
  const ids = actors.map(() => []);
  let frame = 0;
  for await (const image of play(actors, frames)) {
    for (const { id, x, y, width, height } of tracker.track(image)) {
      const gaps = actors.map(
        ({ at, size }) => Math.hypot(at(frame)[0] - x - width / 2, at(frame)[1] - y - height / 2) / size,
      );
      expect(Math.min(...gaps)).toBeLessThan(0.4);
      ids[gaps.indexOf(Math.min(...gaps))][frame] = id;
    }
    frame++;
  }
  return ids;
}

test("faces that enter, cross and leave keep one id each", async () => {
  const ids = await idsOf(CROSSING, 170);
  // While one hides the other, in frames 69 to 81, a box may be nearer to either.
  const distinct = ids.map((each) => [...new Set(each.filter((_, frame) => Math.abs(frame - 75) > 6))]);
  expect(distinct).toEqual([[1], [2], [3]]);
  for (const each of ids) expect(each.filter(Boolean).length).toBeGreaterThan(85);
});

test("a face that jumps is found again in the same frame, and a newcomer by the next full scan", async () => {
  const [jumper, newcomer] = await idsOf(
    [
      { size: 50, at: (frame) => [frame < 3 ? 60 : 240, 100] },
      { size: 50, at: (frame) => [frame < 5 ? 900 : 400, 100] },
    ],
    13,
  );
  expect(jumper).toEqual([1, 1, 1, ...Array(10).fill(2)]);
  expect(newcomer.indexOf(3)).toBe(11);
});

test("a face that recedes below the full scan's sizes is kept in every frame", async () => {
  const photo = await readImage(ASTRONAUT);
  const tracker = createFaceTracker();
  const zoomedOut = (step) =>
    warp(photo, {
      width: 200,
      height: 200,
      transform: [step, 0, 0, step, 140 - 100 * step, 75 - 100 * step],
    });
  const frames = Array.from({ length: 40 }, (_, frame) => zoomedOut(Math.min(3.9, 2 * 1.03 ** frame)));
  expect(detectFaces(frames.at(-1))).toEqual([]);
  expect(frames.map((frame) => tracker.track(frame).map(({ id }) => id))).toEqual(frames.map(() => [1]));
});
