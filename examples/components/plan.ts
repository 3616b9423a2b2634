import type { Region } from "@svmface/rsv-cascade";
import { gridOfRegions, type PartPlan, type PartsPlan } from "@svmface/train";

// The thesis's windows of 30×10, 20×20, 20×20 and 20×15 pixels, in cells of 4×4, within one window of 7×5 cells.
const WINDOWS = {
  left_eyebrow: { x: 0, y: 1, columns: 7, rows: 3 },
  left_eye: { x: 1, y: 0, columns: 5, rows: 5 },
  left_nostril: { x: 1, y: 0, columns: 5, rows: 5 },
  left_lip_corner: { x: 1, y: 0, columns: 5, rows: 4 },
};

/** Kernels of 3×3 cells that cover a window. */
const kernelsOver = (window: Region) =>
  gridOfRegions(window, 3, 2).map((region) => ({
    ...region,
    x: region.x + window.x,
    y: region.y + window.y,
  }));

const svm = { C: 5, bufferSize: 3000, maxRounds: 1, lln: 0 };

const partPlan = ([name, window]: [string, Region]): PartPlan => ({
  name,
  regions: kernelsOver(window),
  stages: [4, 12, 40],
  recall: [0.985, 0.99, 0.965],
  hinges: 11,
  sharpness: 1.4,
  svm,
  tuning: { rounds: 5, steps: 3000, rate: 2.5, readoutWeight: 0.04 },
  rounding: { step: 8, bits: 5 },
  roll: true,
});

/** Every setting of the component model. */
export const COMPONENTS_PLAN: PartsPlan = {
  augmentation: {
    mirror: true,
    rotation: 7,
    blurred: 0.25,
    darkened: 0.2,
    grainy: 0.1,
    covered: 0.05,
    cut: 0,
  },
  mining: { patches: 6000, photos: 800, negatives: 30000 },
  scan: {
    features: "gradients",
    shape: { columns: 7, rows: 5, channels: 8 },
    objectSize: 64,
    stride: 1,
    scaleStep: 1.2,
    regions: [
      { x: 1, y: 0, columns: 5, rows: 2 },
      { x: 1, y: 2, columns: 5, rows: 2 },
    ],
    stages: [4, 12, 40],
    recall: [0.95, 0.975, 0.94],
    sharpness: 1.5,
    svm,
    tuning: { rounds: 4, steps: 6000, rate: 3, readoutWeight: 0 },
    rounding: { step: 4, bits: 6 },
    roll: false,
    landmarks: false,
  },
  parts: Object.entries(WINDOWS).map(partPlan),
  voting: { minVotes: 4, maxShift: 0.15, maxRatio: 1.3 },
  minSize: 64,
  // As the face model's, so that 64 holds up to 6 megapixels.
  sizeGrowth: 24 / Math.cbrt(640 * 480),
};
