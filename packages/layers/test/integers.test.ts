import { featureMap, layoutOf } from "@svmface/image";
import { depthOf, findFeaturesProblem, gridsOf } from "@svmface/image/internal";
import { createRandom } from "@svmface/kernel";
import { cutWindows } from "@svmface/layers";
import fc from "fast-check";
import { expect, test } from "vitest";
import { naiveFeatures } from "../../image/test/layer-oracle.js";
import { architectures, layer } from "./architectures.js";

function withWeights(architecture, weight, scale, bias) {
  const grids = gridsOf(architecture);
  const layers = architecture.layers.map((shape, index) => {
    const depth = depthOf(shape, grids[index]);
    const floats = (length, value) => new Float32Array(length).map((_, i) => value(index, depth, i));
    return {
      ...shape,
      weights: floats(depth * shape.outputs, weight),
      scales: floats(shape.outputs, scale),
      biases: floats(shape.outputs, bias),
    };
  });
  return { kind: "learned", ...architecture, layers };
}

const noise = (width, height, channels, random) => ({
  data: new Uint8Array(width * height * channels).map(() => random.below(256)),
  width,
  height,
});

const windowAt = (image, side, x, y) =>
  cutWindows(image, [{ width: side, height: side, transform: [1, 0, 0, 1, x, y] }])[0];

test("the integer layers equal the naive ones within the bound of their rounding, in every cell of a map", () => {
  const check = (architecture, channels, seed) => {
    const random = createRandom(seed);
    const last = architecture.layers.length - 1;
    const features = withWeights(
      architecture,
      () => random.below(63) - 31,
      (index, depth) => ((index === last ? 0.01 : 0.06) * random.normal()) / Math.sqrt(depth),
      (index) => (index === last ? 100 : 50 * random.normal()),
    );
    const { side } = features;
    const image = noise(3 * side, 2 * side, channels, random);
    const { data, shape } = featureMap(image, features);
    expect(shape).toEqual([2, 3, 8]);
    for (let cell = 0; cell < 6; cell++) {
      const pixels = windowAt(image, side, (cell % 3) * side, Math.floor(cell / 3) * side);
      const { values, bounds } = naiveFeatures(features, pixels, (value) => 0.6 + Math.abs(value) / 1000);
      // The bound is for the worst case; rounding errors mostly cancel.
      for (const [i, value] of values.entries())
        expect(Math.abs(data[cell * 8 + i] - value)).toBeLessThan(Math.min(bounds[i], 2));
    }
  };
  fc.assert(fc.property(architectures, fc.constantFrom(1, 3, 4), fc.nat(), check), { numRuns: 40 });
});

test.for([31, -31])(
  "the deepest layer cannot overflow, with every input at its ceiling and every weight %i",
  (weight) => {
    const architecture = { side: 10, colour: true, layers: [layer(2, 1, 0, 128), layer(4, 1, 0, 8)] };
    const features = withWeights(
      architecture,
      () => weight,
      (index) => (index === 0 ? 1 : 100 / (2048 * 31 * 32767)),
      (index) => (index === 0 ? 1e9 : 128),
    );
    expect([...featureMap(noise(10, 10, 3, createRandom(1)), features).data]).toEqual(
      Array(8).fill(128 + 100 * Math.sign(weight)),
    );
  },
);

test("layers that could overflow or read out of bounds are refused", () => {
  const make = (layers, weight = 1) =>
    withWeights(
      { side: 10, colour: true, layers },
      () => weight,
      () => 1,
      () => 0,
    );
  const sound = [layer(2, 1, 0, 8), layer(4, 1, 0, 16)];
  expect(findFeaturesProblem(make(sound))).toBeUndefined();
  expect(layoutOf(make(sound))).toEqual({ cell: 10, channels: 16, margin: 0, context: 0, colour: true });
  expect(findFeaturesProblem(make(sound, 32))).toMatch("layer 1 lacks a whole weight");
  expect(findFeaturesProblem(make(sound, 0.5))).toMatch("layer 1 lacks a whole weight");
  expect(findFeaturesProblem(make([layer(2, 1, 0, 136), layer(4, 1, 0, 8)]))).toMatch("reads more than 2048");
  expect(findFeaturesProblem(make([layer(2, 1, 0, 8), layer(3, 1, 0, 8)]))).toMatch("2×2 places");
  expect(findFeaturesProblem(make([layer(2, 1, 0, 8), layer(4, 1, 0, 8, true)]))).toMatch("shortcut");
  expect(() =>
    featureMap(noise(10, 10, 1, createRandom(1)), JSON.parse(JSON.stringify(make(sound)))),
  ).toThrow("lacks a whole weight");
});

test("a window's chroma is JPEG's, for each square of four pixels, at any width", () => {
  const check = (width, channels, seed) => {
    const image = noise(width, 900, channels, createRandom(seed));
    const [x, y] = [2 * Math.floor((width - 4) / 2), 896];
    const pixels = windowAt(image, 4, x, y);
    for (let block = 0; block < 4; block++) {
      const corner = (y + 2 * (block >> 1)) * width + x + 2 * (block % 2);
      const [r, g, b] = [0, 1, 2].map(
        (c) =>
          [0, 1, width, width + 1].reduce((sum, at) => sum + image.data[(corner + at) * channels + c], 0) / 4,
      );
      expect(Math.abs(pixels[16 + block] - (128 - 0.1687 * r - 0.3313 * g + 0.5 * b))).toBeLessThan(1.2);
      expect(Math.abs(pixels[20 + block] - (128 + 0.5 * r - 0.4187 * g - 0.0813 * b))).toBeLessThan(1.2);
    }
  };
  fc.assert(fc.property(fc.integer({ min: 4, max: 70 }), fc.constantFrom(3, 4), fc.nat(), check), {
    numRuns: 30,
  });
});
