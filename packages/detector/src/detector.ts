import type { Box, Image, Size } from "@svmface/image/internal";
import { blockCandidates, hasBlocks } from "./block-scan.js";
import { checkModel } from "./check.js";
import { MODEL_KIND } from "./format.js";
import { createEngine, type Frame } from "./frame.js";
import { group } from "./group.js";
import { merge } from "./merge.js";
import { type Model, passesOf } from "./model.js";
import { checkDetectOptions, type DetectOptions, rollsFor, sizesFor } from "./options.js";
import { boxOf, type Candidate, type Point, wrapAngle } from "./pose.js";
import { candidatesOf, scanWindows } from "./scan.js";
import { chanceOf } from "./score.js";
import { locate, verify } from "./verify.js";

export interface Landmark extends Point {
  readonly name: string;
}

/** An object's upright box in the image's pixels. It may reach past the image's edge. */
export interface Detection extends Box {
  /** From 0 to 1: about the chance that it is right. */
  readonly score: number;
  /** The label of the model that found it. */
  readonly label: string;
  /** Its clockwise turn, from −180 to 180 degrees. */
  readonly roll: number;
  /** Empty if the model places none. */
  readonly landmarks: readonly Landmark[];
}

export interface Detector {
  /**
   * The objects in an image, best first.
   * @throws TypeError or RangeError, naming what is wrong with the image or an option.
   */
  detect(image: Image, options?: DetectOptions): Detection[];
}

/** Sizes are estimates, so a detection may be this many times past `minSize` or `maxSize`. */
const SIZE_TOLERANCE = 1.15;

/** A candidate in the user's terms. Its score depends on the size of the `photo` that it was found in. */
export function toDetection(candidate: Candidate, model: Model, photo: Size): Detection {
  const { label, aspect, landmarks } = model;
  return {
    ...boxOf(candidate, aspect),
    score: chanceOf(candidate, model, photo),
    label,
    roll: (wrapAngle(candidate.roll) * 180) / Math.PI,
    landmarks: candidate.landmarks.map(({ x, y }, i) => ({ name: landmarks[i], x, y })),
  };
}

/** For each model, one candidate for each object that it finds, at any score. */
export function findCandidates(
  frame: Frame,
  models: readonly Model[],
  options: DetectOptions,
): Candidate[][] {
  const searches = models.map((model) => ({ scan: model.scan, ...sizesFor(model, frame, options) }));
  const dense = searches.filter((search) => !hasBlocks(search));
  const proposed = models.map((): Candidate[][] => []);
  for (const roll of rollsFor(options)) {
    searches.forEach((search, index) => {
      if (hasBlocks(search)) proposed[index].push(blockCandidates(frame, search, roll));
    });
    scanWindows(frame, dense, roll, (band) =>
      proposed[searches.indexOf(band.search)].push(candidatesOf(frame, band)),
    );
  }
  return models.map(({ verifiers, aspect, merging, softness, maxOverlap, locator }, index) => {
    const { minSize, maxSize } = searches[index];
    const hits = verify(frame, verifiers, ([] as Candidate[]).concat(...proposed[index]), aspect);
    const found = merging ? merge(hits, aspect, merging) : group(hits, aspect, softness, maxOverlap);
    const wanted = found.filter(
      ({ size }) => size * SIZE_TOLERANCE >= minSize && size <= maxSize * SIZE_TOLERANCE,
    );
    return locator ? locate(frame, locator, wanted) : wanted;
  });
}

/** Like `detect`, with options that are already checked. `image` may be a piece of a `photo`, and is scored as that. */
export type PieceDetector = (image: Image, options: DetectOptions, photo?: Size) => Detection[];

export function createPieceDetector(model: Model | readonly Model[]): PieceDetector {
  const models = [model].flat();
  for (const each of models) checkModel(each, MODEL_KIND);
  const engine = createEngine(passesOf(models));
  return (image, options, photo) =>
    engine(image, (frame) =>
      findCandidates(frame, models, options).flatMap((candidates, index) => {
        const { threshold = models[index].defaults.threshold } = options;
        return candidates
          .map((each) => toDetection(each, models[index], photo ?? frame))
          .filter(({ score }) => score >= threshold);
      }),
    ).sort((a, b) => b.score - a.score);
}

/**
 * A detector for one model, or for several that then share one pyramid. It keeps up to 64 MB between calls.
 * @throws TypeError or RangeError, saying what is wrong with a model.
 * @example
 * const detector = createDetector(decodeModel(bytes));
 * for (const { x, y, width, height, score } of detector.detect(image, { minSize: 40 })) draw(x, y, width, height, score);
 */
export function createDetector(model: Model | readonly Model[]): Detector {
  const detect = createPieceDetector(model);
  return {
    detect(image, options = {}) {
      checkDetectOptions(options);
      return detect(image, options);
    },
  };
}
