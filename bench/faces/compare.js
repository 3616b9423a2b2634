// Accuracy and time on FDDB, for us and the peers in one run: npx tsx bench/faces/compare.js [NAME...]
// With no names it runs all, and draws docs/figures/recall-time.svg.
import { toGrey } from "@svmface/image";
import { readLabels } from "@svmface/node";
import { atFalsePositives, evaluateDetections, imageOf } from "@svmface/train";
import sharp from "sharp";
import { savePlot } from "../../examples/thesis/plot.ts";
import { shared } from "../../packages/tooling/needs.js";
import { brief, chosen } from "../timing.js";
import { PEERS } from "./peers.js";

const WARM_UP = 10;
/** Detectors take turns of this many photos, so that a busy spell on the machine slows them all. */
const TURN = 25;

const photos = [];
for (const photo of await readLabels(shared("data/fddb/annotations.json"))) {
  const image = await imageOf(photo);
  const [width, height] = [image.width >> 1, image.height >> 1];
  const data = await sharp(image.data, { raw: { width: image.width, height: image.height, channels: 3 } })
    .resize(width, height)
    .raw()
    .toBuffer();
  photos.push({
    ...image,
    rgb: image.data,
    grey: toGrey(image).data,
    half: { data, width, height },
    boxes: photo.boxes,
  });
}

const runs = [];
for (const name of chosen(Object.keys(PEERS))) {
  const detect = await PEERS[name]();
  for (const photo of photos.slice(0, WARM_UP)) await detect(photo);
  runs.push({ name, detect, ms: 0, outcomes: [] });
}
for (let first = 0; first < photos.length; first += TURN) {
  for (const run of runs) {
    const start = performance.now();
    for (const photo of photos.slice(first, first + TURN))
      run.outcomes.push({ boxes: photo.boxes, detections: await run.detect(photo) });
    run.ms += (performance.now() - start) / photos.length;
  }
}

const results = runs.map(({ name, ms, outcomes }) => ({
  name,
  ms,
  recall: atFalsePositives(evaluateDetections(outcomes, { fitShape: true }), 0.1).recall,
}));
console.table(
  results.map(({ name, ms, recall }) => ({
    detector: name,
    "recall at 0.1 false/image": brief(recall),
    "ms/photo": brief(ms),
    [`× ${runs[0].name}`]: brief(ms / runs[0].ms),
  })),
);

if (runs.length === Object.keys(PEERS).length) {
  await savePlot("recall-time.svg", {
    title: "FDDB: higher and further left is better",
    x: { label: "Milliseconds for a photo, on one thread", ticks: [1, 3, 10, 30, 100, 200], log: true },
    y: {
      label: "Recall at 0.1 false positives per photo",
      ticks: [0.65, 0.7, 0.75, 0.8, 0.85, 0.9, 0.95, 1],
    },
    curves: new Map(results.map(({ name, ms, recall }) => [name, [[ms, recall]]])),
  });
}
