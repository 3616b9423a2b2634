import { existsSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import type { TaskOptions } from "@svmface/kernel";
import { mapInOrder } from "@svmface/kernel/internal";
import type { LabelledBox, LabelledPhoto } from "@svmface/train";
import { isFolder, listFiles } from "../files.js";
import { extensionOf, listImages, readHeader, readImage } from "../images.js";
import { readCoco } from "./coco.js";
import type { Entry } from "./entry.js";
import { createFinder } from "./find.js";
import { placeBoxes } from "./place.js";
import { readXml } from "./xml.js";
import { isYaml, readYolo, readYoloSplit } from "./yolo.js";

export interface LabelOptions extends Pick<TaskOptions, "onProgress"> {
  /** Which of the lists in a YOLO data.yaml to read. Default "train". */
  readonly split?: string;
  /** Told, in a sentence, of each picture whose labels are scaled or set aside. */
  readonly onWarning?: (message: string) => void;
}

type Settings = Required<Omit<LabelOptions, "onProgress">>;

/** Where a data set's root keeps its label files. */
const SUBFOLDERS = ["Annotations", "annotations", "labels", "obj_train_data"];
const HEADERS_AT_ONCE = 8;
const WHOLE: LabelledBox = { x: 0, y: 0, width: 1, height: 1, ignore: false };

/** An entry for each picture in a folder, with the same boxes in shares. */
async function readCrops(source: string, boxes: LabelledBox[]): Promise<Entry[]> {
  const images = await listImages(source);
  return images.map((image) => ({ source, names: [resolve(image)], boxes, units: "shares" }));
}

const readFile = async (path: string, { split, onWarning }: Settings): Promise<Entry[]> => {
  if (isYaml(path)) return readYoloSplit(path, split, onWarning);
  if (extensionOf(path) === ".xml") return (await readXml(path)).entries;
  if (extensionOf(path) === ".txt")
    throw new Error(`Cannot read ${path}: for YOLO labels, name their folder.`);
  return readCoco(path);
};

const severalIn = (folder: string, files: readonly string[]) =>
  new Error(
    `There are several label files in ${folder}, so name one: ${files
      .slice(0, 5)
      .map((file) => basename(file))
      .join(", ")}.`,
  );

async function readXmlFiles(folder: string, files: readonly string[]): Promise<Entry[]> {
  const all: Entry[][] = [];
  for await (const { format, entries } of mapInOrder(files, HEADERS_AT_ONCE, readXml)) {
    // These would be a training set and a test set, which must not be mixed.
    if (format === "imglab" && files.length > 1) throw severalIn(folder, files);
    all.push(entries);
  }
  return all.flat();
}

async function readFolder(folder: string, settings: Settings): Promise<Entry[]> {
  const [positives, negatives] = [join(folder, "pos"), join(folder, "neg")];
  if (await isFolder(positives))
    return [
      ...(await readCrops(positives, [WHOLE])),
      ...(existsSync(negatives) ? await readCrops(negatives, []) : []),
    ];

  const files = await listFiles(folder);
  const [xml, json] = [".xml", ".json"].map((type) => files.filter((file) => extensionOf(file) === type));
  if (xml.length > 0) return readXmlFiles(folder, xml);
  const yolo = await readYolo(folder, settings.onWarning);
  if (yolo.length > 0) return yolo;
  for (const subfolder of SUBFOLDERS.map((name) => join(folder, name))) {
    const entries = (await isFolder(subfolder)) ? await readFolder(subfolder, settings) : [];
    if (entries.length > 0) return entries;
  }
  const candidates = json.length > 0 ? json : files.filter(isYaml);
  if (candidates.length > 1) throw severalIn(folder, candidates);
  return candidates.length > 0 ? readFile(candidates[0], settings) : [];
}

const photoOf = (name: string, boxes: readonly LabelledBox[]): LabelledPhoto => ({
  name,
  image: () => readImage(name),
  boxes,
});

/**
 * Reads labels in COCO, Pascal VOC, YOLO or dlib imglab format, or a folder with pos/ and neg/ crops: see docs/labels.md.
 * Each photo's `name` is its path. Pictures are found and their headers checked now, and they are decoded when needed.
 * @throws Error of one sentence that names the file, and the box, that cannot be read.
 */
export async function readLabels(
  path: string,
  { split = "train", onWarning = () => {}, onProgress }: LabelOptions = {},
): Promise<LabelledPhoto[]> {
  const entries = await ((await isFolder(path)) ? readFolder : readFile)(path, { split, onWarning });
  if (entries.length === 0)
    throw new Error(
      `There are no labelled pictures in ${path}: expected COCO, Pascal VOC, YOLO, imglab, or pos/ and neg/.`,
    );
  const find = createFinder();
  const inspected = mapInOrder(entries, HEADERS_AT_ONCE, async (entry) => {
    const name = await find(entry);
    return { entry, name, header: await readHeader(name) };
  });
  // A picture that is listed twice must not serve as background under the boxes of its other listing.
  const photos = new Map<string, readonly LabelledBox[]>();
  for await (const { entry, name, header } of inspected) {
    onProgress?.({ step: "Checking the pictures", fraction: photos.size / entries.length });
    const boxes = placeBoxes(entry, header, (fault) => onWarning(`${name} ${fault}.`));
    if (boxes) photos.set(name, [...(photos.get(name) ?? []), ...boxes]);
  }
  // Formats list their pictures in different orders, and training depends on the order.
  return [...photos.keys()].sort().map((name) => photoOf(name, photos.get(name) ?? []));
}

/** The pictures in a folder, as photos in which there is nothing to find. @throws Error if there are none. */
export async function readBackgrounds(folder: string): Promise<LabelledPhoto[]> {
  const images = await listImages(folder);
  if (images.length === 0) throw new Error(`There is no image in ${folder}.`);
  return images.map((name) => photoOf(name, []));
}
