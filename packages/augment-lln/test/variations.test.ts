import { cropVariations, drawVariation, imageSamples, retouch, viewOf } from "@svmface/augment-lln";
import { createRandom, stackRows } from "@svmface/kernel";
import { expect, test } from "vitest";

// The grey level at column x and row y is 10y + x.
const image = { width: 10, height: 10, data: Uint8Array.from({ length: 100 }, (_, i) => i) };
const object = { image, box: { x: 4, y: 4, width: 2, height: 2 } };
const size = { width: 2, height: 2 };

test.each([
  [{}, [44, 45, 54, 55]],
  [{ mirror: true }, [45, 44, 55, 54]],
  [{ shiftX: 0.5, shiftY: -1 }, [25, 26, 35, 36]],
  [{ rotation: 90 }, [45, 55, 44, 54]],
  [{ brightness: 205 }, [249, 250, 255, 255]],
  [{ contrast: 3 }, [33, 36, 63, 66]],
])("the variation %o", (variation, expected) => {
  expect([...cropVariations(object, size, [variation])[0].data]).toEqual(expected);
});

test("scale enlarges the box about its centre, and blur evens the crop", () => {
  const wide = { image, box: { x: 3, y: 3, width: 4, height: 4 } };
  expect([...cropVariations(wide, size, [{ scale: 0.5 }])[0].data]).toEqual([44, 45, 54, 55]);
  const [{ data }] = cropVariations(object, size, [{ blur: 2 }]);
  expect(data[3] - data[0]).toBeLessThan(4);
});

test("random variations fill their ranges, and vary nothing else", () => {
  const random = createRandom(1);
  const drawn = Array.from({ length: 2000 }, () =>
    drawVariation(random, { mirror: true, shift: 0.1, scale: 1, blur: 2 }),
  );
  const spans = {
    mirror: [0, 1],
    shiftY: [-0.1, 0.1],
    scale: [0.5, 2],
    blur: [0, 2],
    rotation: [0, 0],
    contrast: [1, 1],
  };
  for (const [name, [low, high]] of Object.entries(spans)) {
    expect(Math.min(...drawn.map((variation) => variation[name]))).toBeCloseTo(low, 2);
    expect(Math.max(...drawn.map((variation) => variation[name]))).toBeCloseTo(high, 2);
  }
  expect(() => drawVariation(random, { shift: -1 })).toThrow(/range of shift/);
});

test("image samples come object by object, and repeat with their seed", () => {
  const other = { image, box: { ...object.box, x: 0 } };
  const [listed] = imageSamples([object, other], { ...size, variations: [{}, { brightness: 1 }] });
  expect([0, 1, 2, 3].map((row) => listed.get(row, 0))).toEqual([44, 45, 40, 41]);
  const draw = (seed) =>
    stackRows([...imageSamples([object, other], { ...size, variations: { shift: 1 }, factor: 1500, seed })]);
  expect(draw(1).shape).toEqual([3000, 4]);
  expect(draw(1).data).toEqual(draw(1).data);
  expect(draw(1).data).not.toEqual(draw(2).data);
});

test("unknown options and amounts that are not numbers are refused at once", () => {
  const [size, box] = [
    { width: 4, height: 4 },
    { x: 0, y: 0, width: 4, height: 4 },
  ];
  const grey = { ...size, data: new Uint8Array(16) };
  const samples = (options) => () => imageSamples([{ image: grey, box }], { ...size, ...options });
  expect(samples({ variations: {}, count: 3 })).toThrow('no option "count"');
  expect(samples({ variations: { rotate: 3 } })).toThrow('no option "rotate"');
  expect(samples({ variations: [{ shift: 0.1 }] })).toThrow('no option "shift"');
  expect(samples({})).toThrow("variations is undefined");
  expect(() => drawVariation(createRandom(1), { shiftX: 0.1 })).toThrow('no option "shiftX"');
  expect(() => viewOf(box, size, { flip: true })).toThrow('no option "flip"');
  expect(() => retouch(grey, { contrast: Number.NaN })).toThrow("contrast is NaN");
});

test("each object gets variations of its own", () => {
  const [crops] = imageSamples([object, object], {
    width: 2,
    height: 2,
    variations: { shift: 1 },
    factor: 3,
  });
  expect(crops.data.subarray(0, 12)).not.toEqual(crops.data.subarray(12));
});
