// What to cover. A missed face is worse than a covered doorknob, so this looks harder than a detector's defaults do.
import type { Detection, DetectOptions } from "@svmface/detector";
import { sizesFor } from "@svmface/detector/engine";
import {
  type AnyModel,
  checkDetectOptions,
  createMixedDetector,
  isPartModel,
  shiftThresholds,
} from "@svmface/detector/internal";
import { type Image, iou, type Size, sharedArea, sizeOf } from "@svmface/image";
import { checkImage, squareAround } from "@svmface/image/internal";

export interface Findings {
  /** The places to cover, best first. */
  readonly covered: Detection[];
  /** Places that look a little like faces, but are left bare. */
  readonly doubtful: Detection[];
}

/** Searches a photo; or, given its number, a frame of a video. */
export type Search = (image: Image, frame?: number) => Findings;

/**
 * A wrong cover costs its area, so the score that earns one is `perShare` times its share of the picture, within two
 * limits. These were chosen on validation photos, for a score that is about the chance of being right.
 */
const NEEDED_SCORE = { perShare: 2, least: 0.005, most: 0.04 };
/**
 * A video's frames stand in for each other. A photo has one chance, so its scan and first verifier let more through, by so many
 * log-odds. As that finds more of everything, a cover there needs `times` the score.
 */
const IN_PHOTOS = { scan: 0.3, verifier: 1, times: 4.5 };
/** Most faces are upright, so the score of one that is turned past so many degrees counts for this share. */
const TURNS = [
  { past: 70, share: 0.1 },
  { past: 30, share: 0.2 },
];
/** What is as likely a face as not is always covered. */
const ALWAYS_ENOUGH = 0.5;
/** A place with this share of the score that it needed is doubtful. */
const DOUBT = 0.25;
const UPRIGHT = 25;

function loosen(model: AnyModel): AnyModel {
  if (isPartModel(model)) return model;
  const verifiers = model.verifiers.map((each, i) =>
    i === 0 ? shiftThresholds(each, -IN_PHOTOS.verifier) : each,
  );
  return { ...model, scan: shiftThresholds(model.scan, -IN_PHOTOS.scan), verifiers };
}

/** How near a detection is to being covered: it is at 1. */
function meritOf({ score, roll, width, height }: Detection, image: Size, times: number): number {
  const { perShare, least, most } = NEEDED_SCORE;
  const needed = Math.max(least, Math.min(most, (perShare * width * height) / (image.width * image.height)));
  const share = TURNS.find(({ past }) => Math.abs(roll) > past)?.share ?? 1;
  return score / Math.min(ALWAYS_ENOUGH, (times * needed) / share);
}

/**
 * The scans of one picture, as the smallest size of upright faces, and the smallest size and widest angle of turned ones.
 * Turned scans are dear, so they leave out faces that are small for the picture, and a video's frames take turns at them.
 */
function planFor(usual: number, { width, height }: Size, frame?: number) {
  const side = Math.sqrt(width * height);
  if (frame === undefined)
    return { upright: (2 / 3) * usual, turned: Math.max(usual, side / 50), angle: 180 };
  const angle = frame % 12 === 0 ? 180 : frame % 4 === 0 ? 70 : 0;
  return {
    upright: Math.min(usual, Math.max((2 / 3) * usual, side / 45)),
    turned: Math.max(usual, side / 18),
    angle,
  };
}

/** A cover reaches past its box: it hides most of a square of 1.4 times its size. */
const liesUnder = (box: Detection, cover: Detection) =>
  sharedArea(box, squareAround(cover, 1.4 * sizeOf(cover))) > 0.6 * box.width * box.height;

/** Each option that is given holds for every scan, as it would for a detector. */
export function createSearch(model: AnyModel | readonly AnyModel[], options: DetectOptions): Search {
  checkDetectOptions(options);
  const forFrames = createMixedDetector(model);
  const forPhotos = createMixedDetector([model].flat().map(loosen));
  const { minSize, maxSize, maxRoll, threshold } = options;

  function detect(image: Image & Size, frame?: number): Detection[] {
    const usual = Math.min(...[model].flat().map((each) => sizesFor(each, image, { maxSize }).minSize));
    const plan = planFor(usual, image, frame);
    const detector = frame === undefined ? forPhotos : forFrames;
    const scan = (smallest: number, angle: number) =>
      smallest > (maxSize ?? Infinity)
        ? []
        : detector.detect(image, { minSize: smallest, maxSize, maxRoll: angle, threshold: 0 });
    if (maxRoll !== undefined) return scan(minSize ?? plan.upright, maxRoll);
    const upright = scan(minSize ?? plan.upright, UPRIGHT);
    const turned = plan.angle > UPRIGHT ? scan(Math.max(minSize ?? 0, plan.turned), plan.angle) : [];
    return [...upright, ...turned];
  }

  return (source, frame) => {
    const image = checkImage(source);
    const times = frame === undefined ? IN_PHOTOS.times : 1;
    const merit = (each: Detection) =>
      threshold === undefined ? meritOf(each, image, times) : (each.score || Number.MIN_VALUE) / threshold;
    const [covered, doubtful]: Detection[][] = [[], []];
    const found = detect(image, frame).filter((each) => merit(each) >= DOUBT);
    for (const each of found.sort((a, b) => b.score - a.score)) {
      if (merit(each) < 1) doubtful.push(each);
      else if (!covered.some((other) => iou(each, other) > 0.7)) covered.push(each);
    }
    const isNew = (each: Detection, i: number) =>
      ![...covered, ...doubtful.slice(0, i)].some((other) => liesUnder(each, other));
    return { covered, doubtful: doubtful.filter(isNew) };
  };
}
