import { createRandom } from "@svmface/kernel";
import fc from "fast-check";
import ndarray from "ndarray";
import { expect, test } from "vitest";
import { blur, featureMap, pyramid, resize, toGrey, warp } from "../src/index.js";

const side = (min, max) => fc.integer({ min, max });
const noise = (min, max, channels = 1) =>
  fc.tuple(fc.nat(), side(min, max), side(min, max)).map(([seed, width, height]) => {
    const random = createRandom(seed);
    return {
      width,
      height,
      data: Uint8Array.from({ length: width * height * channels }, () => random.below(256)),
    };
  });
const clamp = (value, length) => Math.min(Math.max(value, 0), length - 1);
const pixel = ({ data, width, height }, x, y) => data[clamp(y, height) * width + clamp(x, width)];
const sumOver = (from, to, term) =>
  Array.from({ length: to - from + 1 }, (_, i) => term(from + i)).reduce((a, b) => a + b);
const worstError = ({ data, width }, expected) =>
  data.reduce(
    (worst, value, i) => Math.max(worst, Math.abs(value - expected(i % width, Math.floor(i / width)))),
    0,
  );

test.each([3, 4])("grey is the luma of %i channels", (channels) => {
  fc.assert(
    fc.property(noise(1, 200, channels), (image) => {
      const luma = (x, y) => {
        const [red, green, blue] = image.data.subarray((y * image.width + x) * channels);
        return 0.299 * red + 0.587 * green + 0.114 * blue;
      };
      expect(worstError(toGrey(image), luma)).toBeLessThan(1.1);
    }),
  );
});

test("a strided ndarray reads like the picture that it shows", () => {
  fc.assert(
    fc.property(noise(3, 30, 3), (image) => {
      const grey = toGrey(image);
      const array = ndarray(image.data, [image.height, image.width, 3]);
      expect(toGrey(array)).toEqual(grey);
      expect(worstError(toGrey(array.transpose(1, 0, 2)), (x, y) => pixel(grey, y, x))).toBe(0);
      expect(
        worstError(toGrey(array.lo(1, 2).step(-1)), (x, y) => pixel(grey, x + 2, image.height - 1 - y)),
      ).toBe(0);
    }),
  );
});

test("upright and turned views are bilinear, with the edge repeated", () => {
  const real = (low, high) => side(low * 100, high * 100).map((value) => value / 100);
  const angle = fc.oneof(fc.constant(0), real(-3, 3));
  fc.assert(
    fc.property(
      noise(1, 60),
      real(0.25, 1.5),
      angle,
      real(-20, 20),
      side(1, 70),
      (image, step, turn, shift, width) => {
        const [a, b] = [step * Math.cos(turn), step * Math.sin(turn)];
        const bilinear = (x, y) => {
          const [u, v] = [a * (x + 0.5) - b * (y + 0.5) + shift - 0.5, b * (x + 0.5) + a * (y + 0.5) - 0.5];
          const [left, top] = [Math.floor(u), Math.floor(v)];
          const tent = (i, j) => (1 - Math.abs(u - i)) * (1 - Math.abs(v - j)) * pixel(image, i, j);
          return sumOver(left, left + 1, (i) => sumOver(top, top + 1, (j) => tent(i, j)));
        };
        expect(
          worstError(warp(image, { width, height: 9, transform: [a, b, -b, a, shift, 0] }), bilinear),
        ).toBeLessThan(3);
      },
    ),
    { numRuns: 100 },
  );
});

test("shrinking averages the pixels", () => {
  const [image] = fc.sample(noise(80, 80), 1);
  const mean = (x, y) => sumOver(0, 15, (i) => pixel(image, 4 * x + (i & 3), 4 * y + (i >> 2))) / 16;
  expect(worstError(resize(image, { width: 20, height: 20 }), mean)).toBeLessThanOrEqual(1);
  expect(pyramid(image, { step: 2, minSide: 10 }).map(({ width }) => width)).toEqual([80, 40, 20, 10]);
});

test("blur is a Gaussian", () => {
  fc.assert(
    fc.property(noise(1, 20), fc.constantFrom(0.1, 0.6, 1.5), (image, sigma) => {
      const weighted = (value) =>
        sumOver(-5, 5, (i) =>
          sumOver(-5, 5, (j) => Math.exp(-(i * i + j * j) / (2 * sigma ** 2)) * value(i, j)),
        );
      const expected = (x, y) => weighted((i, j) => pixel(image, x + i, y + j)) / weighted(() => 1);
      expect(worstError(blur(image, sigma), expected)).toBeLessThan(1);
    }),
  );
});

test("gradient cells equal their definition", () => {
  const directions = [0, 1, 2, 3, 4, 5, 6, 7].map((k) =>
    [Math.cos, Math.sin].map((f) => Math.round(f((k * Math.PI) / 4))),
  );
  fc.assert(
    fc.property(noise(10, 50), (image) => {
      const response = (x, y, channel) => {
        const rises = directions.map(([dx, dy]) => {
          const rise = Math.max(0, pixel(image, x + dx, y + dy) - pixel(image, x - dx, y - dy));
          return dx && dy ? Math.ceil((rise + Math.ceil(rise / 2)) / 2) : rise;
        });
        return Math.max(0, rises[channel] - (Math.max(...rises) >> 1));
      };
      const { data, shape } = featureMap(image);
      const [rows, columns] = shape;
      const weight = (i) => (i < 2 || i > 5 ? 1 : 3);
      const raw = Array.from(data, (_, at) => {
        const [x, y] = [4 * ((at >> 3) % columns) + 1, 4 * Math.floor((at >> 3) / columns) + 1];
        return sumOver(0, 7, (i) =>
          sumOver(0, 7, (j) => weight(i) * weight(j) * response(x + i, y + j, at & 7)),
        );
      });
      const total = (x, y) =>
        sumOver(0, 7, (k) => raw[(clamp(y, rows) * columns + clamp(x, columns)) * 8 + k]);
      const around = (x, y) =>
        sumOver(-1, 1, (i) => sumOver(-1, 1, (j) => total(x + i, y + j) / 2 ** (2 + i * i + j * j)));
      const expected = (at, y) => 127 * Math.sqrt(raw[y * columns * 8 + at] / (around(at >> 3, y) + 256));
      expect(worstError({ data, width: columns * 8 }, expected)).toBeLessThan(0.6);
      expect(featureMap(image, "pixels").data).toEqual(image.data);
    }),
    { numRuns: 8 },
  );
});

test.each([
  [
    { data: new Uint8Array(7), width: 2, height: 2 },
    "needs 4 (grey), 12 (RGB) or 16 (RGBA) bytes, but its data has 7",
  ],
  [{ data: new Float32Array(4), width: 2, height: 2 }, "Float32Array"],
  [{ data: new Uint8Array(0), width: 0, height: 2 }, "whole numbers above 0"],
  [{ data: new Uint8Array(4), width: 30000, height: 30000 }, "past the limit"],
  [ndarray(new Uint8Array(5), [2, 3]), "does not fit in 5 bytes"],
  [Promise.resolve(), "but got: Promise"],
])("names what is wrong with image %#", (image, cause) => {
  expect(() => toGrey(image)).toThrow(cause);
});
