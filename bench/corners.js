// Looks for slow corners: times each job at a usual size and at ten times that, and sets its growth beside that of the
// work it needs. node --expose-gc bench/corners.js [NAME...]
import { execFileSync } from "node:child_process";
import {
  trainChunking,
  trainIncremental,
  trainIncrementalValidating,
  trainReduction,
} from "@svmface/approx-train";
import { fitPca, imageSamples, llnSamples, pcaSamples } from "@svmface/augment-lln";
import { detectFaces } from "@svmface/face";
import { blur, featureMap, pyramid, resize, toGrey, warp } from "@svmface/image";
import { integralImage, patternDots } from "@svmface/integral-image";
import { createRandom, evaluateExpansion, kernelMatrix, wrapRows } from "@svmface/kernel";
import { readImage, readLabels, writeFileSafely, writeImage } from "@svmface/node";
import { evaluateCascade } from "@svmface/rsv-cascade";
import { buildRomdhaniCascade, buildSubsetCascade, reduce, tuneCascade } from "@svmface/rsv-cascade/build";
import * as smo from "@svmface/smo";
import { evaluateDetections } from "@svmface/train";
import { brief, chosen, heldMegabytes, time } from "./timing.js";

const random = createRandom(1);
const times = (count, make) => Array.from({ length: count }, (_, i) => make(i));
const points = (count, shift = 0) =>
  wrapRows(Float32Array.from(times(count * 32, () => random.normal() + shift)), 32);
function examples(count) {
  const labels = times(count, (i) => (i % 2 ? 1 : -1));
  const vectors = points(count);
  for (let i = 0; i < vectors.data.length; i++) vectors.data[i] += 0.3 * labels[i >> 5];
  return { vectors, labels };
}
const kernel = { type: "gaussian", gamma: 1 / 64 };
const svm = await smo.trainSvm(examples(2000), { kernel });
const expansion = smo.toExpansion(svm);
const cascade = await buildRomdhaniCascade(expansion, { size: 16 });
const solver = smo.createSolver({ kernel });
const buffered = { solver, bufferSize: 1000, maxRounds: 3 };
const portrait = await readImage("examples/demo/astronaut.jpg");

const sides = (n) => ({ width: Math.round(1000 * Math.sqrt(n)), height: Math.round(750 * Math.sqrt(n)) });
const noise = (size, channels = 1) => ({
  ...size,
  data: new Uint8Array(size.width * size.height * channels).map(() => random.below(256)),
});
const onImage = (work) => (n) => work.bind(null, noise(sides(n), 4));
const onExamples = (count, work) => (n) => work.bind(null, examples(count * n));
const boxes = (count) =>
  times(count, (i) => ({
    x: 30 * (i % 100),
    y: 30 * Math.floor(i / 100),
    width: 25,
    height: 25,
    score: random.uniform(),
  }));
function crowd(n) {
  const face = warp(portrait, { width: 50, height: 50, transform: [2, 0, 0, 2, 90, 25] }).data;
  const { width, height } = sides(n);
  return {
    width,
    height,
    data: new Uint8Array(width * height).map(
      (_, i) => face[(Math.floor(i / width) % 50) * 50 + ((i % width) % 50)],
    ),
  };
}
async function photoFile(n) {
  await writeImage("out/corners/photo.jpg", resize(portrait, sides(n)));
  return "out/corners/photo.jpg";
}

/** Each job: how many times more work ten times the input needs, and what prepares a run at `n` times the usual size. */
const JOBS = {
  toGrey: [10, onImage(toGrey)],
  resize: [10, onImage((image) => resize(image, { width: image.width >> 1, height: image.height >> 1 }))],
  warp: [10, onImage((image) => warp(image, { ...image, transform: [0.8, 0.6, -0.6, 0.8, 0, 0] }))],
  blur: [10, onImage((image) => blur(image, 3))],
  pyramid: [10, onImage(pyramid)],
  featureMap: [10, onImage(featureMap)],
  integralImage: [10, onImage(integralImage)],
  patternDots: [
    10,
    (n) =>
      patternDots.bind(
        null,
        integralImage(noise(sides(n))),
        { width: 2, height: 1, data: Float32Array.of(-1, 1) },
        { scale: 2 },
      ),
  ],
  "detectFaces, noise": [10, onImage((image) => detectFaces(image, { minSize: 24 }))],
  "detectFaces, 300 faces": [10, (n) => detectFaces.bind(null, crowd(n), { minSize: 24 })],
  "detectFaces, a strip, turned": [
    10,
    (n) => detectFaces.bind(null, noise({ width: 1000 * n, height: 100 }), { minSize: 24, maxRoll: 180 }),
  ],
  readImage: [10, async (n) => readImage.bind(null, await photoFile(n))],
  "svmface detect": [
    10,
    async (n) =>
      execFileSync.bind(null, process.execPath, [
        "packages/cli/bin/svmface.js",
        "detect",
        await photoFile(n),
      ]),
  ],
  readLabels: [
    10,
    async (n) => {
      const annotations = boxes(2000 * n).map(({ x, y }, id) => ({
        id,
        image_id: 1,
        category_id: 1,
        bbox: [x, y, 25, 25],
      }));
      await photoFile(1);
      const coco = {
        images: [{ id: 1, file_name: "photo.jpg" }],
        categories: [{ id: 1, name: "thing" }],
        annotations,
      };
      await writeFileSafely("out/corners/labels.json", JSON.stringify(coco));
      return () => readLabels("out/corners/labels.json");
    },
  ],
  evaluateDetections: [
    10,
    (n) =>
      evaluateDetections.bind(
        null,
        times(100 * n, () => ({ boxes: boxes(20), detections: boxes(40) })),
      ),
  ],
  imageSamples: [
    10,
    (n) => () => [
      ...imageSamples([{ image: portrait, box: boxes(1)[0] }], {
        width: 20,
        height: 20,
        variations: { rotation: 10 },
        factor: 1000 * n,
      }),
    ],
  ],
  kernelMatrix: [100, onExamples(400, ({ vectors }) => kernelMatrix(kernel, vectors, vectors))],
  evaluateExpansion: [10, onExamples(5000, ({ vectors }) => evaluateExpansion(expansion, vectors))],
  predict: [10, onExamples(5000, ({ vectors }) => smo.predict(svm, vectors))],
  trainSvm: [100, onExamples(1500, (data) => smo.trainSvm(data, { kernel }))],
  crossValidate: [100, onExamples(600, (data) => smo.crossValidate(data, { kernel }))],
  gridSearch: [100, onExamples(200, (data) => smo.gridSearch(data))],
  "LIBSVM data, both ways": [10, onExamples(1000, (data) => smo.parseLibsvmData(smo.formatLibsvmData(data)))],
  trainIncrementalValidating: [10, onExamples(4000, (data) => trainIncrementalValidating(data, buffered))],
  trainIncremental: [100, onExamples(1500, (data) => trainIncremental(data, { solver }))],
  trainReduction: [10, onExamples(3000, (data) => trainReduction(data, { solver, bufferSize: 1000 }))],
  trainChunking: [100, onExamples(1000, (data) => trainChunking(data, { solver, maxRounds: 3 }))],
  llnSamples: [100, onExamples(1000, ({ vectors }) => [...llnSamples(vectors, { factor: 2 })])],
  pcaSamples: [
    10,
    onExamples(2000, ({ vectors, labels }) => [...pcaSamples(fitPca(vectors), { count: labels.length })]),
  ],
  reduce: [100, (n) => () => reduce(expansion, { size: 5 * n })],
  buildSubsetCascade: [
    10,
    (n) =>
      buildSubsetCascade.bind(null, expansion, {
        size: 8,
        positives: points(500 * n, 0.3),
        negatives: points(500 * n, -0.3),
      }),
  ],
  tuneCascade: [
    10,
    (n) =>
      tuneCascade.bind(
        null,
        cascade,
        { positives: points(500, 0.3), negatives: [points(500, -0.3)] },
        { steps: 100 * n },
      ),
  ],
  evaluateCascade: [10, onExamples(10000, ({ vectors }) => evaluateCascade(cascade, vectors))],
};

console.log("| Job | Usual, ms | Ten times, ms | Growth | Growth of the work |");
for (const name of chosen(Object.keys(JOBS))) {
  const [needed, prepare] = JOBS[name];
  const [small, large] = [await time(await prepare(1)), await time(await prepare(10))].map(
    ({ seconds }) => 1000 * seconds,
  );
  console.log(`| ${[name, brief(small), brief(large), brief(large / small), needed].join(" | ")} |`);
}

for (let run = 1; run <= 1000; run++) {
  await smo.trainSvm(examples(100 + (run % 7) * 50), { kernel });
  if (run === 100 || run === 1000) console.log(`After ${run} trainings: ${brief(await heldMegabytes())} MB`);
}
