import { featureMap } from "@svmface/image";
import { createRandom } from "@svmface/kernel";
import { cutWindows, trainLayers } from "@svmface/layers";
import { createThreads } from "@svmface/node";
import { predict, trainSvm } from "@svmface/smo";
import { expect, test } from "vitest";
import { layer } from "./architectures.js";

const SIDE = 10;
const architecture = {
  side: SIDE,
  colour: true,
  layers: [layer(2, 1, 0, 8), layer(3, 2, 1, 16), layer(2, 1, 0, 16)],
};
/** A red and a green of one grey level, so that only colour tells labels 1 and 2 apart. */
const COLOURS = [undefined, [230, 90, 120], [60, 180, 100]];

/** Noise, with for labels 1 and 2 an upright bar somewhere. */
function picture(label, random) {
  const x = random.below(SIDE - 2);
  const data = new Uint8Array(SIDE * SIDE * 3).map((_, i) => {
    const column = Math.floor(i / 3) % SIDE;
    return (label > 0 && column >= x && column < x + 3 ? COLOURS[label][i % 3] : 60) + random.below(25);
  });
  return { image: { data, width: SIDE, height: SIDE }, x };
}

const pool = {
  size: 300,
  draw(index, random) {
    const { image, x } = picture(index % 3, random);
    const [pixels] = cutWindows(image, [{ width: SIDE, height: SIDE, transform: [1, 0, 0, 1, 0, 0] }]);
    return { pixels, label: index % 3, targets: index % 3 > 0 ? [x / 2] : undefined };
  },
};
const options = { architecture, labels: 2, targetWeights: [1], steps: 230, batchSize: 128 };
const trained = await trainLayers([pool], options);

test("the rounded features tell colours apart, and where a thing is", async () => {
  const random = createRandom(9);
  const pictures = Array.from({ length: 300 }, (_, i) => picture(i % 3, random));
  const vectors = pictures.map(({ image }) => [...featureMap(image, trained).data]);
  const labels = pictures.map((_, i) => i % 3);
  const svm = await trainSvm({ vectors: vectors.slice(0, 30), labels: labels.slice(0, 30) });
  expect([...predict(svm, vectors)]).toEqual(labels);

  const [bars, places] = [vectors, pictures.map(({ x }) => x)].map((list) =>
    list.filter((_, i) => i % 3 > 0),
  );
  const regression = await trainSvm(
    { vectors: bars.slice(0, 100), labels: places.slice(0, 100) },
    { type: "epsilon-svr", C: 10 },
  );
  const errors = [...predict(regression, bars)].map((x, i) => Math.abs(x - places[i]));
  expect(errors.reduce((a, b) => a + b) / errors.length).toBeLessThan(0.3);
});

test("two workers give the same features as one, and another seed gives others", async () => {
  const executor = createThreads({ workers: 2, patience: 0 });
  expect(await trainLayers([pool], { ...options, executor }).finally(executor.close)).toEqual(trained);
  const short = { ...options, steps: 3 };
  expect(await trainLayers([pool], { ...short, seed: 1 })).not.toEqual(await trainLayers([pool], short));
});

test("a stopped run goes on from its checkpoint to the same features, and a damaged checkpoint is redone", async () => {
  const stop = new AbortController();
  let [saved, drawn] = [undefined, 0];
  const checkpoint = {
    load: async () => saved,
    async save(bytes) {
      saved = bytes;
      stop.abort();
    },
  };
  await expect(trainLayers([pool], { ...options, checkpoint, signal: stop.signal })).rejects.toThrow(
    "aborted",
  );
  const counting = { ...pool, draw: (...args) => ++drawn && pool.draw(...args) };
  expect(await trainLayers([counting], { ...options, checkpoint })).toEqual(trained);
  expect(drawn).toBe(30 * 128);
  saved = saved.subarray(0, 100);
  expect(await trainLayers([pool], { ...options, checkpoint })).toEqual(trained);
});

test("examples that are got wrong are drawn more often", async () => {
  const counts = Array(pool.size).fill(0);
  const mislabelled = (index, random) => {
    counts[index]++;
    return index === 0 ? { ...pool.draw(1, random), label: 0 } : pool.draw(index, random);
  };
  await trainLayers([{ ...pool, draw: mislabelled }], options);
  expect(counts[0]).toBeGreaterThan(3 * counts[3]);
});

test.for([
  [{ epochs: 3 }, 'There is no option "epochs"'],
  [{ batchSize: 100 }, "batchSize is 100, but must be a multiple of 64."],
  [{ labels: 1 }, "A window's label is 2, but must be a whole number from 0 to 1."],
  [{ targetWeights: [] }, "A window's number of targets is 1"],
  [{ architecture: { ...architecture, layers: architecture.layers.slice(0, 2) } }, "2×2 places, not one"],
])("%j gets a sentence", ([change, message]) =>
  expect(trainLayers([pool], { ...options, ...change })).rejects.toThrow(message),
);
