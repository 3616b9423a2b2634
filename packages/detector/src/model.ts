import type { Features } from "@svmface/image/internal";
import type { Cascade, Shape } from "@svmface/rsv-cascade/internal";

/** How a classifier sees an object: as a window of cells that is centred on it. */
export interface Window {
  readonly features: Features;
  readonly shape: Shape;
  /** The object's size, √(width · height), in the window's pixels. */
  readonly objectSize: number;
}

/**
 * One classifier of windows. Its cascade has no read-outs, or those of `POSE_READOUTS` followed by an x and a y for each
 * of the model's landmarks, if it places them.
 */
export interface Pass {
  readonly features: Features;
  /** The object's size, √(width · height), in the window's pixels. */
  readonly objectSize: number;
  readonly cascade: Cascade;
}

/** The pass that slides over a pyramid, and proposes candidates. */
export interface Scan extends Pass {
  /** Cells from one window to the next. */
  readonly stride: number;
  /** The ratio of sizes from one level of the pyramid to the next. */
  readonly scaleStep: number;
}

/** A pass that takes a closer look at each candidate, centred and turned upright. */
export interface Verifier extends Pass {
  /** A candidate is not looked at if its IoU with a better one is above this. */
  readonly maxOverlap: number;
  /** The share of a candidate's score so far that is added to this pass's. */
  readonly carry: number;
  /** It is run this many times, each on the candidates as the last time corrected them. Default 1. */
  readonly looks?: number;
}

/** The passes that find the candidates of one shape. */
export interface Finder {
  /** The width of a typical object over its height. */
  readonly aspect: number;
  readonly scan: Scan;
  readonly verifiers: readonly Verifier[];
}

/** The size under which a label's objects are rare: in pixels, and as a share of their photo's size. */
export interface RareSize {
  readonly pixels: number;
  readonly share: number;
}

/**
 * The pass that follows the verifiers of all shapes. Its window is one cell of learned features, in which a candidate's box is
 * stretched to a square. Its read-outs are those of `SIDE_READOUTS`, and then a score for each label.
 */
export interface Labeller extends Required<Verifier> {
  readonly labels: readonly string[];
  /** For the labels whose shape the model's own scan does not suit. */
  readonly finders: readonly Finder[];
  /** One for each label. An object that is smaller by both measures scores lower. */
  readonly rareSizes?: readonly RareSize[];
}

/** The thesis's rule for making detections of hits (§7.2.6), where its values are 0.25 and 4. */
export interface Merging {
  /** Two windows become their mean if they share more than this part of the larger one. */
  readonly overlap: number;
  /** A detection needs this many hits, and has the score of the last of its best that many. */
  readonly minHits: number;
}

/** A detection's score is the logistic function of `gain` · (the last pass's score) + `bias`. */
export interface Calibration {
  readonly gain: number;
  readonly bias: number;
  /**
   * The size of the photos that this was fitted on. In larger ones, the scores of small objects are lowered, so that a
   * photo has no more false positives. Default: 640 · 480.
   */
  readonly pixels?: number;
}

/** A trained detector: immutable plain data. */
export interface Model extends Finder {
  /** What it finds. If that is several labels, this names them all, and `labelsOf` lists them. */
  readonly label: string;
  /** The names of the points that it places on each object. */
  readonly landmarks: readonly string[];
  readonly labeller?: Labeller;
  /** A last look at each detection, for finer landmarks and roll. It changes no box and no score. */
  readonly locator?: Pass;
  /** Without it, the best candidate of each place stands for those around it. */
  readonly merging?: Merging;
  /**
   * The candidates on one object pool their scores into softness · ln Σ exp(score / softness), so that agreement counts,
   * and their poses with the same weights. The default, 0, keeps the best one as it is.
   */
  readonly softness?: number;
  /** Two candidates are of one object if their IoU is above this. Default 0.3; objects half behind each other need more. */
  readonly maxOverlap?: number;
  readonly calibration: Calibration;
  readonly defaults: {
    readonly threshold: number;
    /**
     * The default `minSize` is the larger of `minSize` and `sizeGrowth` · ∛(the image's pixels), but at most 32 in an
     * image of up to 25 megapixels.
     */
    readonly minSize: number;
    readonly sizeGrowth: number;
  };
}

/** The window that a pass reads. */
export const windowOf = ({ features, objectSize, cascade }: Pass): Window => ({
  features,
  objectSize,
  shape: cascade.shape,
});

/** The pass with each stage's threshold raised: all by one amount, or each by its own. */
export function shiftThresholds<Kind extends Pass>(pass: Kind, rises: number | readonly number[]): Kind {
  const stages = pass.cascade.stages.map((stage, i) => ({
    ...stage,
    threshold: stage.threshold + (typeof rises === "number" ? rises : rises[i]),
  }));
  return { ...pass, cascade: { ...pass.cascade, stages } };
}

/** The labels that a model's detections may have. */
export const labelsOf = ({ label, labeller }: Pick<Model, "label" | "labeller">): readonly string[] =>
  labeller?.labels ?? [label];

export const findersOf = (model: Model): Finder[] => [model, ...(model.labeller?.finders ?? [])];

/** The passes of some models. */
export const passesOf = (models: readonly Model[]): Pass[] =>
  models.flatMap((model) => [
    ...findersOf(model).flatMap(({ scan, verifiers }) => [scan, ...verifiers]),
    ...(model.labeller ? [model.labeller] : []),
    ...(model.locator ? [model.locator] : []),
  ]);
