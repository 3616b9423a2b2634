// Figures 5.3 and 5.4: accuracy and size against the buffer, for each training scheme.
import {
  trainChunking,
  trainIncremental,
  trainIncrementalValidating,
  trainReduction,
} from "@svmface/approx-train";
import { imageSamples } from "@svmface/augment-lln";
import { createRandom, type Expansion, stackRows } from "@svmface/kernel";
import {
  acceptedShare,
  backgroundPatches,
  eyeObjects,
  eyeSolver,
  labelled,
  loadEvaluationSet,
  loadFaces,
  PATCH,
  rocOf,
} from "./eyes.js";
import { savePlot } from "./plot.js";
import { percent, printHeader, printRow, timed } from "./report.js";

const BUFFERS = [500, 1000, 2000, 3000, 5000];

const faces = (await loadFaces("train")).slice(0, 1228);
const steps = [-1 / PATCH.width, 0, 1 / PATCH.width];
const variations = steps.flatMap((shiftX) => steps.map((shiftY) => ({ shiftX, shiftY })));
const eyes = stackRows([...imageSamples(eyeObjects(faces), { ...PATCH, variations })]);
const backgrounds = backgroundPatches(faces, eyes.shape[0], createRandom(1));
const examples = labelled(eyes, backgrounds);
const evaluation = await loadEvaluationSet();
const solver = eyeSolver();

async function run(
  name: string,
  buffer: number | string,
  train: () => Promise<Expansion & { stop: string }>,
) {
  const [model, seconds] = await timed(train);
  const accuracy = (acceptedShare(model, eyes) + 1 - acceptedShare(model, backgrounds)) / 2;
  const recall = rocOf(model, evaluation)(0.001);
  printRow(name, buffer, model.weights.length, percent(accuracy, 2), percent(recall), model.stop, seconds);
  return { accuracy: 100 * accuracy, size: model.weights.length };
}

printHeader("Scheme", "Buffer", "Vectors", "Training accuracy", "Test recall at 0.1%", "Stop", "Seconds");
const accuracies = new Map<string, [number, number][]>();
const sizes = new Map<string, [number, number][]>();
for (const [name, train] of Object.entries({
  Reduction: trainReduction,
  "Incremental Validating": trainIncrementalValidating,
})) {
  const results = [];
  for (const bufferSize of BUFFERS)
    results.push(await run(name, bufferSize, () => train(examples, { solver, bufferSize })));
  accuracies.set(
    name,
    results.map(({ accuracy }, i) => [BUFFERS[i], accuracy]),
  );
  sizes.set(
    name,
    results.map(({ size }, i) => [BUFFERS[i], size]),
  );
}
await run("Syed's incremental", "none", () => trainIncremental(examples, { solver }));
const exact = await run("Chunking (exact)", "none", () => trainChunking(examples, { solver }));
accuracies.set(
  "Exact",
  BUFFERS.map((buffer) => [buffer, exact.accuracy]),
);
sizes.set(
  "Exact",
  BUFFERS.map((buffer) => [buffer, exact.size]),
);

const x = { label: "buffer", ticks: [0, 1000, 2000, 3000, 4000, 5000] };
await savePlot("buffer-accuracy.svg", {
  title: "Accuracy on the training set",
  x,
  y: { label: "accuracy, %", ticks: [70, 75, 80, 85, 90, 95, 100] },
  curves: accuracies,
});
await savePlot("buffer-size.svg", {
  title: "Size of the classifier",
  x,
  y: { label: "support vectors", ticks: [0, 1000, 2000, 3000, 4000, 5000, 6000] },
  curves: sizes,
});
