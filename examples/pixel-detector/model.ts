// The pieces as one model, which `createDetector` runs and `encodeModel` saves.
import type { Model, Scan } from "@svmface/detector";
import type { Expansion } from "@svmface/kernel";
import type { Cascade } from "@svmface/rsv-cascade";
import { appendSvm } from "@svmface/rsv-cascade/build";
import type { Framing } from "./faces.js";
import { MIN_SIZE } from "./recipes.js";

/** The sliding window of §7.2.5. */
export const scanOf = (cascade: Cascade, { faceSize }: Framing): Scan => ({
  features: "pixels",
  objectSize: faceSize,
  cascade,
  stride: 2,
  scaleStep: 1.2,
});

/** The detector of §7.2: the cascade, then the full SVM, then the merging rule. */
export const modelOf = (cascade: Cascade, svm: Expansion, framing: Framing): Model => ({
  label: "face",
  aspect: 0.77,
  landmarks: [],
  scan: scanOf(appendSvm(cascade, svm), framing),
  verifiers: [],
  merging: { overlap: 0.25, minHits: 4 },
  calibration: { gain: 1, bias: 0 },
  defaults: { threshold: 0, minSize: MIN_SIZE, sizeGrowth: 0 },
});
