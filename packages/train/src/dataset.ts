import { type Box, sizeOf } from "@svmface/detector";
import {
  boxesFor,
  chooseLabel,
  describeBox,
  imageOf,
  type LabelChoice,
  type LabelledBox,
  type LabelledPhoto,
  objectsOf,
  quantile,
  USUAL_PHOTO_PIXELS,
} from "@svmface/detector/internal";
import { type Size, toGrey, type View, warpAll } from "@svmface/image";
import type { TaskOptions } from "@svmface/kernel";
import { pace } from "@svmface/kernel/internal";
import { moveLabels, reframe, type Scene, type Truth } from "./scene.js";

/** Labelled photos, checked and ready to be mined. */
export interface Dataset {
  readonly label: string;
  /** The median width over height of the objects. */
  readonly aspect: number;
  readonly landmarks: readonly string[];
  /** Each object, with its size in its photo and that photo's size. `source` is the photo's number. */
  readonly patches: readonly { scene: Scene; label?: string; size: number; photo: Size; source: number }[];
  /** The photos in which every object has a box. `load` shrinks one by a factor. */
  readonly photos: readonly (Size & { source: number; load(shrink: number): Promise<Scene> })[];
  /** Changes when the photos or their labels do. */
  readonly fingerprint: number;
}

export interface DatasetOptions extends TaskOptions {
  /** The label to learn. Boxes with another count as background. Needed if there are several. */
  readonly label?: string;
  /** Told of each box that is set aside, in a sentence. */
  readonly onWarning?: (message: string) => void;
}

export const DATASET_OPTIONS = ["label", "onWarning", "onProgress", "signal"] as const;

/** A patch shows its object at no more than this size, in pixels. */
const PATCH_OBJECT_SIZE = 64;
/** `trainDetector` cuts out no more objects than this, which bounds its memory. */
export const MOST_OBJECTS = 6000;
const SMALLEST_SIDE = 6;
/** A box is odd if it is this many times wider, or narrower, than the typical one. */
const ODD_ASPECT = 2.5;
/** Photos are kept in memory up to this many pixels in all, and read again beyond that. */
const CACHE_PIXELS = 2 ** 25;

/** The `pixels` of a calibration on some photos: a size that few of them exceed. */
export const calibrationPixels = (photos: readonly Size[]): number =>
  Math.max(
    USUAL_PHOTO_PIXELS,
    quantile(
      photos.map(({ width, height }) => width * height),
      0.9,
    ),
  );

/** What a model finds, and how it describes that. */
export type Naming = Pick<Dataset, "label" | "aspect" | "landmarks">;

export const truthOf = (box: LabelledBox, { aspect, landmarks }: Omit<Naming, "label">): Truth => ({
  x: box.x + box.width / 2,
  y: box.y + box.height / 2,
  size: sizeOf(box),
  roll: ((box.roll ?? 0) * Math.PI) / 180,
  stretch: Math.log(box.width / box.height / aspect),
  landmarks: landmarks.map((name) => box.landmarks?.[name] ?? { x: Number.NaN, y: Number.NaN }),
});

/** Why a box is set aside, if it is. Without a typical `aspect`, any shape will do. */
export function oddityOf(
  { x, y, width, height }: Box,
  photo: Size,
  aspect = width / height,
): string | undefined {
  if (Math.min(width, height) < SMALLEST_SIDE) return `has a side under ${SMALLEST_SIDE} pixels`;
  const [centreX, centreY] = [x + width / 2, y + height / 2];
  if (centreX < 0 || centreY < 0 || centreX > photo.width || centreY > photo.height) {
    return `lies outside the ${photo.width}×${photo.height} picture`;
  }
  if (Math.abs(Math.log(width / height / aspect)) > Math.log(ODD_ASPECT))
    return "has a shape unlike the others'";
  return undefined;
}

/** The object and half its size around it. Pixels are copied as they are, unless the object is large. */
function viewOfPatch({ x, y, width, height }: Box): View {
  const size = Math.sqrt(width * height);
  const step = Math.max(1, size / PATCH_OBJECT_SIZE);
  const transform = [step, 0, 0, step, Math.round(x - size / 2), Math.round(y - size / 2)] as const;
  return { width: Math.round((width + size) / step), height: Math.round((height + size) / step), transform };
}

export function hashInto(hash: number, values: ArrayLike<number>): number {
  let mixed = hash;
  for (let i = 0; i < values.length; i++) mixed = Math.imul(mixed ^ values[i], 0x01000193);
  return mixed;
}

/** FNV-1a of a value's JSON, continued from `hash`. */
export const hashOf = (value: unknown, hash = 0): number =>
  hashInto(hash, new TextEncoder().encode(JSON.stringify(value))) >>> 0;

/**
 * Reads every photo once, checks its boxes, and cuts out its objects. Odd boxes become regions to ignore.
 * @throws Error naming the photo and the box that cannot be used, or saying what the photos lack.
 */
export const prepareDataset = async (
  photos: readonly LabelledPhoto[],
  options: DatasetOptions = {},
): Promise<Dataset> => cutDataset(photos, chooseLabel(photos, options.label), options);

/** Says of each box in turn whether to keep it, so that no label keeps more than its share of `most`, evenly spread. */
export function createRation(boxes: readonly LabelledBox[], most: number): (box: LabelledBox) => boolean {
  const counts = new Map<string | undefined, number>();
  for (const { label } of boxes) counts.set(label, (counts.get(label) ?? 0) + 1);
  const credits = new Map<string | undefined, number>();
  return ({ label }) => {
    const credit = (credits.get(label) ?? 0.5) + Math.min(1, most / counts.size / (counts.get(label) ?? 1));
    credits.set(label, credit % 1);
    return credit >= 1;
  };
}

/** As `prepareDataset`, for labels that are to be found as one. At most `mostObjects` are cut out. */
export async function cutDataset(
  photos: readonly LabelledPhoto[],
  label: LabelChoice,
  options: Omit<DatasetOptions, "label">,
  mostObjects = Infinity,
): Promise<Dataset> {
  const { wanted, aspect } = objectsOf(photos, label);
  const hasRoom = createRation(wanted, mostObjects);
  const landmarks = [...new Set(wanted.flatMap((box) => Object.keys(box.landmarks ?? {})))];

  const patches: Dataset["patches"][number][] = [];
  const whole: Dataset["photos"][number][] = [];
  let fingerprint = 0;
  let cachedPixels = 0;
  for (const [index, photo] of photos.entries()) {
    await pace(options, "Reading the photos", index / photos.length);
    const image = toGrey(await imageOf(photo));
    const size = { width: image.width, height: image.height };
    const boxes = boxesFor(photo, label);
    const kept = boxes.filter((box) => {
      const oddity = !box.ignore && oddityOf(box, size, aspect);
      if (oddity) options.onWarning?.(`${describeBox(photo, box)} ${oddity}, so it is set aside.`);
      return !box.ignore && !oddity;
    });
    const labels = {
      objects: kept.map((box) => truthOf(box, { aspect, landmarks })),
      ignored: boxes.filter((box) => !kept.includes(box)),
      partial: false,
    };
    fingerprint = hashOf([labels, photo.partial], hashInto(fingerprint, image.data));

    const views = kept.map(viewOfPatch);
    warpAll(image, views).forEach((patch, i) => {
      if (!hasRoom(kept[i])) return;
      const moved = moveLabels({ objects: [labels.objects[i]], ignored: [], partial: true }, views[i]);
      patches.push({
        scene: { image: patch, ...moved },
        label: kept[i].label,
        size: labels.objects[i].size,
        photo: size,
        source: index,
      });
    });
    if (photo.partial) continue;

    let cached: { shrink: number; scene: Scene } | undefined;
    const load = async (shrink: number) => {
      if (cached?.shrink === shrink) return cached.scene;
      const view = { width: Math.ceil(size.width / shrink), height: Math.ceil(size.height / shrink) };
      const scene = reframe(
        { image: await imageOf(photo), ...labels },
        { ...view, transform: [shrink, 0, 0, shrink, 0, 0] },
      );
      cachedPixels += scene.image.data.length;
      if (cachedPixels <= CACHE_PIXELS) cached = { shrink, scene };
      return scene;
    };
    whole.push({ ...size, source: index, load });
  }
  if (patches.length === 0)
    throw new RangeError("Every box was set aside, so there is nothing to learn from.");
  if (whole.length === 0)
    throw new RangeError(
      "There is no background to learn from: add photos in which every object has a box, or that have none.",
    );
  return {
    label: [label ?? "object"].flat().join(", "),
    aspect,
    landmarks,
    patches,
    photos: whole,
    fingerprint,
  };
}

/** The data set without some of its photos, which are given by their numbers. */
export function withoutPhotos(dataset: Dataset, numbers: ReadonlySet<number>): Dataset {
  if (numbers.size === 0) return dataset;
  const stays = ({ source }: { source: number }) => !numbers.has(source);
  return {
    ...dataset,
    patches: dataset.patches.filter(stays),
    photos: dataset.photos.filter(stays),
    fingerprint: hashOf([...numbers], dataset.fingerprint),
  };
}
