// `svmface train` with no options, beside dlib: node bench/train/compare.js PYTHON, where PYTHON can import dlib.
import { execFileSync } from "node:child_process";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { createDetector } from "@svmface/detector";
import { resize } from "@svmface/image";
import { readLabels, readModel } from "@svmface/node";
import { atFalsePositives, atThreshold, evaluateDetections, imageOf } from "@svmface/train";
import { shared } from "../../packages/tooling/needs.js";
import { brief } from "../timing.js";

const MODEL = "out/bench.svmf";

async function train(labels) {
  const start = performance.now();
  execFileSync(process.execPath, ["packages/cli/bin/svmface.js", "train", labels, "--out", MODEL], {
    stdio: "pipe",
  });
  return { seconds: (performance.now() - start) / 1000, detector: createDetector(await readModel(MODEL)) };
}

/** Judges a detector on photos that are `zoom` times their size. */
async function judge(detector, photos, options, zoom = 1) {
  const outcomes = [];
  for (const photo of photos) {
    const image = await imageOf(photo);
    const zoomed = resize(image, {
      width: Math.round(image.width * zoom),
      height: Math.round(image.height * zoom),
    });
    const boxes = photo.boxes.map((box) => ({
      x: box.x * zoom,
      y: box.y * zoom,
      width: box.width * zoom,
      height: box.height * zoom,
    }));
    outcomes.push({ boxes, detections: detector.detect(zoomed, options) });
  }
  return evaluateDetections(outcomes);
}

function summary(name, seconds, evaluation) {
  const { recall, falsePositives } = atThreshold(evaluation, 0);
  return {
    name,
    seconds: brief(seconds),
    found: `${Math.round(recall * evaluation.objects)} of ${evaluation.objects}`,
    falsePositives,
  };
}

const [trainingFile, testingFile] = ["training", "testing"].map((name) =>
  shared(`data/labels/imglab/${name}.xml`),
);
const sets = [await readLabels(trainingFile), await readLabels(testingFile)];
const faces = await train(trainingFile);
const peer = [join(import.meta.dirname, "peer.py"), String(availableParallelism())];
const dlib = JSON.parse(execFileSync(process.argv[2], peer, { input: JSON.stringify(sets) }));
const cars = await train(shared("data/cars"));
const streets = await readLabels(shared("data/cars/test/annotations.json"));

console.table([
  summary("imglab, svmface", faces.seconds, await judge(faces.detector, sets[1])),
  summary(
    "imglab, dlib",
    dlib.seconds,
    evaluateDetections(sets[1].map(({ boxes }, i) => ({ boxes, detections: dlib.found[i] }))),
  ),
  summary("cars, svmface", cars.seconds, await judge(cars.detector, streets)),
]);
for (const zoom of [1, 0.7, 2.5]) {
  const { recall } = atFalsePositives(await judge(cars.detector, streets, { threshold: 0 }, zoom), 0.1);
  console.log(`Cars at ${zoom}× their size: recall ${brief(recall)} at 0.1 false positives per image`);
}
