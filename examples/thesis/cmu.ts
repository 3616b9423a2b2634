// Table 7.2: the raw-pixel detectors on the CMU-MIT set.
import { basename } from "node:path";
import { createDetector } from "@svmface/detector";
import { atFalsePositives, atThreshold, evaluateDetections } from "@svmface/train";
import { dimCascade, faceCascade } from "../pixel-detector/cascades.js";
import { bootstrappedSvm, dimSvm } from "../pixel-detector/classifiers.js";
import { readPhotos } from "../pixel-detector/data.js";
import { modelOf } from "../pixel-detector/model.js";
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
  "Seconds",
);
const detectors = [
  {
    kind: "subset",
    name: "As the thesis describes",
    model: modelOf((await faceCascade("subset"))[0], (await bootstrappedSvm())[0]),
  },
  { kind: "dim", name: "Dim faces", model: modelOf((await dimCascade())[0], (await dimSvm())[0]) },
];
for (const { kind, name, model } of detectors) {
  const detector = createDetector(model);
  const [all, seconds] = await cached(`cmu-${kind}`, async () =>
    photos.map(({ image, boxes }) => ({ boxes, detections: detector.detect(image) })),
  );
  for (const outcomes of [all, all.filter((_, i) => !DRAWN.test(basename(photos[i].name)))]) {
    const evaluation = evaluateDetections(outcomes, { fitShape: true });
    const budgeted = atFalsePositives(evaluation, FALSE_HITS / outcomes.length);
    const { recall, falsePositives } = atThreshold(evaluation, 0);
    const recalls = [budgeted.recall, recall].map((share) => share.toFixed(3));
    printRow(name, outcomes.length, evaluation.objects, ...recalls, falsePositives, seconds);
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
