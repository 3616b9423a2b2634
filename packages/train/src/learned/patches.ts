// Layers learn from millions of windows, so each object and each negative is cut out once, as a small patch in colour.
import type { Pose } from "@svmface/detector/engine";
import { boxesFor, imageOf, type LabelledPhoto, viewAround } from "@svmface/detector/internal";
import type { Box, Size, View } from "@svmface/image";
import { checkImage } from "@svmface/image/internal";
import type { TaskOptions } from "@svmface/kernel";
import { mapInOrder, pace } from "@svmface/kernel/internal";
import { cutWindows } from "@svmface/layers";
import { type Naming, oddityOf, truthOf } from "../dataset.js";
import { moveLabels, type Truth } from "../scene.js";

export const PATCH_SIDE = 64;
/** The size of what a patch is centred on, in its pixels. */
export const PATCH_OBJECT_SIZE = 32;
const PHOTOS_AT_ONCE = 8;

export interface Patch {
  /** As `cutWindows` gives them. */
  readonly pixels: Uint8Array;
}

export interface ObjectPatch extends Patch {
  /** In the patch's pixels. A roll that is not known is NaN. */
  readonly object: Truth;
  /** Where the photo lies, in the patch's pixels. */
  readonly photo: Box;
}

export const viewOfPatch = (pose: Pose): View =>
  viewAround(pose, pose.size / PATCH_OBJECT_SIZE, PATCH_SIDE, PATCH_SIDE);

/** Each photo with its picture and its labels, in order. A few are read ahead. */
export function readPhotos(photos: readonly LabelledPhoto[], naming: Naming) {
  return mapInOrder(photos, PHOTOS_AT_ONCE, async (photo) => {
    const { data, width, height } = checkImage(await imageOf(photo));
    const boxes = boxesFor(photo, naming.label);
    const kept = boxes.filter((box) => !box.ignore && !oddityOf(box, { width, height }, naming.aspect));
    return {
      image: { data, width, height },
      objects: kept.map((box) => truthOf(box, naming)),
      rollKnown: kept.map(({ roll }) => roll !== undefined),
      ignored: boxes.filter((box) => !kept.includes(box)),
      partial: photo.partial ?? false,
    };
  });
}

function placeOfPhoto({ width, height }: Size, { transform: [step, , , , left, top] }: View): Box {
  return { x: -left / step, y: -top / step, width: width / step, height: height / step };
}

/** A patch of each object in the photos. Where no box gives a roll, all count as upright. */
export async function cutObjects(
  photos: readonly LabelledPhoto[],
  naming: Naming,
  task: TaskOptions,
): Promise<ObjectPatch[]> {
  const shown = photos.filter((photo) => boxesFor(photo, naming.label).some(({ ignore }) => !ignore));
  const someTurned = shown.some(({ boxes }) => boxes.some(({ roll }) => roll !== undefined));
  const patches: ObjectPatch[] = [];
  let done = 0;
  for await (const { image, objects, rollKnown } of readPhotos(shown, naming)) {
    await pace(task, "Cutting the objects out", done++ / shown.length);
    const views = objects.map((object) => viewOfPatch({ ...object, roll: 0 }));
    cutWindows(image, views).forEach((pixels, i) => {
      const [object] = moveLabels({ objects: [objects[i]], ignored: [], partial: true }, views[i]).objects;
      const roll = rollKnown[i] || !someTurned ? object.roll : Number.NaN;
      patches.push({ pixels, object: { ...object, roll }, photo: placeOfPhoto(image, views[i]) });
    });
  }
  return patches;
}

/** Objects whose photo shows their surroundings, and tight crops. `tightShare` of the windows are to be of the latter. */
export interface SortedObjects {
  readonly roomy: readonly ObjectPatch[];
  readonly tight: readonly ObjectPatch[];
  readonly tightShare: number;
}

/** A tight crop's area is under this many times its object's. It teaches less, so it has only this weight. */
const TIGHT = { area: 3, weight: 0.35 };

export function sortObjects(objects: readonly ObjectPatch[]): SortedObjects {
  const isTight = ({ photo }: ObjectPatch) =>
    photo.width * photo.height < TIGHT.area * PATCH_OBJECT_SIZE ** 2;
  const [roomy, tight] = [objects.filter((patch) => !isTight(patch)), objects.filter(isTight)];
  // By the root of their numbers, so that a few of one sort still count.
  const weight = TIGHT.weight * Math.sqrt(tight.length);
  return { roomy, tight, tightShare: weight / (weight + Math.sqrt(roomy.length)) };
}
