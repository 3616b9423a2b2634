// The labeller's examples: boxes of the photos, each stretched to a square and cut out with its surroundings.
import { type Box, type Image, type Model, sharedArea, sizeOf } from "@svmface/detector";
import { boxOf, createEngine, passesOf } from "@svmface/detector/engine";
import {
  imageOf,
  isBackground,
  type LabelledBox,
  type LabelledPhoto,
  proposeCandidates,
  thin,
  viewOfOblong,
} from "@svmface/detector/internal";
import { checkImage, type Size } from "@svmface/image/internal";
import { createRandom, type Random, type TaskOptions } from "@svmface/kernel";
import { mapInOrder, pace } from "@svmface/kernel/internal";
import { cutWindows } from "@svmface/layers";
import { createRation, MOST_OBJECTS, oddityOf } from "../dataset.js";
import { PATCH_OBJECT_SIZE, PATCH_SIDE, type Patch } from "../learned/patches.js";
import { pick } from "../learned/windows.js";
import { logUniform } from "../vary.js";

/** A labelled box. Labels count from 1. */
export type NumberedBox = Box & { readonly label: number };

export interface BoxPatch extends Patch {
  /** The objects that it shows, in its pixels. */
  readonly objects: readonly NumberedBox[];
}

export interface BoxPatches {
  /** For each label, a patch of each object. */
  readonly objects: readonly (readonly BoxPatch[])[];
  readonly negatives: readonly BoxPatch[];
}

/** A box is background below this IoU with every object. */
export const BACKGROUND_IOU = 0.35;
/** The shares of a photo's negatives that are the scans' best mistakes, others of their mistakes, and boxes beside objects. The rest lie anywhere. */
const SHARES = { hardest: 0.35, mistaken: 0.3, beside: 0.2 };
/** A large photo is searched as if it had been shrunk to this many pixels, unless its objects are too small for that. */
const SEARCHED_PIXELS = 640 * 480;
const PHOTOS_AT_ONCE = 2;

const centredAt = (x: number, y: number, width: number, height: number): Box => ({
  x: x - width / 2,
  y: y - height / 2,
  width,
  height,
});

/** A piece of an object, or a box that takes in more than it, or one that has slid off. */
function boxBeside({ x, y, width, height }: Box, random: Random): Box {
  const scale = logUniform(random, 0.35, 2);
  const stretch = logUniform(random, 0.7, 1.4);
  return centredAt(
    x + width * random.uniform(-0.1, 1.1),
    y + height * random.uniform(-0.1, 1.1),
    width * scale * stretch,
    (height * scale) / stretch,
  );
}

function boxAnywhere({ width, height }: Box, photo: Size, random: Random): Box {
  const scale = logUniform(random, 0.4, 1.5);
  return centredAt(
    random.uniform(0, photo.width),
    random.uniform(0, photo.height),
    width * scale,
    height * scale,
  );
}

function cutPatches(image: Image, boxes: readonly Box[], objects: readonly NumberedBox[]): BoxPatch[] {
  const views = boxes.map(({ x, y, width, height }) =>
    viewOfOblong(
      { x: x + width / 2, y: y + height / 2, width, height, roll: 0 },
      PATCH_OBJECT_SIZE,
      PATCH_SIDE,
    ),
  );
  return cutWindows(image, views).map((pixels, i) => {
    const [across, , , down, left, top] = views[i].transform;
    const shown = objects.filter((object) => sharedArea(object, boxes[i]) > 0);
    return {
      pixels,
      objects: shown.map(({ x, y, width, height, label }) => ({
        x: (x - left) / across,
        y: (y - top) / down,
        width: width / across,
        height: height / down,
        label,
      })),
    };
  });
}

/** The patches for a labeller that is to follow some `finders`. About `negatives` of them are of background. */
export async function cutBoxPatches(
  finders: readonly Model[],
  labels: readonly string[],
  photos: readonly LabelledPhoto[],
  { negatives: wanted, seed, ...task }: TaskOptions & { readonly negatives: number; readonly seed: number },
): Promise<BoxPatches> {
  const isObject = ({ ignore, label }: LabelledBox) =>
    !ignore && (label === undefined ? labels.length === 1 : labels.includes(label));
  const all = photos.flatMap(({ boxes }) => boxes.filter(isObject));
  const hasRoom = createRation(all, MOST_OBJECTS);
  const quota = Math.ceil(wanted / photos.length);
  const smallest = all.reduce((least, box) => Math.min(least, sizeOf(box)), Infinity);
  // The verifiers know these photos too well to let much of them through.
  const scans = finders.map((finder) => ({ ...finder, verifiers: [] }));
  const { objectSize } = finders[0].scan;
  const engine = createEngine(passesOf(scans));
  const patches = { objects: labels.map((): BoxPatch[] => []), negatives: [] as BoxPatch[] };

  let done = 0;
  const read = async (photo: LabelledPhoto) => ({ ...photo, image: checkImage(await imageOf(photo)) });
  for await (const { image, boxes, partial } of mapInOrder(photos, PHOTOS_AT_ONCE, read)) {
    await pace(task, "Cutting examples out", done++ / photos.length);
    const random = createRandom(seed, done);
    const kept = boxes.filter((box) => isObject(box) && !oddityOf(box, image));
    const objects = kept.map((box) => ({
      ...box,
      label: Math.max(0, labels.indexOf(box.label as string)) + 1,
    }));
    const ignored = boxes.filter(
      (box) => !kept.includes(box) && (box.label === undefined || labels.includes(box.label)),
    );
    const isNegative = (box: Box) => isBackground(box, { objects, ignored, partial }, BACKGROUND_IOU);

    const shrink = Math.sqrt(Math.max(1, (image.width * image.height) / SEARCHED_PIXELS));
    const minSize = Math.max(objectSize, Math.min(smallest / 2, objectSize * shrink));
    const mistakes = engine(image, (frame) => proposeCandidates(frame, scans, { minSize }))
      .flatMap((found, i) =>
        thin(found, scans[i].aspect, 0.4).map((each) => ({
          ...boxOf(each, scans[i].aspect),
          score: each.score,
        })),
      )
      .filter(isNegative)
      .sort((a, b) => b.score - a.score);
    const rest = mistakes.splice(Math.ceil(SHARES.hardest * quota));
    const others = Array.from(
      random.permutation(rest.length).subarray(0, Math.ceil(SHARES.mistaken * quota)),
      (i) => rest[i],
    );
    const made = Array.from({ length: Math.max(0, quota - mistakes.length - others.length) }, (_, i) =>
      objects.length > 0 && i < SHARES.beside * quota
        ? boxBeside(pick(objects, random), random)
        : boxAnywhere(pick(all, random), image, random),
    );

    const own = objects.filter((_, i) => hasRoom(kept[i]));
    const cut = cutPatches(image, [...own, ...mistakes, ...others, ...made.filter(isNegative)], objects);
    for (const [i, patch] of cut.entries())
      (i < own.length ? patches.objects[own[i].label - 1] : patches.negatives).push(patch);
  }
  return patches;
}
