import fc from "fast-check";
import { expect, test } from "vitest";
import {
  closing,
  enlarge,
  integralImage,
  opening,
  operationsOf,
  patternDots,
  quantise,
  rectanglesOf,
} from "../src/index.js";

const side = fc.integer({ min: 1, max: 9 });
const patternsOf = (level) =>
  fc.tuple(side, side, fc.array(level, { minLength: 81, maxLength: 81 })).map(([width, height, levels]) => ({
    width,
    height,
    data: Float32Array.from(levels.slice(0, width * height)),
  }));
const blocky = patternsOf(fc.constantFrom(-40, 0, 40, 40, 40, 255));
const rough = patternsOf(fc.integer({ min: -300, max: 300 }));
const total = (values) => values.reduce((a, b) => a + b, 0);

test("the rectangles of a pattern are disjoint, and rebuild it exactly", () =>
  fc.assert(
    fc.property(blocky, (pattern) => {
      const covers = Array.from(pattern.data, () => []);
      for (const { x, y, width, height, level } of rectanglesOf(pattern)) {
        expect(x + width).toBeLessThanOrEqual(pattern.width);
        for (let row = y; row < y + height; row++) {
          for (let column = x; column < x + width; column++) covers[row * pattern.width + column].push(level);
        }
      }
      expect(covers).toEqual(Array.from(pattern.data, (level) => [level]));
    }),
  ));

test("three bars of two levels cost 4 · 3 + 2 operations, at any size", () => {
  const bars = { width: 3, height: 1, data: Float32Array.of(1, 5, 1) };
  expect([bars, enlarge(bars, 7)].map(operationsOf)).toEqual([14, 14]);
});

test("quantising keeps the order of the pixels and their sum, in few enough levels", () => {
  fc.assert(
    fc.property(fc.oneof(rough, blocky), side, (pattern, levels) => {
      const { data } = quantise(pattern, levels);
      expect(new Set(data).size).toBeLessThanOrEqual(levels);
      expect(total(data)).toBeCloseTo(total(pattern.data), 2);
      const inOrder = [...data.keys()].sort((a, b) => pattern.data[a] - pattern.data[b]).map((i) => data[i]);
      expect(inOrder).toEqual([...data.slice().sort()]);
    }),
  );
  expect([...quantise({ width: 2, height: 2, data: Uint8Array.of(9, 0, 2, 1) }, 2).data]).toEqual([
    5.5, 0.5, 5.5, 0.5,
  ]);
});

test("opening only darkens and closing only brightens; a second time changes nothing", () => {
  fc.assert(
    fc.property(rough, side, side, (pattern, width, height) => {
      const [opened, closed] = [opening, closing].map((smooth) => smooth(pattern, { width, height }));
      expect(pattern.data.every((level, i) => opened.data[i] <= level && level <= closed.data[i])).toBe(true);
      expect(opening(opened, { width, height })).toEqual(opened);
      expect(closing(closed, { width, height })).toEqual(closed);
    }),
  );
  const row = { width: 7, height: 1, data: Uint8Array.of(0, 0, 9, 0, 5, 5, 5) };
  expect([...opening(row, { width: 2, height: 1 }).data]).toEqual([0, 0, 0, 0, 5, 5, 5]);
  expect([...closing(row, { width: 2, height: 1 }).data]).toEqual([0, 0, 9, 5, 5, 5, 5]);
});

test("dot products equal those of the enlarged pattern, at any scale and stride", () => {
  const pixels = fc.uint8Array({ minLength: 23 * 17, maxLength: 23 * 17 });
  const scales = fc.double({ min: 0.5, max: 4, noNaN: true });
  fc.assert(
    fc.property(fc.oneof(rough, blocky), pixels, scales, side, (pattern, data, scale, stride) => {
      const { dots, step } = patternDots(integralImage({ data, width: 23, height: 17 }), pattern, {
        scale,
        stride,
      });
      const large = enlarge(pattern, scale);
      const expected = [];
      for (let y = 0; y + large.height <= 17; y += step) {
        for (let x = 0; x + large.width <= 23; x += step) {
          const under = (i) => data[(y + Math.floor(i / large.width)) * 23 + x + (i % large.width)];
          expected.push(total(Array.from(large.data, (level, i) => level * under(i))));
        }
      }
      expect([...dots]).toEqual(expected);
    }),
  );
});

test("bad input is refused by its cause", () => {
  const pattern = { width: 2, height: 1, data: Float32Array.of(1, 2) };
  const table = integralImage({ width: 3, height: 3, data: new Uint8Array(9) });
  expect(() => rectanglesOf({ ...pattern, height: 2 })).toThrow("needs 4 levels, but has 2");
  expect(() => quantise({ ...pattern, data: Float32Array.of(1, NaN) }, 2)).toThrow("not a finite number");
  expect(() => quantise(pattern, 0)).toThrow("levels is 0");
  expect(() => opening(pattern, { width: 0, height: 1 })).toThrow("structuring element");
  expect(() => patternDots(table, pattern, { scale: NaN })).toThrow("scale of NaN");
  expect(() => patternDots(table, pattern, { stride: 0 })).toThrow("stride of 0");
});
