import { gridOfParts, type Plan } from "@svmface/train";

const square = (cells: number) => ({ columns: cells, rows: cells, channels: 8 });

/** Every setting of the face model. They were chosen on the validation photos. */
export const FACE_PLAN: Plan = {
  augmentation: {
    mirror: true,
    rotation: 9,
    blurred: 0.2,
    darkened: 0.25,
    grainy: 0.12,
    covered: 0.15,
    cut: 0.08,
  },
  mining: { patches: 40000, photos: 1500, negatives: 45000 },
  scan: {
    features: "gradients",
    shape: square(6),
    objectSize: 24 / 1.1,
    stride: 1,
    scaleStep: 1.2,
    parts: gridOfParts(square(6), 6, 6),
    exits: [4, 8, 32, 128],
    recall: [0.97, 0.98, 0.98, 0.98],
    sharpness: 0.7,
    svm: { C: 5, bufferSize: 8000, maxRounds: 4, lln: 0 },
    tuning: { rounds: 6, steps: 4000, rate: 1 },
    quantisation: 8,
    landmarks: false,
  },
  verifiers: [],
  minSize: 24,
  sizeGrowth: 24 / Math.cbrt(640 * 480),
  falsePositives: 0.05,
};
