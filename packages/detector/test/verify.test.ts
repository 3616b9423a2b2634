import { expect, test } from "vitest";
import { createEngine, locate, verify } from "../src/engine.js";

/** White up to x = 200, and black from there. */
const image = {
  width: 400,
  height: 100,
  data: Uint8Array.from({ length: 400 * 100 }, (_, i) => (i % 400 < 200 ? 255 : 0)),
};
const at = (x, score, more = {}) => ({
  x,
  y: 50,
  size: 20,
  roll: 0,
  stretch: 0,
  score,
  landmarks: [],
  ...more,
});

/** A pass that gives a white window the score 2 and the given read-outs, and rejects a black one. */
function whitePass(readouts = [], more = {}) {
  const region = { x: 0, y: 0, columns: 4, rows: 4 };
  const cascade = {
    shape: { columns: 4, rows: 4, channels: 1 },
    banks: [{ region, gamma: 1e-4, vectors: new Float32Array(16).fill(255) }],
    stages: [{ weights: Float32Array.of(3), bias: -1, threshold: 0 }],
    readouts: readouts.map((bias) => ({ weights: Float32Array.of(0), bias })),
  };
  return { features: "pixels", objectSize: 4, cascade, maxOverlap: 1, carry: 0, ...more };
}

const verified = (verifiers, candidates) =>
  createEngine(verifiers)(image, (frame) => verify(frame, verifiers, candidates, 1));
const near = (value) => expect.closeTo(value, 3);

test("a verifier drops what it rejects, and carries a share of each survivor's own score", () => {
  expect(verified([whitePass([], { carry: 0.5 })], [at(300, 9), at(50, 4), at(100, 1)])).toEqual([
    at(50, near(4)),
    at(100, near(2.5)),
  ]);
});

test("near copies of a better candidate are not looked at", () => {
  const candidates = [at(52, 1), at(50, 2)];
  const placesAt = (maxOverlap) => verified([whitePass([], { maxOverlap })], candidates).map(({ x }) => x);
  expect([placesAt(0.8), placesAt(0.85)]).toEqual([[50], [50, 52]]);
});

test("read-outs move a candidate along its own axes, and never by more than its size", () => {
  const pass = whitePass([0.5, 7, Math.log(1.5), 0.25, -0.125, 0.25, 0]);
  expect(verified([pass], [at(100, 0, { roll: Math.PI / 2 })])).toEqual([
    {
      x: near(80),
      y: near(60),
      size: near(30),
      stretch: 0.25,
      roll: near(Math.PI / 2 - 0.125),
      score: near(2),
      landmarks: [{ x: near(100), y: near(55) }],
    },
  ]);
});

test("each verifier looks where the one before points", () => {
  const verifiers = [whitePass([1, 0, 0, 0, 0]), whitePass([], { carry: 1 })];
  expect(verified(verifiers, [at(50, 0), at(188, 0)])).toEqual([at(near(70), near(4))]);
});

test("a second look starts where the first points, and carries its score", () => {
  const verifier = whitePass([1, 0, 0, 0, 0], { carry: 0.5, looks: 2 });
  expect(verified([verifier], [at(50, 4), at(188, 0)])).toEqual([at(near(90), near(4))]);
});

test("more candidates than one batch holds each keep their own verdict", () => {
  const candidates = Array.from({ length: 600 }, (_, i) => at((i % 2 ? 20 : 240) + i / 5, -i));
  expect(verified([whitePass([], { carry: 1 })], candidates)).toEqual(
    candidates.filter((_, i) => i % 2).map(({ x, score }) => at(x, near(score + 2))),
  );
});

test("a locator changes only landmarks and roll, and leaves what it rejects as it was", () => {
  const pass = whitePass([0.5, 0.5, 0.5, 0.5, 0.25, 0.5, -0.5]);
  const rejected = at(300, 5, { roll: 0.1, landmarks: [{ x: 1, y: 2 }] });
  expect(createEngine([pass])(image, (frame) => locate(frame, pass, [rejected, at(50, 7)]))).toEqual([
    rejected,
    at(50, 7, { roll: 0.25, landmarks: [{ x: 60, y: 40 }] }),
  ]);
});
