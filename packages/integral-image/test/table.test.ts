import fc from "fast-check";
import { expect, test } from "vitest";
import { integralImage, patternDots, rectangleSum } from "../src/index.js";

test("rectangle sums equal brute force", () => {
  const side = fc.integer({ min: 1, max: 30 });
  const pixels = fc.uint8Array({ minLength: 900, maxLength: 900 });
  const corners = fc.array(fc.nat(), { minLength: 4, maxLength: 4 });
  fc.assert(
    fc.property(side, side, pixels, corners, fc.boolean(), (width, height, bytes, [a, b, c, d], squared) => {
      const [x, y] = [a % (width + 1), b % (height + 1)];
      const box = { x, y, width: c % (width + 1 - x), height: d % (height + 1 - y) };
      let expected = 0;
      for (let row = y; row < y + box.height; row++) {
        for (let column = x; column < x + box.width; column++)
          expected += bytes[row * width + column] ** (squared ? 2 : 1);
      }
      const table = integralImage({ data: bytes.subarray(0, width * height), width, height }, { squared });
      expect(rectangleSum(table, box)).toBe(expected);
    }),
    { numRuns: 200 },
  );
});

test("sums stay exact past 2³², and a box outside the image is refused", () => {
  const size = { width: 1001, height: 999 };
  const table = integralImage({ data: new Uint8Array(1001 * 999).fill(255), ...size }, { squared: true });
  expect(rectangleSum(table, { x: 0, y: 0, ...size })).toBe(1001 * 999 * 255 ** 2);
  expect(() => rectangleSum(table, { x: 1, y: 0, ...size })).toThrow(
    "is not whole pixels of a 1001×999 image",
  );
});

test("unknown options, and a table that is none, are refused", () => {
  const image = { width: 2, height: 2, data: new Uint8Array(4) };
  const table = integralImage(image);
  expect(() => integralImage(image, { square: true })).toThrow('no option "square"');
  expect(() => patternDots(table, image, { step: 2 })).toThrow('no option "step"');
  expect(() => patternDots(image, image)).toThrow("integralImage");
  expect(() => rectangleSum(JSON.parse(JSON.stringify(table)), { x: 0, y: 0, width: 1, height: 1 })).toThrow(
    "Float64Array",
  );
});

test("the step between windows is the scaled stride, rounded to the nearest pixel", () => {
  const image = { width: 9, height: 9, data: new Uint8Array(81) };
  const dot = { width: 1, height: 1, data: Float32Array.of(1) };
  const stepAt = (scale) => patternDots(integralImage(image), dot, { scale, stride: 2 }).step;
  expect([1.2, 1.3].map(stepAt)).toEqual([2, 3]);
});
