import { quantile, USUAL_PHOTO_PIXELS, windowFor } from "@svmface/detector/internal";
import type { Dataset } from "./dataset.js";
import { gridOfRegions, type Plan } from "./plan.js";

export const clamp = (value: number, low: number, high: number) =>
  Math.round(Math.min(high, Math.max(low, value)));

/** Whether most of the objects fill their photos. */
export const areCrops = (patches: Dataset["patches"]): boolean =>
  quantile(
    patches.map(({ size, photo }) => size ** 2 / (photo.width * photo.height)),
    0.5,
  ) > 0.8;

/** The settings that suit a data set. The work grows with the root of the number of objects. */
export function planTraining({ aspect, patches, photos, landmarks }: Dataset, mirror: boolean): Plan {
  const effort = Math.sqrt(patches.length);
  // From 0 with no objects to 1 with 900. Few examples call for a smooth kernel, small steps that keep the result
  // near the SVM's, and windows that leave out the object's surroundings, which vary more than it does.
  const abundance = Math.min(1, effort / 30);
  // Crops show nothing around their object, so a window must stay inside it.
  const cropped = areCrops(patches);
  const scanWindow = windowFor("gradients", aspect, 40, cropped ? -0.08 : 0.12 * abundance - 0.06);
  const verifierWindow = windowFor("gradients", aspect, 90, cropped ? -0.05 : 0.18 * abundance - 0.06);
  const pixels = photos.reduce((sum, { width, height }) => sum + width * height, 0) / photos.length;
  const shared = {
    sharpness: 0.35 + abundance,
    svm: { C: 5, bufferSize: clamp(100 * effort, 600, 6000), maxRounds: effort < 10 ? 1 : 3, lln: 0 },
    rounding: { step: 8, bits: 6 },
  };
  const readoutWeight = 1.1 - abundance;
  const rounds = clamp(effort / 8, 3, 10);
  const sizes = patches.map(({ size }) => size);
  const growths = patches.map(
    ({ size, photo }) => size / Math.cbrt(Math.max(USUAL_PHOTO_PIXELS, photo.width * photo.height)),
  );
  const { columns, rows } = scanWindow.shape;
  return {
    augmentation: {
      mirror,
      rotation: 6,
      blurred: 0.15,
      darkened: 0.2,
      grainy: 0.1,
      covered: 0.1,
      cut: 0.08,
    },
    mining: {
      patches: clamp(150 * effort, 600, 30000),
      photos: clamp((effort * 5e5) / pixels, Math.min(photos.length, 12), 3000),
      negatives: clamp(400 * effort, 2000, 60000),
      minSize: scanWindow.objectSize,
      overlaps: { positive: 0.52, negative: 0.45 - 0.12 * abundance },
    },
    scan: {
      ...shared,
      ...scanWindow,
      regions: gridOfRegions(scanWindow.shape, Math.max(columns, rows), 1),
      stages: [4, 8, 4 * clamp(effort / 2, 4, 32)],
      recall: [0.99, 0.995, 0.99],
      tuning: {
        rounds: rounds - 1,
        steps: clamp(70 * effort, 300, 8000),
        rate: 1.5,
        readoutWeight: readoutWeight / 2,
      },
      roll: false,
      landmarks: false,
      stride: 1,
      scaleStep: 1.2,
    },
    verifiers: [
      {
        ...shared,
        ...verifierWindow,
        regions: gridOfRegions(verifierWindow.shape, 4, 2.5),
        stages: [4, 4 * clamp(effort / 6, 2, 16)],
        hinges: effort < 20 ? 0 : 17,
        recall: [0.998, 0.998],
        tuning: { rounds, steps: clamp(30 * effort, 100, 5000), rate: 0.3 + 1.5 * abundance, readoutWeight },
        roll: true,
        landmarks: landmarks.length > 0,
        maxOverlap: 0.7,
        carry: 0.5,
      },
    ],
    minSize: Math.max(scanWindow.objectSize / 2, 0.6 * quantile(sizes, 0.02)),
    sizeGrowth: 0.5 * quantile(growths, 0.02),
    softness: 1 + 3 * abundance,
    falsePositives: 0.05,
  };
}

/** The most vectors that a scan needs if a labeller follows. */
const LEAN_SCAN = 48;

/** The plan for a finder that is sure to get a labeller, which does the work of a verifier and of a large scan. */
export const beforeLabeller = ({ scan, ...plan }: Plan): Plan => ({
  ...plan,
  scan: { ...scan, stages: scan.stages.map((size) => Math.min(size, LEAN_SCAN)) },
  // It places no landmarks, though.
  verifiers: plan.verifiers.filter(({ landmarks }) => landmarks),
});
