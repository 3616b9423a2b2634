// Table 7.2: the raw-pixel detectors on the CMU-MIT set.
import { basename } from "node:path";
import { createDetector } from "@svmface/detector";
import { atFalsePositives, atThreshold, evaluateDetections } from "@svmface/train";
import { faceCascade, variedCascade } from "../pixel-detector/cascades.js";
import { bootstrappedSvm, variedSvm } from "../pixel-detector/classifiers.js";
import { readPhotos } from "../pixel-detector/data.js";
import { modelOf } from "../pixel-detector/model.js";
import { cached } from "./cache.js";
import { type Curve, savePlot } from "./plot.js";
import { printHeader, printRow } from "./report.js";

const FALSE_HITS = 105;
/** The six pictures whose faces are drawn. The thesis leaves such pictures out, without naming them. */
const DRAWN = /board|cards|divinci|mickymouse|u2-cover/;

const [svm] = await bootstrappedSvm();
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
  { kind: "subset", label: "Subset", model: modelOf((await faceCascade("subset"))[0], svm) },
  {
    kind: "haar-rvm-refitted",
    label: "H-RVM, refitted",
    model: modelOf((await faceCascade("haar-rvm-refitted"))[0], svm),
  },
  {
    kind: "varied",
    label: "Varied faces",
    model: modelOf((await variedCascade())[0], (await variedSvm())[0]),
  },
];
// The thesis asks for four hits. On the validation photos, two do better.
const variants = detectors.flatMap((each) => [4, 2].map((minHits) => ({ ...each, minHits })));
for (const { kind, label, model, minHits } of variants) {
  const name = `${label}, ${minHits} hits`;
  const detector = createDetector({ ...model, merging: { overlap: 0.25, minHits } });
  const [all, seconds] = await cached(`cmu-${kind}-${minHits}`, async () =>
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
