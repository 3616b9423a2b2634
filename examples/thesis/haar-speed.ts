// The times of Rätsch et al.'s Table 1, taken in scans of whole photos: pyramid or tables, and merging, included.
import { createDetector, type Model } from "@svmface/detector";
import { evaluateExpansion } from "@svmface/kernel";
import { type Cascade, scanBlocks } from "@svmface/rsv-cascade";
import { CASCADES, faceCascade } from "../pixel-detector/cascades.js";
import { bootstrappedSvm } from "../pixel-detector/classifiers.js";
import { type Photo, randomWindows, readEmptyValidation } from "../pixel-detector/data.js";
import { createMiner } from "../pixel-detector/mine.js";
import { modelOf } from "../pixel-detector/model.js";
import { THESIS } from "../pixel-detector/recipes.js";
import { cpuSeconds, printHeader, printRow } from "./report.js";

const [svm] = await bootstrappedSvm(THESIS);
const photos = (await readEmptyValidation()).filter((_, i) => i % 20 === 0);

/** The processor time of the quicker of two runs, in µs. */
function microseconds(work: () => unknown): number {
  const once = () => {
    const start = cpuSeconds();
    work();
    return 1e6 * (cpuSeconds() - start);
  };
  return Math.min(once(), once());
}

function countWindows(cascade: Cascade): number {
  const mine = createMiner(cascade, THESIS, 0);
  const scales = Array.from({ length: 30 }, (_, level) => 1.2 ** level);
  const windowsIn = (photo: Photo) =>
    cascade.banks[0].blocks
      ? scanBlocks(cascade, photo.image, { scales, stride: 2 }).reduce(
          (sum, { scores }) => sum + scores.length,
          0,
        )
      : mine(photo).windows;
  return photos.reduce((sum, photo) => sum + windowsIn(photo), 0);
}

function timeScan(model: Model): number {
  const detector = createDetector(model);
  return microseconds(() => photos.map(({ image }) => detector.detect(image, { minSize: THESIS.minSize })));
}

const patches = randomWindows(photos, 5000, 4);
const svmTime = microseconds(() => evaluateExpansion(svm, patches)) / patches.shape[0];

printHeader("Classifier", "µs a patch", "Times the SVM's speed", "ms a photo");
printRow("SVM", svmTime.toFixed(1), 1, "");
for (const [kind, { name }] of Object.entries(CASCADES)) {
  const [cascade] = await faceCascade(THESIS, kind);
  const windows = countWindows(cascade);
  const whole = timeScan(modelOf(cascade, svm, THESIS.framing)) / windows;
  const perPhoto = (whole * windows) / photos.length / 1000;
  printRow(name, whole.toFixed(3), (svmTime / whole).toFixed(0), perPhoto.toFixed(0));
}
