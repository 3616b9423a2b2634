import { createFaceTracker } from "@svmface/face/tracker";
import { expect, test } from "vitest";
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
