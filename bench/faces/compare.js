// Accuracy and time on FDDB, for us and the peers in one run: node bench/faces/compare.js [NAME...]
import { toGrey } from "@svmface/image";
import { readLabels } from "@svmface/node";
import { atFalsePositives, evaluateDetections, imageOf } from "@svmface/train";
import { shared } from "../../packages/tooling/needs.js";
import { brief, chosen } from "../timing.js";
import { PEERS } from "./peers.js";

const WARM_UP = 10;
/** Detectors take turns of this many photos, so that a busy spell on the machine slows them all. */
const TURN = 25;

const photos = [];
for (const photo of await readLabels(shared("data/fddb/annotations.json"))) {
  const image = await imageOf(photo);
  photos.push({ ...image, rgb: image.data, grey: toGrey(image).data, boxes: photo.boxes });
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

console.table(
  runs.map(({ name, ms, outcomes }) => ({
    detector: name,
    "recall at 0.1 false/image": brief(
      atFalsePositives(evaluateDetections(outcomes, { fitShape: true }), 0.1).recall,
    ),
    "ms/photo": brief(ms),
    [`× ${runs[0].name}`]: brief(ms / runs[0].ms),
  })),
);
