import { createRegionClassifier, decodeRegionModel, encodeRegionModel } from "@svmface/detector";
import { createRandom } from "@svmface/kernel";
import { expect, test } from "vitest";
import { trainRegionModel } from "../src/index.js";
import { equalErrorScore } from "../src/region/machines.js";

const REGION = { x: 16, y: 16, width: 32, height: 32 };
const ANGLES = { flat: 0, rising: -60, falling: 60 };

/** A grainy picture of a bar through the region's centre. */
function bar(degrees, random) {
  const turn = ((degrees + random.uniform(-8, 8)) * Math.PI) / 180;
  const across = (i) => (Math.floor(i / 64) - 32) * Math.cos(turn) - ((i % 64) - 32) * Math.sin(turn);
  const data = Uint8Array.from(
    { length: 64 * 64 },
    (_, i) => (Math.abs(across(i)) < 4 ? 160 : 40) + random.below(60),
  );
  return { width: 64, height: 64, data };
}

function examplesOf(states, seed) {
  const random = createRandom(seed);
  return states.flatMap((state) =>
    Array.from({ length: 12 }, () => ({ state, region: REGION, image: bar(ANGLES[state], random) })),
  );
}

test.for([
  [["flat", "rising", "falling"], { looks: 3, lln: 2 }],
  [["flat", "rising"], { features: "pixels", looks: 1 }],
  [["flat", "falling"], { looks: 3, lln: 0, maxVectors: 2 }],
  [["flat", "falling"], { kernel: "parts", cells: { columns: 4, rows: 4 }, lln: 0 }],
])("%o are learned with %o, saved, and told apart in new pictures", async ([states, options]) => {
  const bytes = encodeRegionModel(await trainRegionModel(examplesOf(states, 1), options));
  expect(encodeRegionModel(await trainRegionModel(examplesOf(states, 1), options))).toEqual(bytes);
  const model = decodeRegionModel(bytes);
  expect(model.cascade.stages[0].weights.length).toBeLessThanOrEqual(options.maxVectors ?? 256);
  const { classify } = createRegionClassifier(model);
  for (const { image, state } of examplesOf(states, 2)) {
    const verdict = classify(image, REGION);
    expect(states.filter((each) => verdict.scores[each] > 0)).toEqual([state]);
    expect(verdict.state).toBe(state);
    // A region that is turned with the bar sees it flat.
    expect(classify(image, { ...REGION, roll: ANGLES[state] }).state).toBe("flat");
  }
});

test("a model that expects misplaced regions puts them right", async () => {
  const options = {
    cells: { columns: 4, rows: 4 },
    looks: 2,
    misalignment: { shift: 0.12, scale: 0, rotation: 0 },
  };
  const { classify } = createRegionClassifier(
    await trainRegionModel(examplesOf(["flat", "rising"], 1), options),
  );
  for (const { image } of examplesOf(["flat"], 2)) {
    const { state, region } = classify(image, { ...REGION, y: REGION.y + 6 });
    expect(state).toBe("flat");
    expect(Math.abs(region.y - REGION.y)).toBeLessThan(1.5);
  }
});

test("equal bias leaves both classes the same share of errors", () => {
  expect(equalErrorScore([3, 5, 9], [1, -4])).toBe(2);
  const [positives, negatives] = [
    [0, 5, 6, 7],
    [8, 9, 3, 2, 1, 0, -1, -2],
  ];
  const score = equalErrorScore(positives, negatives);
  expect([
    positives.filter((each) => each < score).length,
    negatives.filter((each) => each > score).length,
  ]).toEqual([1, 2]);
});

test("one state, or a region off the image, is refused", async () => {
  const examples = examplesOf(["flat", "rising"], 1);
  await expect(trainRegionModel(examples.slice(0, 12))).rejects.toThrow("number of states");
  await expect(
    trainRegionModel([...examples, { ...examples[0], region: { ...REGION, x: 500 } }]),
  ).rejects.toThrow("meets the 64×64 image");
});
