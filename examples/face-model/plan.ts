// How the face models are trained. The settings were chosen on photos that were held back from training.
import type { LayerShape } from "@svmface/image";
import { gridOfRegions, type LearnedPlan, type Plan, type WindowVariation } from "@svmface/train";

export const GRADIENT_PLAN: Plan = {
  augmentation: {
    mirror: true,
    rotation: 9,
    blurred: 0.25,
    darkened: 0.25,
    grainy: 0.1,
    covered: 0.1,
    cut: 0.08,
  },
  mining: { patches: 30000, photos: 1000, negatives: 60000 },
  scan: {
    features: "gradients",
    shape: { columns: 5, rows: 6, channels: 8 },
    objectSize: 18,
    stride: 1,
    scaleStep: 1.33,
    // The upper and the lower half. Two kernels reject twice as much as one, for the same multiplications.
    regions: [0, 3].map((y) => ({ x: 0, y, columns: 5, rows: 3 })),
    stages: [4, 8, 16, 64],
    recall: [0.955, 0.985, 0.985, 0.975],
    hinges: 15,
    sharpness: 1.6,
    svm: { C: 5, bufferSize: 8000, maxRounds: 4, lln: 0 },
    tuning: { rounds: 4, steps: 20000, rate: 3 },
    rounding: { step: 4, bits: 6 },
    roll: false,
    landmarks: false,
  },
  verifiers: [
    {
      features: "gradients",
      shape: { columns: 10, rows: 10, channels: 8 },
      objectSize: 29,
      regions: gridOfRegions({ columns: 10, rows: 10 }, 4, 2),
      stages: [8, 32],
      recall: [0.992, 0.992],
      hinges: 25,
      sharpness: 1.3,
      svm: { C: 5, bufferSize: 5000, maxRounds: 2, lln: 0 },
      tuning: { rounds: 5, steps: 7000, rate: 2, decay: 2e-4, readoutWeight: 0.1 },
      rounding: { step: 24, bits: 3 },
      roll: true,
      landmarks: false,
      maxOverlap: 0.6,
      carry: 0.3,
    },
  ],
  minSize: 24,
  sizeGrowth: 24 / Math.cbrt(640 * 480),
  softness: 3,
  falsePositives: 0.05,
};

const first = (outputs: number): LayerShape => ({ size: 2, stride: 1, padding: 0, outputs, shortcut: false });
const halving = (outputs: number): LayerShape => ({
  size: 3,
  stride: 2,
  padding: 1,
  outputs,
  shortcut: false,
});
const residual = (outputs: number): LayerShape => ({
  size: 3,
  stride: 1,
  padding: 1,
  outputs,
  shortcut: true,
});
const dense = (size: number, outputs: number): LayerShape => ({
  size,
  stride: 1,
  padding: 0,
  outputs,
  shortcut: false,
});

const HARSH: WindowVariation = {
  mirror: true,
  shift: 0.06,
  scale: 0.09,
  rotation: 9,
  upright: 0.6,
  blurred: 0.2,
  darkened: 0.1,
  grainy: 0.1,
  grey: 0.2,
  covered: 0.12,
  cut: 0.05,
};

const svm = { sharpness: 0.3, C: 1, windows: 20000, bufferSize: 8000 };

/** With fewer whole `photos` there are fewer negatives, and a longer training would only learn those by heart. */
export const learnedPlan = (photos: number): LearnedPlan => ({
  verifiers: [
    {
      architecture: {
        side: 42,
        colour: true,
        layers: [first(16), halving(24), residual(24), halving(48), residual(48), halving(64), dense(3, 64)],
      },
      objectSize: 25,
      variation: HARSH,
      mining: { slack: 1, perMegapixel: 90 },
      steps: Math.min(28000, 8 * photos),
      batchSize: 256,
      rate: 0.03,
      readoutWeight: 0.15,
      svm,
      stages: [4, 16],
      recall: [0.995, 0.99],
      maxOverlap: 0.6,
      carry: 0.3,
    },
  ],
  locator: {
    architecture: {
      side: 38,
      colour: false,
      layers: [first(16), halving(24), residual(24), halving(40), halving(56), dense(3, 48)],
    },
    objectSize: 31,
    variation: {
      ...HARSH,
      shift: 0.03,
      scale: 0.05,
      rotation: 5,
      upright: 0.9,
      blurred: 0.1,
      covered: 0.08,
      cut: 0.03,
    },
    steps: 14000,
    batchSize: 128,
    rate: 0.03,
    readoutWeight: 0.15,
  },
});
