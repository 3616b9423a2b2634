import type { Architecture } from "@svmface/image";

/** How each window that the layers see differs from its patch. */
export interface WindowVariation {
  readonly mirror: boolean;
  /** The deviations of the shift, in object sizes; of the logarithm of the size; and of the turn, in degrees. */
  readonly shift: number;
  readonly scale: number;
  readonly rotation: number;
  /** The share of an object's own roll that the passes before this one take out. */
  readonly upright: number;
  /** The shares of windows that are blurred, darkened, made grainy, robbed of their colour, partly covered, and cut by an edge. */
  readonly blurred: number;
  readonly darkened: number;
  readonly grainy: number;
  readonly grey: number;
  readonly covered: number;
  readonly cut: number;
}

/** How a pass on learned features is trained. */
export interface LearnedPassPlan {
  readonly architecture: Architecture;
  /** The object's size in the window's pixels. The window may be up to twice that. */
  readonly objectSize: number;
  readonly variation: WindowVariation;
  /** See `trainLayers`. */
  readonly steps: number;
  readonly batchSize: number;
  readonly rate: number;
  /** How much the error of each read-out counts while the layers are trained, beside the verdict's. */
  readonly readoutWeight: number;
}

export interface LearnedVerifierPlan extends LearnedPassPlan {
  readonly mining: {
    /** Negatives are mined with the last threshold of each earlier pass this much lower, in log-odds. */
    readonly slack: number;
    /** The most negatives that a megapixel of the photos gives. */
    readonly perMegapixel: number;
  };
  /** The SVM on the features: its sharpness and C, and how many windows it validates and holds at once. */
  readonly svm: {
    readonly sharpness: number;
    readonly C: number;
    readonly windows: number;
    readonly bufferSize: number;
  };
  /** At each stage, the number of reduced vectors so far. */
  readonly stages: readonly number[];
  /** For each stage, the share of the positives that reach it that it lets through. */
  readonly recall: readonly number[];
  readonly maxOverlap: number;
  readonly carry: number;
}

/** The passes on learned features that follow a scan. */
export interface LearnedPlan {
  readonly verifiers: readonly LearnedVerifierPlan[];
  /** It learns from the boxes that have landmarks. */
  readonly locator?: LearnedPassPlan;
}
