import type { Window } from "@svmface/detector";
import type { Region } from "@svmface/rsv-cascade";
import type { TuneOptions } from "@svmface/rsv-cascade/build";
import type { Overlaps } from "./scene.js";
import type { Augmentation } from "./vary.js";

/** How one pass is trained: an SVM, reduced to a cascade, then rounds of mining and joint tuning. */
export interface PassPlan extends Window {
  /** The pieces of the window. Each has a Gaussian kernel and vectors of its own. */
  readonly regions: readonly Region[];
  /** At each stage, the number of vectors so far for each region. Multiples of 4 waste nothing. */
  readonly stages: readonly number[];
  /** For each stage, the share of the positives that reach it that it lets through. */
  readonly recall: readonly number[];
  /** The number of hinges on the last stage. Default: none. */
  readonly hinges?: number;
  /** The kernel's gamma, times the variance of a region's values, summed over the region. */
  readonly sharpness: number;
  /** The SVM whose reduced set is the start. Without one, the vectors start from examples. */
  readonly svm?: {
    readonly C: number;
    /** The most examples that it is solved on at once. */
    readonly bufferSize: number;
    /** The most times that it is solved. 1 leaves out bootstrapping. */
    readonly maxRounds: number;
    /** The number of LLN samples for each positive. */
    readonly lln: number;
    /** Orders and groups the vectors by Subset Optimisation, in place of Romdhani's greedy order. For a single region. */
    readonly subsets?: boolean;
  };
  /** Rounds of mining, each followed by `steps` of tuning. The rate falls from `rate` to 0 over all of them. */
  readonly tuning: Pick<TuneOptions, "decay" | "readoutWeight"> & {
    readonly rounds: number;
    readonly steps: number;
    readonly rate: number;
  };
  readonly rounding: NonNullable<TuneOptions["rounding"]>;
  /** Whether it estimates the roll. The next pass's windows are then turned upright, which takes three times as long. */
  readonly roll: boolean;
  /** Whether it places the landmarks. */
  readonly landmarks: boolean;
}

export interface ScanPlan extends PassPlan {
  readonly stride: number;
  readonly scaleStep: number;
}

export interface VerifierPlan extends PassPlan {
  readonly maxOverlap: number;
  readonly carry: number;
}

/** Every setting of a training. */
export interface Plan {
  readonly augmentation: Augmentation;
  /** In each round: how many varied objects and varied photos are mined, and how many negatives each pool should get. */
  readonly mining: {
    readonly patches: number;
    readonly photos: number;
    readonly negatives: number;
    /** Takes the place of `minSize` in mining. A few photos give more negatives if smaller windows count too. */
    readonly minSize?: number;
    /** The default, 0.47 and 0.3, suits boxes that are drawn loosely, and needs many examples. */
    readonly overlaps?: Overlaps;
  };
  readonly scan: ScanPlan;
  readonly verifiers: readonly VerifierPlan[];
  /** The model's default `minSize`, and how that grows with the image. */
  readonly minSize: number;
  readonly sizeGrowth: number;
  /** See `Model.softness`. */
  readonly softness: number;
  /** With too few photos to hold any out, the threshold is set above this many false positives in a photo. */
  readonly falsePositives: number;
}

/** Square regions of `side` cells, about `stride` apart, that cover a window. */
export function gridOfRegions(
  { columns, rows }: Pick<Region, "columns" | "rows">,
  side: number,
  stride: number,
): Region[] {
  const starts = (length: number) => {
    const gaps = Math.ceil(Math.max(0, length - side) / stride);
    return Array.from({ length: gaps + 1 }, (_, i) => gaps && Math.round((i * (length - side)) / gaps));
  };
  const size = { columns: Math.min(side, columns), rows: Math.min(side, rows) };
  return starts(rows).flatMap((y) => starts(columns).map((x) => ({ x, y, ...size })));
}
