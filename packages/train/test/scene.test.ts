import { expect, test } from "vitest";
import { groundTruthOf, moveLabels } from "../src/scene.js";

const object = {
  x: 30,
  y: 20,
  size: 10,
  roll: 0.2,
  stretch: 0,
  landmarks: [
    { x: 27, y: 18 },
    { x: 32, y: 19 },
  ],
};
const scene = { objects: [object], ignored: [{ x: 60, y: 0, width: 20, height: 10 }], partial: false };

test("a mirror turns an object the other way, and swaps its left and right landmarks", () => {
  expect(moveLabels(scene, { transform: [-1, 0, 0, 1, 100, 0] }, [1, 0])).toEqual({
    objects: [
      {
        ...object,
        x: 70,
        roll: -0.2,
        landmarks: [
          { x: 68, y: 19 },
          { x: 73, y: 18 },
        ],
      },
    ],
    ignored: [{ x: 20, y: 0, width: 20, height: 10 }],
    partial: false,
  });
});

test("a window shows an object only if it is about as upright, and is background only away from every box", () => {
  const { objectAt, isBackground } = groundTruthOf(scene, 1);
  const guesses = [{ x: 31 }, { roll: 1.2 }, { x: 35 }, { x: 37 }, { x: 62, y: 5 }].map((change) => ({
    ...object,
    ...change,
  }));
  expect(guesses.map(objectAt)).toEqual([object, undefined, undefined, undefined, undefined]);
  expect(guesses.map(isBackground)).toEqual([false, false, false, true, false]);
});
