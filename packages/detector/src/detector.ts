import type { Box, Image, Size } from "@svmface/image/internal";
import { blockCandidates, hasBlocks } from "./block-scan.js";
import { checkModel } from "./check.js";
import { MODEL_KIND } from "./format.js";
import { createEngine, type Frame } from "./frame.js";
import { group } from "./group.js";
import { labelCandidates } from "./label.js";
import { merge } from "./merge.js";
import { findersOf, type Model, passesOf } from "./model.js";
import { checkDetectOptions, type DetectOptions, refuseEarlyOptions, rollsFor, sizesFor } from "./options.js";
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
  /** What it is: one of its model's labels. */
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
    label: candidate.label ?? label,
    roll: (wrapAngle(candidate.roll) * 180) / Math.PI,
    landmarks: candidate.landmarks.map(({ x, y }, i) => ({ name: landmarks[i], x, y })),
  };
}

/** For each model, the candidates that its scans and verifiers let through. Their `stretch` is from the model's aspect. */
export function proposeCandidates(
  frame: Frame,
  models: readonly Model[],
  options: DetectOptions,
): Candidate[][] {
  const searchesOf = models.map((model) =>
    findersOf(model).map((finder) => ({
      finder,
      scan: finder.scan,
      ...sizesFor({ scan: finder.scan, defaults: model.defaults }, frame, options),
      proposed: [] as Candidate[][],
    })),
  );
  const searches = searchesOf.flat();
  const dense = searches.filter((search) => !hasBlocks(search));
  for (const roll of rollsFor(options)) {
    for (const search of searches.filter(hasBlocks))
      search.proposed.push(blockCandidates(frame, search, roll));
    scanWindows(frame, dense, roll, (band) =>
      dense.find((search) => search === band.search)?.proposed.push(candidatesOf(frame, band)),
    );
  }
  return models.map((model, index) =>
    searchesOf[index].flatMap(({ finder: { verifiers, aspect }, proposed }) => {
      const hits = verify(frame, verifiers, ([] as Candidate[]).concat(...proposed), aspect);
      const wider = Math.log(aspect / model.aspect);
      return wider === 0 ? hits : hits.map((hit) => ({ ...hit, stretch: hit.stretch + wider }));
    }),
  );
}

function oneForEachObject(frame: Frame, model: Model, hits: Candidate[]): Candidate[] {
  const { labeller, merging, aspect, softness, maxOverlap } = model;
  if (labeller) return labelCandidates(frame, labeller, hits, model);
  return merging ? merge(hits, aspect, merging) : group(hits, aspect, softness, maxOverlap);
}

/** For each model, one candidate for each object that it finds: at any score, or those that `isSure` of. */
export function findCandidates(
  frame: Frame,
  models: readonly Model[],
  options: DetectOptions,
  isSure: (candidate: Candidate, model: Model) => boolean = () => true,
): Candidate[][] {
  return proposeCandidates(frame, models, options).map((hits, index) => {
    const model = models[index];
    const { locator } = model;
    const { minSize, maxSize } = sizesFor(model, frame, options);
    const found = oneForEachObject(frame, model, hits);
    const wanted = found.filter(
      (each) =>
        each.size * SIZE_TOLERANCE >= minSize && each.size <= maxSize * SIZE_TOLERANCE && isSure(each, model),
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
    engine(image, (frame) => {
      const isSure = (candidate: Candidate, each: Model) =>
        chanceOf(candidate, each, photo ?? frame) >= (options.threshold ?? each.defaults.threshold);
      return findCandidates(frame, models, options, isSure).flatMap((candidates, index) =>
        candidates.map((each) => toDetection(each, models[index], photo ?? frame)),
      );
    }).sort((a, b) => b.score - a.score);
}

/**
 * A detector for one model, or for several that then share one pyramid. It keeps up to 64 MB between calls.
 * @throws TypeError or RangeError, saying what is wrong with a model.
 * @example
 * const detector = createDetector(decodeModel(bytes));
 * for (const { x, y, width, height, score } of detector.detect(image, { minSize: 40 })) draw(x, y, width, height, score);
 */
export function createDetector(model: Model | readonly Model[]): Detector;
export function createDetector(model: Model | readonly Model[], misplaced?: unknown): Detector {
  refuseEarlyOptions(misplaced);
  const detect = createPieceDetector(model);
  return {
    detect(image, options = {}) {
      checkDetectOptions(options);
      return detect(image, options);
    },
  };
}
