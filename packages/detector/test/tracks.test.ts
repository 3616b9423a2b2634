import { createRandom } from "@svmface/kernel";
import { expect, test } from "vitest";
import { createStateSmoother, createTracker } from "../src/index.js";
import { advance, update } from "../src/track/tracks.js";
import { randomModel } from "./fixtures.js";

const at = (x, changes) => ({
  x,
  y: 50,
  width: 40,
  height: 40,
  score: 0.9,
  label: "face",
  roll: 0,
  landmarks: [],
  ...changes,
});
const times = (length, make) => Array.from({ length }, (_, i) => make(i));

/** The tracks that are seen in each frame. */
function follow(frames) {
  let [tracks, id] = [[], 0];
  const rules = { gains: ({ score }) => score >= 0.5, patience: 10, smoothing: 0.75, nextId: () => ++id };
  return frames.map((detections) => {
    tracks = update(advance(tracks, { width: 400, height: 200 }), detections, rules);
    return tracks.filter(({ missed }) => missed === 0);
  });
}
const idsIn = (frames) => follow(frames).map((tracks) => tracks.map(({ id }) => id).join());

test("a weak detection keeps an object, but gains none", () => {
  expect(idsIn([0.3, 0.6, 0.3].map((score) => [at(100, { score })]))).toEqual(["", "1", "1"]);
});

test("an id outlasts a gap as long as the patience, and no longer", () => {
  const afterGap = (length) => idsIn([[at(100)], ...times(length, () => []), [at(100)]]).at(-1);
  expect([afterGap(10), afterGap(11)]).toEqual(["1", "2"]);
});

test("an object of another label or size does not take over an id", () => {
  expect(idsIn([[at(100)], [at(100, { label: "cat" })], [at(80, { y: 30, width: 80, height: 80 })]])).toEqual(
    ["1", "2", "3"],
  );
});

test("one who enters where another left gets a new id", () => {
  const leaving = times(16, (i) => [at(300 + 5 * i)]);
  expect(idsIn([...leaving, [], [], [], [at(378)]]).at(-1)).toBe("2");
});

test("crossing objects keep their ids, though one is hidden for a while", () => {
  const frames = times(50, (i) => [at(50 + 5 * i), ...(Math.abs(i - 25) > 4 ? [at(300 - 5 * i)] : [])]);
  expect(follow(frames).at(-1)).toMatchObject([
    { id: 1, estimate: { x: expect.closeTo(295, 0) } },
    { id: 2, estimate: { x: expect.closeTo(55, 0) } },
  ]);
});

test("jitter shrinks, steady motion is not trailed, and a jump is followed at once", () => {
  const random = createRandom(0);
  const errors = follow(times(300, (i) => [at(50 + i + 0.4 * random.normal())]))
    .map(([{ estimate }], i) => estimate.x - 50 - i)
    .slice(20);
  expect(Math.abs(errors.reduce((a, b) => a + b) / errors.length)).toBeLessThan(0.1);
  expect(Math.hypot(...errors) / Math.sqrt(errors.length)).toBeLessThan(0.28);
  expect(follow([...times(20, () => [at(100)]), [at(115)]]).at(-1)[0].estimate.x).toBeCloseTo(115);
});

test("roll is averaged the short way round", () => {
  const [, [{ estimate }]] = follow([[at(100, { roll: 178 })], [at(100, { roll: -178 })]]);
  expect(Math.abs(estimate.roll)).toBeGreaterThan(178);
});

test.for([{ scanEvery: 0 }, { smoothing: 1 }, { patience: -1 }, { keepThreshold: 0.6, threshold: 0.5 }])(
  "%o is refused",
  (options) => {
    expect(() => createTracker(randomModel(0), options)).toThrow(`${Object.keys(options)[0]} must be`);
  },
);

test("a state changes only once it has lasted", () => {
  expect([..."aabaabbcbbbca"].map(createStateSmoother(3)).join("")).toBe("aaaaaaaaaabbb");
  expect([..."abab"].map(createStateSmoother(1)).join("")).toBe("abab");
});
