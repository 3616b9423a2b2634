import { rowOf } from "@svmface/kernel";
import { describe, expect, test } from "vitest";
import { randomCascade } from "../../rsv-cascade/test/naive.js";
import { createDetector, createModel, decodeModel, encodeModel } from "../src/index.js";
import { describeObjects, hardNegatives } from "../src/mining.js";

const cascadeOf = (columns, rows, channels) => randomCascade(1, { columns, rows, channels }, 0);

describe("createModel", () => {
  test.for([
    [cascadeOf(8, 2, 8), { features: "gradients", objectSize: 16, stride: 1 }, 4],
    [cascadeOf(9, 16, 1), { features: "pixels", objectSize: 12, stride: 2 }, 9 / 16],
  ])("takes its defaults from the cascade's shape: %#", ([cascade, scan, aspect]) => {
    const model = createModel({ cascade });
    expect(model).toEqual({
      label: "object",
      aspect,
      landmarks: [],
      scan: { ...scan, cascade, scaleStep: 1.2 },
      verifiers: [],
      calibration: { gain: 1, bias: 0 },
      defaults: { threshold: 0.5, minSize: scan.objectSize, sizeGrowth: 0 },
    });
    expect(decodeModel(encodeModel(model))).toEqual(model);
  });

  test("keeps what it is given", () => {
    const own = { label: "sign", aspect: 2, softness: 1, merging: { overlap: 0.2, minHits: 3 } };
    const [scan, defaults] = [
      { objectSize: 20, stride: 3, scaleStep: 1.5 },
      { threshold: 0.7, minSize: 25 },
    ];
    expect(createModel({ cascade: cascadeOf(4, 4, 8), ...own, ...scan, ...defaults })).toMatchObject({
      ...own,
      scan,
      defaults,
    });
  });

  test.for([
    [{ scalestep: 2 }, 'There is no option "scalestep"'],
    [{ scaleStep: 1 }, "its scaleStep is 1"],
    [{ features: "pixels" }, "its number of channels is 8"],
    [{ features: "edges" }, 'its features are "edges"'],
    [{ cascade: undefined }, "The model cannot be made"],
    [{ cascade: cascadeOf(1, 1, 128) }, "reads a plain vector"],
    [{ shape: { columns: 2, rows: 8, channels: 8 } }, "reads 4×4×8 values, not 2×8×8"],
  ])("refuses what cannot be run: %#", ([change, message]) => {
    expect(() => createModel({ cascade: cascadeOf(4, 4, 8), ...change })).toThrow(message);
  });
});

const BOX = { label: "bar", x: 20, y: 24, width: 32, height: 8 };
const EXACT = { features: "pixels", cells: 256, margin: 0 };

function photoOf(greyAt, boxes, more = {}) {
  const data = Uint8Array.from({ length: 96 * 64 }, (_, i) => greyAt(i % 96, Math.floor(i / 96)));
  return { name: "a.png", image: async () => ({ data, width: 96, height: 64 }), boxes, ...more };
}

const rowsOf = (matrix) => Array.from({ length: matrix.shape[0] }, (_, i) => [...rowOf(matrix, i)]);

describe("describeObjects", () => {
  const ramp = photoOf(
    (x, y) => x + 2 * y,
    [BOX, { ...BOX, y: 0, ignore: true }, { ...BOX, y: 50, label: "other" }],
  );

  test("gives the pixels under each box of the label, in a window of its shape", async () => {
    const { window, vectors } = await describeObjects([ramp], { ...EXACT, label: "bar", looks: 1 });
    const shape = { columns: 32, rows: 8, channels: 1 };
    expect(window).toEqual({
      label: "bar",
      aspect: 4,
      features: "pixels",
      shape,
      objectSize: 16,
      minSize: 12.8,
    });
    expect(rowsOf(vectors)).toEqual([
      Array.from({ length: 256 }, (_, i) => 20 + (i % 32) + 2 * (24 + (i >> 5))),
    ]);
  });

  test.for([false, true])(
    "further looks differ, and every second is mirrored if mirror is %s",
    async (mirror) => {
      const looks = rowsOf((await describeObjects([ramp], { ...EXACT, label: "bar", mirror })).vectors);
      expect(new Set(looks.map(String)).size).toBe(4);
      expect(looks.map((row) => row[0] > row[31])).toEqual([false, mirror, false, mirror]);
    },
  );

  test.for([
    [[BOX], { mirrored: true }, 'There is no option "mirrored"'],
    [[BOX], { margin: -0.3 }, "margin is -0.3"],
    [[BOX], { label: "car" }, 'No box has the label "car"'],
    [[], {}, "None of the photos has a box"],
    [[{ ...BOX, x: 500 }], {}, "a.png: the box of 32×8 at (500, 24) lies outside the 96×64 picture"],
  ])("refuses %j with %j", async ([boxes, options, message]) => {
    await expect(describeObjects([photoOf(() => 0, boxes)], options)).rejects.toThrow(message);
  });
});

describe("hardNegatives", async () => {
  const inBar = (x, y, left, top) => x >= left && x < left + 32 && y >= top && y < top + 8;
  // A white bar has the box, and a grey one is a decoy.
  const greyAt = (x, y) => (inBar(x, y, 20, 24) ? 255 : inBar(x, y, 56, 48) ? 150 : 0);
  const photo = photoOf(greyAt, [BOX]);
  const { window, vectors: positives } = await describeObjects([photo], { ...EXACT, looks: 1 });
  const classifier = { weights: [1] };
  const banks = [
    { region: { x: 0, y: 0, columns: 32, rows: 8 }, gamma: 1e-7, vectors: new Float32Array(256).fill(255) },
  ];
  const stages = [{ weights: Float32Array.of(1), bias: 0, threshold: 0.5 }];
  const model = createModel({
    ...window,
    minSize: 16,
    cascade: { shape: window.shape, banks, stages, readouts: [] },
  });
  const options = { window, positives, toModel: (given) => given === classifier && model, count: 40 };

  async function negativesOf(photos, current?) {
    const batches = [];
    for await (const batch of hardNegatives(photos, options)(current)) batches.push(batch);
    expect(batches.shift()).toEqual({ vectors: positives, labels: Int8Array.of(1) });
    for (const { vectors, labels } of batches) expect([...labels]).toEqual(vectors.map(() => -1));
    return batches.flatMap(({ vectors }) => vectors);
  }
  const shareAt = (level) => (vector) => vector.filter((value) => value === level).length / vector.length;
  const most = (vectors, level) => Math.max(0, ...vectors.map(shareAt(level)));

  test("gives random background at first, and then what the detector accepts, but never an object", async () => {
    const random = await negativesOf([photo, photo]);
    expect(random).toHaveLength(40);
    expect(random.filter((vector) => shareAt(0)(vector) > 0.9).length).toBeGreaterThan(10);
    expect(await negativesOf([photo, photo])).toEqual(random);
    const hard = await negativesOf([photo], classifier);
    expect(createDetector(model).detect(await photo.image())).toHaveLength(2);
    expect(most(hard, 150)).toBeGreaterThan(0.8);
    expect(most(hard, 255)).toBeLessThan(0.55);
  });

  test("takes nothing from a box to ignore, or from the rest of a partly labelled photo", async () => {
    const ignoring = photoOf(greyAt, [BOX, { x: 56, y: 48, width: 32, height: 8, ignore: true }]);
    expect(most(await negativesOf([ignoring], classifier), 150)).toBeLessThan(0.3);
    expect(most(await negativesOf([{ ...photo, partial: true }], classifier), 150)).toBe(0);
  });

  test.for([
    [{ limit: 3 }, 'There is no option "limit"'],
    [{ positives: [[1, 2]] }, "The positives' length is 2, but must be the window's, 256"],
    [{ toModel: model }, "must be a function"],
  ])("refuses bad options: %#", ([change, message]) => {
    expect(() => hardNegatives([photo], { ...options, ...change })).toThrow(message);
  });
});
