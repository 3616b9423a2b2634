import { checkOptions } from "@svmface/checks";
import type { Size } from "@svmface/image/internal";
import type { Model } from "./model.js";

/** A size is √(width · height) of a box, in the image's pixels. */
export interface DetectOptions {
  /**
   * The smallest objects to look for. Halving it takes four times as long. The default comes from the model, and is at
   * most 32 in an image of up to 25 megapixels. Nothing below half the model's window is looked for.
   */
  readonly minSize?: number;
  /** The largest objects to look for. By default, any. */
  readonly maxSize?: number;
  /** The lowest score to report, from 0 to 1. The default comes from the model; 0 keeps every candidate. */
  readonly threshold?: number;
  /** How far objects may be turned either way, up to 180 degrees. Each 45° past the default 25° costs two more scans. */
  readonly maxRoll?: number;
}

export const DETECT_OPTIONS = ["minSize", "maxSize", "threshold", "maxRoll"] as const;

/** By default, objects of this size are looked for up to this many pixels. Past that, the work stops growing. */
const ALWAYS_SEARCHED = { size: 32, pixels: 25e6 };

/** One scan finds objects that are turned this many degrees from its own angle. */
const ROLL_REACH = 25;
const ROLL_STEP = 45;

export function checkRange(name: string, value: number | undefined, low: number, high: number): void {
  if (value === undefined || (typeof value === "number" && value >= low && value <= high)) return;
  const range = high === Infinity ? `of at least ${low}` : `from ${low} to ${high}`;
  throw new RangeError(
    `${name} must be a number ${range}, but is ${typeof value === "string" ? `"${value}"` : value}.`,
  );
}

/** @throws TypeError or RangeError, naming the first option that is unknown or out of range. */
export function checkDetectOptions(options: DetectOptions): void {
  checkOptions(options, DETECT_OPTIONS);
  const { minSize, maxSize, threshold, maxRoll } = options;
  checkRange("minSize", minSize, 0, Infinity);
  checkRange("maxSize", maxSize, minSize ?? 0, Infinity);
  checkRange("threshold", threshold, 0, 1);
  checkRange("maxRoll", maxRoll, 0, 180);
}

/** @throws TypeError if a detector was made with options, which would be ignored. The index that `map` passes is none. */
export function refuseEarlyOptions(second: unknown): void {
  if (typeof second === "object" && Object.keys(second ?? {}).length > 0)
    throw new TypeError(
      "A detector is made from its model alone: give the options to detect(image, options).",
    );
}

/** The smallest size that a model looks for, unless it is told another, in an image of so many pixels. */
export function defaultMinSize({ defaults }: Pick<Model, "defaults">, pixels: number): number {
  const own = Math.max(defaults.minSize, defaults.sizeGrowth * Math.cbrt(pixels));
  return Math.min(own, ALWAYS_SEARCHED.size * Math.sqrt(Math.max(1, pixels / ALWAYS_SEARCHED.pixels)));
}

/**
 * The smallest and the largest size that a model looks for in an image of a given size, under the options of `detect`.
 * @throws TypeError or RangeError, naming what is wrong with an option.
 */
export function sizesFor(
  model: Pick<Model, "defaults" | "scan">,
  { width, height }: Size,
  options: DetectOptions = {},
): { minSize: number; maxSize: number } {
  checkDetectOptions(options);
  const { maxSize = Infinity } = options;
  // A maxSize below the default minSize must not leave nothing to look for.
  const { minSize = Math.min(defaultMinSize(model, width * height), maxSize / 2) } = options;
  return { minSize: Math.max(minSize, model.scan.objectSize / 2), maxSize };
}

/** The angles to scan at, in radians. */
export function rollsFor({ maxRoll = ROLL_REACH }: DetectOptions): number[] {
  const degrees = [0];
  for (let turn = ROLL_STEP; turn - ROLL_STEP + ROLL_REACH < maxRoll; turn += ROLL_STEP) {
    degrees.push(...(turn === 180 ? [turn] : [turn, -turn]));
  }
  return degrees.map((turn) => (turn * Math.PI) / 180);
}
