import type { Window } from "@svmface/detector";
import { FEATURE_LAYOUTS } from "@svmface/image";
import { wholeRegion } from "@svmface/rsv-cascade";
import { type Dataset, quantile } from "./dataset.js";
import { gridOfParts, type Plan } from "./plan.js";

const clamp = (value: number, low: number, high: number) => Math.round(Math.min(high, Math.max(low, value)));

/** A window of about `cells` gradient cells, shaped like the object with `margin` of its size on every side. */
function windowFor(aspect: number, cells: number, margin: number): Window {
  const { cell, channels } = FEATURE_LAYOUTS.gradients;
  const [width, height] = [Math.sqrt(aspect) + 2 * margin, 1 / Math.sqrt(aspect) + 2 * margin];
  const cellsPerSize = Math.sqrt(cells / (width * height));
  const [columns, rows] = [width, height].map((side) => clamp(side * cellsPerSize, 2, 64));
  return { features: "gradients", shape: { columns, rows, channels }, objectSize: cellsPerSize * cell };
}

/** The settings that suit a data set. The work grows with the root of the number of objects. */
export function planTraining({ aspect, patches, photos, landmarks }: Dataset): Plan {
  const effort = Math.sqrt(patches.length);
  const scanWindow = windowFor(aspect, 40, 0.06);
  const verifierWindow = windowFor(aspect, 100, 0.15);
  const pixels = photos.reduce((sum, { width, height }) => sum + width * height, 0) / photos.length;
  const shared = {
    sharpness: 0.7,
    svm: { C: 5, bufferSize: clamp(100 * effort, 600, 6000), maxRounds: 3, lln: 0 },
    tuning: { rounds: clamp(effort / 8, 3, 16), steps: clamp(20 * effort, 100, 1500), rate: 1 },
    quantisation: 4,
  };
  const sizes = patches.map(({ size }) => size);
  const growths = patches.map(
    ({ size, photo }) => size / Math.cbrt(Math.max(pixels, photo.width * photo.height)),
  );
  const vectorsPerPart = 4 * clamp(effort / 6, 2, 24);
  return {
    augmentation: {
      mirror: true,
      rotation: 6,
      blurred: 0.2,
      darkened: 0.2,
      grainy: 0.1,
      covered: 0.1,
      cut: 0.08,
    },
    mining: {
      patches: clamp(200 * effort, 1000, 40000),
      photos: clamp((effort * 1e6) / pixels, Math.min(photos.length, 24), 3000),
      negatives: clamp(400 * effort, 2000, 60000),
    },
    scan: {
      ...shared,
      ...scanWindow,
      parts: [wholeRegion(scanWindow.shape)],
      exits: [4, 8, 4 * clamp(effort, 6, 32)],
      recall: [0.995, 0.995, 0.99],
      landmarks: false,
      stride: 1,
      scaleStep: 1.2,
    },
    verifiers: [
      {
        ...shared,
        ...verifierWindow,
        parts: gridOfParts(verifierWindow.shape, 4, 2),
        exits: [4, vectorsPerPart],
        recall: [0.995, 0.999],
        landmarks: landmarks.length > 0,
        maxOverlap: 0.6,
        carry: 0.3,
      },
    ],
    minSize: Math.max(scanWindow.objectSize / 2, 0.7 * quantile(sizes, 0.02)),
    sizeGrowth: 0.5 * quantile(growths, 0.02),
    falsePositives: 0.05,
  };
}
