/** The layout of a cascade's input: rows of cells, each of `channels` values. A plain vector is a single cell. */
export interface Shape {
  readonly columns: number;
  readonly rows: number;
  readonly channels: number;
}

/** A rectangle of cells within the input. */
export interface Region {
  readonly x: number;
  readonly y: number;
  readonly columns: number;
  readonly rows: number;
}

/** Vectors that one Gaussian kernel, exp(−gamma · distance²), compares with one region of the input. */
export interface Bank {
  readonly region: Region;
  readonly gamma: number;
  /** One vector after the other, each laid out like the region. */
  readonly vectors: Float32Array;
  /**
   * Marks Haar-like vectors: whole windows of grey values, made of a few rectangles each. They are vectors like any
   * other, but `scanBlocks` can run them at any scale.
   */
  readonly blocks?: boolean;
}

/** A weighted sum of the kernel values of the cascade's first `weights.length` vectors, counted through its banks. */
export interface Readout {
  readonly weights: Float32Array;
  readonly bias: number;
}

/** A point of decision: input whose sum is below `threshold` is rejected here. */
export interface Stage extends Readout {
  readonly threshold: number;
}

/**
 * A sum that counts only where it is above zero. It lets one region's vectors count for more when another's match, as a
 * profile's ear does beside its nose, which a plain sum over regions cannot.
 */
export interface Hinge extends Readout {
  /** The multiples of it that are added to the last stage's sum, and then to each read-out. */
  readonly gains: Float32Array;
}

/** Classifiers of growing size that share their kernel values, so that easy input is rejected after a few. */
export interface Cascade {
  readonly shape: Shape;
  readonly banks: readonly Bank[];
  /** Each has at least as many weights as the one before. The last one's sum is the score. */
  readonly stages: readonly Stage[];
  /** Further sums, such as the corrections to a box, for input that passes every stage. */
  readonly readouts: readonly Readout[];
  readonly hinges?: readonly Hinge[];
}

/** The region that covers all of a shape. */
export const wholeRegion = ({ columns, rows }: Shape): Region => ({ x: 0, y: 0, columns, rows });

/** The number of values in a shape. */
export const dimensionOf = ({ columns, rows, channels }: Shape): number => columns * rows * channels;

/** The number of vectors in a bank. */
export const bankSize = ({ region, vectors }: Bank, { channels }: Shape): number =>
  vectors.length / (region.columns * region.rows * channels);

/** The positions in the input of a region's values, in the order of a bank's vectors. */
export function columnsOf(region: Region, { columns, channels }: Shape): Int32Array {
  const run = region.columns * channels;
  return Int32Array.from(
    { length: run * region.rows },
    (_, i) => ((region.y + Math.floor(i / run)) * columns + region.x) * channels + (i % run),
  );
}
