import { featureMap } from "@svmface/image";
import { expect, test } from "vitest";
import { naiveCascade, randomCascade } from "../../rsv-cascade/test/naive.js";
import { createEngine, cutWindow, scanWindows } from "../src/engine.js";
import { decodeModel, decodePartModel, encodePartModel } from "../src/index.js";
import { judgeAccepted } from "../src/parts/hits.js";
import { mirrorCascade } from "../src/parts/mirror.js";
import { vote } from "../src/parts/vote.js";
import { noise, randomModel } from "./fixtures.js";

const SHAPE = { columns: 3, rows: 4, channels: 8 };
const VOTING = { minVotes: 4, maxShift: 0.15, maxRatio: 1.3 };

test.for([
  ["gradients", 18, 22],
  ["pixels", 3, 4],
])("a mirrored cascade reads mirrored %s as the original reads the original", ([features, width, height]) => {
  for (let seed = 0; seed < 20; seed++) {
    const image = noise(seed, width, height);
    const flipped = { ...image, data: image.data.map((_, i) => image.data[i + width - 1 - 2 * (i % width)]) };
    const cascade = randomCascade(seed, { ...SHAPE, channels: features === "pixels" ? 1 : 8 });
    const before = naiveCascade(cascade, featureMap(image, features).data);
    const after = naiveCascade(mirrorCascade(cascade, features), featureMap(flipped, features).data);
    expect(after.score).toBeCloseTo(before.score, 2);
    expect(after.readouts).toEqual(
      [-1, 1, 1, 1, -1].map((sign, i) => expect.closeTo(sign * before.readouts[i], 2)),
    );
  }
});

test.for([1, 2])("parts judge just the windows that the shared stages accept, at stride %d", (stride) => {
  const { scan: random } = randomModel(1, { stride });
  const open = (cascade) => ({
    ...cascade,
    stages: cascade.stages.map((stage) => ({ ...stage, threshold: -Infinity })),
  });
  const scan = { ...random, cascade: open(random.cascade) };
  const part = { ...scan, cascade: open(randomCascade(2, SHAPE)) };
  let judged = 0;
  createEngine([scan, part])(noise(3, 170, 150), (frame) =>
    scanWindows(frame, [{ scan, minSize: 12, maxSize: 12 }], 0, (band) => {
      const accepted = band.accepted.filter((window) => window % 5 !== 0);
      judgeAccepted(frame, { ...band, accepted }, [part], ({ scores, poseOf }) => {
        scores.forEach((score, at) => {
          const window = accepted[judged++];
          expect(poseOf(at)).toEqual(band.poseOf(window));
          expect(score).toBeCloseTo(
            naiveCascade(part.cascade, cutWindow(frame, band, SHAPE, window)).score,
            2,
          );
        });
      });
    }),
  );
  expect(judged).toBeGreaterThan(256);
});

const hit = (part, changes) => ({
  part,
  x: 100,
  y: 100,
  size: 50,
  roll: 0,
  stretch: 0,
  score: 1,
  ...changes,
});
const three = [hit(0), hit(1, { x: 102 }), hit(2, { y: 97 })];

test("four different parts that agree elect one object, with the best hit of each", () => {
  const found = vote([...three, hit(5), hit(5, { score: 3 }), hit(0, { score: 0.5 })], VOTING);
  expect(found).toMatchObject([{ x: expect.closeTo(100, 0), size: 50, score: 6 }]);
  expect(found[0].voters.map(({ part }) => part)).toEqual([0, 1, 2, 5]);
});

test.for([
  ["the same part again", hit(2)],
  ["a part that points elsewhere", hit(3, { x: 120 })],
  ["a part of another size", hit(3, { size: 75 })],
  ["a part upside down", hit(3, { roll: 3 })],
])("%s is no fourth vote", ([, fourth]) => {
  expect(vote([...three, fourth], VOTING)).toEqual([]);
});

test("neighbours are elected apart, best first", () => {
  const hits = [0, 1, 2, 3].flatMap((part) => [hit(part), hit(part, { x: 150, score: 2 })]);
  expect(vote(hits, VOTING).map(({ x }) => x)).toEqual([150, 100]);
});

test("a part model is saved without loss, and only if it is sound", () => {
  const { landmarks, verifiers, ...base } = randomModel(1);
  const part = { name: "left", twin: "right", cascade: randomCascade(2, SHAPE) };
  const model = { ...base, parts: [part], voting: { ...VOTING, minVotes: 2 } };
  const bytes = encodePartModel(model);
  expect(decodePartModel(bytes)).toEqual(model);
  expect(() => decodeModel(bytes)).toThrow("part detector");
  expect(() => encodePartModel({ ...model, voting: VOTING })).toThrow("minVotes is 4");
  const wide = { ...part, cascade: randomCascade(2, { ...SHAPE, columns: 4 }) };
  expect(() => encodePartModel({ ...model, parts: [wide] })).toThrow("columns");
});
