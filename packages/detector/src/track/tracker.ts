import { checkOptions } from "@svmface/checks";
import { checkImage, type Image, iou, type PixelImage, sizeOf, squareAround } from "@svmface/image/internal";
import { crop } from "../crop.js";
import { createPieceDetector, type Detection } from "../detector.js";
import { labelsOf, type Model } from "../model.js";
import { checkDetectOptions, checkRange, DETECT_OPTIONS, type DetectOptions } from "../options.js";
import { type AnyModel, createMixedDetector, isPartModel } from "../parts/mixed.js";
import { shifted } from "./motion.js";
import { advance, match, type Track, type TrackRules, update } from "./tracks.js";

/** `threshold` is the score that gains an object. */
export interface TrackOptions extends DetectOptions {
  /** The score that keeps an object once it is gained. Default: a quarter of `threshold`. */
  readonly keepThreshold?: number;
  /** Frames from one full scan to the next, and so the longest that a newcomer waits. Default 8; 1 scans every frame. */
  readonly scanEvery?: number;
  /** The number of frames for which an object may go unseen and keep its id. Default 25. */
  readonly patience?: number;
  /** How strongly boxes are steadied, from 0 (not at all) to 0.95. Default 0.75. */
  readonly smoothing?: number;
  /** Whether to report objects that are hidden too, where they are heading, until `patience` runs out. Default false. */
  readonly coasting?: boolean;
}

export interface TrackedDetection extends Detection {
  /** The same in every frame. Ids count from 1, and are never used again. */
  readonly id: number;
  /** Only for an object that is coasting: the number of frames since it was last seen. */
  readonly missed?: number;
}

export interface Tracker {
  /**
   * The objects that are seen in the video's next frame, by rising id.
   * @throws TypeError or RangeError, naming what is wrong with the image.
   */
  track(frame: Image): TrackedDetection[];
}

/** A known object is looked for in a square of this many of its sizes, at sizes within this ratio of its own. */
const NEARBY = { side: 2, ratio: 1.35 };
/** Detections of two searches with a higher IoU are of the same object. */
const SAME_OBJECT = 0.3;

/** The `known` detections, and then, best first, those of `more` that show other objects. */
function joinDistinct(known: readonly Detection[], more: readonly Detection[]): Detection[] {
  const all = [...known];
  for (const each of more.toSorted((a, b) => b.score - a.score)) {
    if (!all.some((other) => other.label === each.label && iou(other, each) > SAME_OBJECT)) all.push(each);
  }
  return all;
}

/**
 * Follows the objects of one or more models through one video. Between full scans it looks only near those that it knows.
 * @throws TypeError or RangeError, saying what is wrong with a model or an option.
 * @example
 * const tracker = createTracker(model, { scanEvery: 4 });
 * for (const frame of frames) console.log(tracker.track(frame).map(({ id }) => id));
 */
export function createTracker(model: AnyModel | readonly AnyModel[], options: TrackOptions = {}): Tracker {
  checkOptions(options, [
    ...DETECT_OPTIONS,
    "keepThreshold",
    "scanEvery",
    "patience",
    "smoothing",
    "coasting",
  ]);
  const {
    threshold,
    keepThreshold,
    scanEvery = 8,
    patience = 25,
    smoothing = 0.75,
    coasting,
    ...search
  } = options;
  checkDetectOptions({ ...search, threshold });
  checkRange("keepThreshold", keepThreshold, 0, threshold ?? 1);
  checkRange("scanEvery", scanEvery, 1, Infinity);
  checkRange("patience", patience, 0, Infinity);
  checkRange("smoothing", smoothing, 0, 0.95);
  const models = [model].flat();
  const detect: ReturnType<typeof createPieceDetector> = models.some(isPartModel)
    ? createMixedDetector(models).detect
    : createPieceDetector(models as Model[]);
  const gainAt = new Map(
    models.flatMap((each) => labelsOf(each).map((label) => [label, threshold ?? each.defaults.threshold])),
  );
  const lowest = Math.min(...gainAt.values());
  const keeping = { ...search, threshold: Math.min(lowest, keepThreshold ?? lowest / 4) };

  let [tracks, lastId, sinceScan]: [Track[], number, number] = [[], 0, 0];
  let room: PixelImage["data"] = new Uint8Array(0);
  const rules: TrackRules = {
    gains: ({ label, score }) => score >= (gainAt.get(label) as number),
    patience,
    smoothing,
    nextId: () => ++lastId,
  };

  /** What continues some tracks. Newcomers wait for a full scan, as a square's edge may cut them. */
  function searchNear(some: readonly Track[], image: PixelImage): Detection[] {
    const found = some.flatMap(({ anchor }) => {
      const size = sizeOf(anchor);
      const minSize = Math.max(size / NEARBY.ratio, search.minSize ?? 0);
      const maxSize = Math.min(size * NEARBY.ratio, search.maxSize ?? Infinity);
      if (minSize > maxSize) return [];
      const piece = crop(image, squareAround(anchor, NEARBY.side * size), room);
      if (piece.data.length > room.length) room = piece.data;
      return detect(piece, { ...keeping, minSize, maxSize }, image).map((each) => shifted(each, piece));
    });
    return [...match(some, joinDistinct([], found)).values()];
  }

  /** The objects that were seen a frame ago, and are not among the detections. */
  function lostIn(detections: readonly Detection[]): Track[] {
    const matches = match(tracks, detections);
    return tracks.filter((track) => track.missed === 0 && !matches.has(track));
  }

  /** Each kind of search is the other's second chance. */
  function find(image: PixelImage): Detection[] {
    const area = tracks.reduce((sum, { estimate }) => sum + (NEARBY.side * sizeOf(estimate)) ** 2, 0);
    const crowded = tracks.length > 1 && area > image.width * image.height;
    const due = ++sinceScan >= scanEvery || crowded || tracks.every(({ missed }) => missed > 0);
    const nearby = due ? undefined : searchNear(tracks, image);
    if (nearby && lostIn(nearby).length === 0) return nearby;
    sinceScan = 0;
    const scanned = detect(image, keeping);
    return joinDistinct(scanned, nearby ?? searchNear(lostIn(scanned), image));
  }

  return {
    track(frame) {
      const image = checkImage(frame);
      tracks = advance(tracks, image, coasting ? 0.5 : 0);
      tracks = update(tracks, find(image), rules);
      return tracks
        .filter(({ missed }) => coasting || missed === 0)
        .map(({ id, estimate, missed }) => ({ id, ...estimate, ...(missed > 0 && { missed }) }));
    },
  };
}
