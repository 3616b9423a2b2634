import { createPartDetector, decodePartModel, encodePartModel, iou } from "@svmface/detector";
import { createRandom } from "@svmface/kernel";
import { expect, test } from "vitest";
import { trainPartModel } from "../src/index.js";

/** A thing of 48 pixels: two mirrored slashes above a ring. */
const PARTS = {
  left_slash: { x: -13, y: -11, inked: (x, y) => Math.abs(x + y) < 3 && Math.hypot(x, y) < 8 },
  right_slash: { x: 13, y: -11, inked: (x, y) => Math.abs(x - y) < 3 && Math.hypot(x, y) < 8 },
  ring: { x: 0, y: 13, inked: (x, y) => Math.abs(Math.hypot(x, y) - 6) < 1.5 },
};

function photo(seed, parts = PARTS) {
  const random = createRandom(seed);
  const [x, y] = [random.uniform(50, 70), random.uniform(50, 70)];
  const inked = (i) =>
    Object.values(parts).some((part) =>
      part.inked((i % 120) + 0.5 - x - part.x, Math.floor(i / 120) + 0.5 - y - part.y),
    );
  const data = Uint8Array.from({ length: 120 * 120 }, (_, i) => (inked(i) ? 20 : 150) + random.below(30));
  const landmarks = Object.fromEntries(
    Object.entries(parts).map(([name, part]) => [name, { x: x + part.x, y: y + part.y }]),
  );
  return {
    name: `${seed}`,
    image: { data, width: 120, height: 120 },
    boxes: [{ x: x - 24, y: y - 24, width: 48, height: 48, landmarks }],
  };
}

const pass = {
  regions: [{ x: 0, y: 0, columns: 4, rows: 4 }],
  stages: [12],
  recall: [0.9],
  sharpness: 1.4,
  tuning: { rounds: 2, steps: 200, rate: 2 },
  rounding: { step: 1, bits: 8 },
  roll: false,
};
const PLAN = {
  augmentation: { mirror: true, rotation: 3, blurred: 0, darkened: 0, grainy: 0, covered: 0, cut: 0 },
  mining: { patches: 150, photos: 40, negatives: 1200 },
  scan: {
    ...pass,
    recall: [0.99],
    features: "gradients",
    shape: { columns: 4, rows: 4, channels: 8 },
    objectSize: 48,
    stride: 1,
    scaleStep: 1.2,
    landmarks: false,
  },
  parts: ["left_slash", "ring"].map((name) => ({ ...pass, name })),
  voting: { minVotes: 2, maxShift: 0.15, maxRatio: 1.3 },
  minSize: 48,
  sizeGrowth: 0,
};
const PHOTOS = Array.from({ length: 10 }, (_, seed) => photo(seed));

test("any object is found by its parts, with one missing, but not with them out of place", async () => {
  const { detect } = createPartDetector(decodePartModel(encodePartModel(await trainPartModel(PHOTOS, PLAN))));
  const { ring, left_slash, right_slash } = PARTS;
  for (const parts of [PARTS, { ring, right_slash }]) {
    const { image, boxes } = photo(99, parts);
    const found = detect(image);
    expect(found.map((each) => each.parts.map(({ name }) => name))).toEqual([
      Object.keys(PARTS).filter((name) => name in parts),
    ]);
    expect(iou(found[0], boxes[0])).toBeGreaterThan(0.65);
    for (const { name, x, y, width, height } of found[0].parts) {
      const truth = boxes[0].landmarks[name];
      expect(Math.hypot(x + width / 2 - truth.x, y + height / 2 - truth.y)).toBeLessThan(5);
    }
  }
  const shuffled = {
    ring: { ...ring, y: -13 },
    left_slash: { ...left_slash, x: 13, y: 11 },
    right_slash: { ...right_slash, x: -13, y: 11 },
  };
  expect(detect(photo(99, shuffled).image)).toEqual([]);
});

test("a part that no box marks is refused", async () => {
  await expect(trainPartModel(PHOTOS, { ...PLAN, parts: [{ ...pass, name: "tail" }] })).rejects.toThrow(
    '"tail"',
  );
});
