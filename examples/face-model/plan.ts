import { gridOfRegions, type Plan, type VerifierPlan } from "@svmface/train";

const shape = { columns: 10, rows: 10, channels: 8 };
const verifier = {
  features: "gradients",
  shape,
  regions: gridOfRegions(shape, 4, 2),
  sharpness: 1.3,
  svm: { C: 5, bufferSize: 6000, maxRounds: 3, lln: 0 },
  rounding: { step: 24, bits: 3 },
  roll: true,
} satisfies Partial<VerifierPlan>;

/** Every setting of the face model. They were chosen on the validation photos. */
export const FACE_PLAN: Plan = {
  augmentation: {
    mirror: true,
    rotation: 9,
    blurred: 0.15,
    darkened: 0.25,
    grainy: 0.1,
    covered: 0.1,
    cut: 0.08,
  },
  mining: { patches: 30000, photos: 1500, negatives: 60000 },
  scan: {
    features: "gradients",
    shape: { columns: 5, rows: 6, channels: 8 },
    objectSize: 18,
    stride: 1,
    scaleStep: 1.2,
    // The upper and the lower half. Two kernels reject twice as much as one, for the same multiplications.
    regions: [0, 3].map((y) => ({ x: 0, y, columns: 5, rows: 3 })),
    stages: [4, 8, 16, 48],
    recall: [0.93, 0.98, 0.98, 0.975],
    hinges: 11,
    sharpness: 1.6,
    svm: { C: 5, bufferSize: 8000, maxRounds: 4, lln: 0 },
    tuning: { rounds: 5, steps: 10000, rate: 3 },
    rounding: { step: 4, bits: 6 },
    roll: false,
    landmarks: false,
  },
  verifiers: [
    {
      ...verifier,
      objectSize: 29,
      stages: [8, 32],
      recall: [0.99, 0.99],
      hinges: 25,
      tuning: { rounds: 7, steps: 6000, rate: 2, decay: 2e-4, readoutWeight: 0.08 },
      landmarks: false,
      maxOverlap: 0.6,
      carry: 0.3,
    },
    {
      ...verifier,
      objectSize: 32,
      stages: [16, 80],
      recall: [0.995, 0.995],
      hinges: 47,
      tuning: { rounds: 10, steps: 5000, rate: 2, decay: 2e-4, readoutWeight: 0.05 },
      landmarks: true,
      maxOverlap: 0.7,
      carry: 0.6,
    },
  ],
  minSize: 24,
  sizeGrowth: 24 / Math.cbrt(640 * 480),
  softness: 6,
  falsePositives: 0.05,
};

const close = { columns: 9, rows: 9, channels: 8 };

/** The locator is trained as one more verifier, whose read-outs count for far more than its verdict. */
export const LOCATOR_PLAN: VerifierPlan = {
  ...verifier,
  shape: close,
  objectSize: 38,
  regions: gridOfRegions(close, 3, 2),
  stages: [16],
  recall: [1],
  hinges: 16,
  svm: undefined,
  tuning: { rounds: 3, steps: 8000, rate: 1.5, decay: 1e-4, readoutWeight: 2 },
  rounding: { step: 16, bits: 5 },
  landmarks: true,
  maxOverlap: 0.7,
  carry: 0,
};

/** Near copies of a candidate teach nothing, but they do vote; so the finished verifiers keep more of them. */
export const FINISHED_VERIFIERS = [{ maxOverlap: 0.7 }, { maxOverlap: 0.85, carry: 1 }];
