// Table 7.2: the raw-pixel detectors on the CMU-MIT set.
import { basename } from "node:path";
import { createDetector } from "@svmface/detector";
import { measureCascade } from "@svmface/rsv-cascade/build";
import { atFalsePositives, atThreshold, evaluateDetections } from "@svmface/train";
import { faceCascade } from "../pixel-detector/cascades.js";
import { bootstrappedSvm } from "../pixel-detector/classifiers.js";
import { randomWindows, readPhotos } from "../pixel-detector/data.js";
import { modelOf } from "../pixel-detector/model.js";
import { LARGE_C, THESIS, WIDE_SHIFTED, WIDE_VARIED } from "../pixel-detector/recipes.js";
import { cached } from "./cache.js";
import { type Curve, savePlot } from "./plot.js";
import { printHeader, printRow } from "./report.js";

const FALSE_HITS = 105;
/** The six pictures whose faces are drawn. The thesis leaves such pictures out, without naming them. */
const DRAWN = /board|cards|divinci|mickymouse|u2-cover/;

const photos = await readPhotos("cmu-mit");
const curves = new Map<string, Curve>();

printHeader(
  "Detector",
  "Pictures",
  "Faces",
  `Recall at ${FALSE_HITS} false hits`,
  "Recall in all",
  "False hits in all",
  "Vectors a window",
  "Seconds",
);
const detectors = [
  { name: "Tight, shifted", recipe: THESIS, kind: "subset" },
  { name: "Wide, shifted", recipe: WIDE_SHIFTED, kind: "subset" },
  { name: "Wide, varied", recipe: WIDE_VARIED, kind: "subset" },
  { name: "The same, C = 200", recipe: LARGE_C, kind: "rvm-refitted" },
];
const windows = randomWindows(photos, 50_000, 5);
for (const { name, recipe, kind } of detectors) {
  const [[svm], [cascade]] = [await bootstrappedSvm(recipe), await faceCascade(recipe, kind)];
  const detector = createDetector(modelOf(cascade, svm, recipe.framing));
  const cost = measureCascade(cascade, windows).cost.toFixed(1);
  const [all, seconds] = await cached(`${recipe.id}-cmu`, async () =>
    photos.map(({ image, boxes }) => ({ boxes, detections: detector.detect(image) })),
  );
  for (const outcomes of [all, all.filter((_, i) => !DRAWN.test(basename(photos[i].name)))]) {
    const evaluation = evaluateDetections(outcomes, { fitShape: true });
    const budgeted = atFalsePositives(evaluation, FALSE_HITS / outcomes.length);
    const { recall, falsePositives } = atThreshold(evaluation, 0);
    const recalls = [budgeted.recall, recall].map((share) => share.toFixed(3));
    printRow(name, outcomes.length, evaluation.objects, ...recalls, falsePositives, cost, seconds);
    curves.set(
      name,
      evaluation.curve.map((point) => [point.falsePositives, 100 * point.recall]),
    );
  }
}
await savePlot("cmu-roc.svg", {
  title: "The CMU-MIT set, without the drawn faces",
  x: { label: "false hits", ticks: [0, 50, 100, 150, 200, 250, 300] },
  y: { label: "recall, %", ticks: [40, 50, 60, 70, 80, 90, 100] },
  curves,
});
