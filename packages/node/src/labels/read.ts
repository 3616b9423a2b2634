import { posix, resolve } from "node:path";
import { checkOptions } from "@svmface/checks";
import type { TaskOptions } from "@svmface/kernel";
import { mapInOrder } from "@svmface/kernel/internal";
import type { LabelledBox, LabelledPhoto } from "@svmface/train";
import { extensionOf, isFolder } from "../files.js";
import { readHeader, readImage } from "../images.js";
import { listImages } from "../list-images.js";
import { type Entry, FILES_AT_ONCE, type Settings } from "./entry.js";
import { createFinder, toSlashes } from "./find.js";
import { READERS, readFolder } from "./folder.js";
import { readJson } from "./json.js";
import { placeBoxes } from "./place.js";
import { isYaml } from "./yolo.js";
import { readYoloSplit } from "./yolo-splits.js";

export interface LabelOptions extends Pick<TaskOptions, "onProgress"> {
  /** Which part to read of a data set that is split into "train", "val" and "test". Default "train". */
  readonly split?: string;
  /** Told, in a sentence, of each picture whose labels are scaled or set aside. */
  readonly onWarning?: (message: string) => void;
}

const EXPECTED = "COCO, LabelMe, Pascal VOC, YOLO, imglab, or pos/ and neg/";

async function readFile(path: string, settings: Settings): Promise<Entry[][]> {
  if (isYaml(path)) return [await readYoloSplit(path, settings)];
  if (extensionOf(path) === ".txt")
    throw new Error(`Cannot read ${path}: for YOLO labels, name their folder.`);
  const file = await (READERS.get(extensionOf(path)) ?? readJson)(path);
  if (!file) throw new Error(`Cannot read ${path}: it is not a COCO, LabelMe, Pascal VOC or imglab file.`);
  return [file.entries];
}

/** An entry's picture as an error names it. Two entries that agree in this are one picture, listed twice. */
const describeEntry = ({ names, source }: Entry) =>
  `${JSON.stringify(posix.normalize(toSlashes(names[0])))} of ${source}`;

const photoOf = (name: string, boxes: readonly LabelledBox[]): LabelledPhoto => ({
  name,
  image: () => readImage(name),
  boxes,
});

/** Finds each entry's picture. One that is labelled in several formats keeps the first of them. */
async function gatherPhotos(formats: readonly Entry[][], { onWarning, onProgress }: LabelOptions) {
  const ranked = formats
    .flatMap((entries, rank) =>
      entries.map((entry) => ({ entry, rank: entry.unlabelled ? formats.length : rank })),
    )
    .sort((a, b) => a.rank - b.rank);
  const find = createFinder();
  const inspected = mapInOrder(ranked, FILES_AT_ONCE, async ({ entry, rank }) => {
    const name = await find(entry);
    return { entry, rank, name, header: await readHeader(name) };
  });
  const photos = new Map<
    string,
    { entry: Entry; rank: number; name: string; boxes?: readonly LabelledBox[] }
  >();
  for await (const { entry, rank, name, header } of inspected) {
    onProgress?.({ step: "Checking the pictures", fraction: photos.size / ranked.length });
    const earlier = photos.get(resolve(name));
    if (earlier && (earlier.rank < rank || entry.unlabelled)) continue;
    if (earlier && describeEntry(earlier.entry) !== describeEntry(entry))
      throw new Error(
        `Both ${describeEntry(earlier.entry)} and ${describeEntry(entry)} lead to the picture ${name}.`,
      );
    const placed = placeBoxes(entry, header, (fault) => onWarning?.(`${name} ${fault}.`));
    // A picture that is listed twice must not serve as background under the boxes of its other listing.
    const boxes = placed ? [...(earlier?.boxes ?? []), ...placed] : earlier?.boxes;
    photos.set(resolve(name), { entry, rank, name, boxes });
  }
  return [...photos.values()];
}

/**
 * Reads labels in COCO, LabelMe, Pascal VOC, YOLO or dlib imglab format, or a folder with pos/ and neg/ crops: see docs/labels.md.
 * Each photo's `name` is its path. Pictures are found and their headers checked now, and they are decoded when needed.
 * @throws Error of one sentence that names the file, and the box, that cannot be read.
 * @example
 * const photos = await readLabels("dataset", { split: "val", onWarning: console.warn });
 * for (const { name, boxes } of photos) console.log(name, boxes.length);
 */
export async function readLabels(path: string, options: LabelOptions = {}): Promise<LabelledPhoto[]> {
  checkOptions(options, ["split", "onWarning", "onProgress"]);
  const { split = "train", onWarning = () => {} } = options;
  const formats = await ((await isFolder(path)) ? readFolder : readFile)(path, { split, onWarning });
  if (formats.flat().every(({ unlabelled }) => unlabelled))
    throw new Error(`There are no labelled pictures in ${path}: expected ${EXPECTED}.`);
  const photos = await gatherPhotos(formats, options);
  const bare = photos.filter(({ entry }) => entry.unlabelled);
  if (bare.length > 0)
    onWarning(
      `Pictures with no label file count as background: ${bare.length} of them, such as ${bare[0].name}.`,
    );
  // Formats list their pictures in different orders, and training depends on the order.
  return photos
    .sort((a, b) => (a.name < b.name ? -1 : 1))
    .flatMap(({ name, boxes }) => (boxes ? [photoOf(name, boxes)] : []));
}

/** The pictures in a folder and below it, as photos in which there is nothing to find. @throws Error if there are none. */
export async function readBackgrounds(folder: string): Promise<LabelledPhoto[]> {
  const images = await listImages(folder, { recursive: true });
  if (images.length === 0) throw new Error(`There is no image in ${folder}.`);
  return images.map((name) => photoOf(name, []));
}
