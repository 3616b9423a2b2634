// Finds the labels in a folder and all below it, however their tool laid them out.
import { basename, dirname, extname, join, relative, resolve, sep } from "node:path";
import { mapInOrder } from "@svmface/kernel/internal";
import type { LabelledBox } from "@svmface/train";
import { extensionOf, isFolder, listFiles, listTree } from "../files.js";
import { listImages } from "../list-images.js";
import { type Entry, FILES_AT_ONCE, FORMATS, type LabelFile, type Settings } from "./entry.js";
import { readJson } from "./json.js";
import { chooseSplit, splitNamed } from "./splits.js";
import { readXml } from "./xml.js";
import { isYaml, readYoloFolder } from "./yolo.js";
import { locateSplits, readYoloSplit } from "./yolo-splits.js";

const WHOLE: LabelledBox = { x: 0, y: 0, width: 1, height: 1, ignore: false };

/** The reader for each extension. */
export const READERS = new Map([
  [".xml", readXml],
  [".json", readJson],
]);

/** In these formats, one file is a whole data set. */
const isWholeSet = ({ format }: LabelFile) => format === "COCO" || format === "imglab";

function severalIn(folder: string, paths: readonly string[]): Error {
  const names = [...new Set(paths.map((path) => relative(folder, path) || "."))].slice(0, 5);
  return new Error(`There are several sets of labels in ${folder}, so name one: ${names.join(", ")}.`);
}

/** If a folder has pos/: each picture in that is one whole box, and those in neg/ have none. */
async function readCrops(path: string): Promise<LabelFile | undefined> {
  const read = async (name: string, boxes: LabelledBox[]): Promise<Entry[]> => {
    const source = join(path, name);
    const images = (await isFolder(source)) ? await listImages(source, { recursive: true }) : [];
    return images.map((image) => ({ source, names: [resolve(image)], boxes, units: "shares" }));
  };
  if (!(await isFolder(join(path, "pos")))) return undefined;
  return { format: "crops", path, entries: [...(await read("pos", [WHOLE])), ...(await read("neg", []))] };
}

async function findLabelFiles(root: string): Promise<LabelFile[]> {
  const tree = await listTree(root);
  const found: (LabelFile | undefined)[] = [];
  const paths = tree.flatMap(({ files }) => files);
  const read = async (path: string) => READERS.get(extensionOf(path))?.(path);
  for await (const file of mapInOrder(paths, FILES_AT_ONCE, read)) found.push(file);
  // YOLO's folder of labels and its folder of pictures both lead to the same entries.
  const seen = new Set<string>();
  for (const { folder } of tree) {
    const entries = await readYoloFolder(folder);
    const source = entries.find(({ unlabelled }) => !unlabelled)?.source;
    if (!source || seen.has(resolve(source))) continue;
    seen.add(resolve(source));
    found.push({ format: "YOLO", path: folder, entries });
  }
  for (const { folder } of tree) if (splitNamed(basename(folder))) found.push(await readCrops(folder));
  return found.filter((file) => file !== undefined);
}

/** The split that a file's folders name; or its own name, as in instances_val2017.json. */
function splitOf(root: string, file: LabelFile): string | undefined {
  const words = isWholeSet(file) ? basename(file.path, extname(file.path)).split(/[-_. ]/) : [];
  return [...relative(root, file.path).split(sep), ...words].map(splitNamed).find(Boolean);
}

function keepSplit(root: string, files: LabelFile[], { split, onWarning }: Settings): LabelFile[] {
  const splits = files.map((file) => splitOf(root, file));
  const present = [...new Set(splits)];
  // A folder called "train" among "bus" and "car" is no split.
  if (present.length === 1 || present.every((each) => each === undefined || each === "train")) return files;
  const chosen = present.includes(undefined)
    ? undefined
    : chooseSplit(split, present as string[], root, onWarning);
  if (chosen) return files.filter((_, i) => splits[i] === chosen);
  const placeOf = (file: LabelFile) =>
    file.format === "Pascal VOC" || file.format === "LabelMe" ? dirname(file.path) : file.path;
  throw severalIn(root, files.map(placeOf));
}

/** The entries of each format that a folder holds, in the order of `FORMATS`. */
export async function readFolder(root: string, settings: Settings): Promise<Entry[][]> {
  const crops = await readCrops(root);
  if (crops) return [crops.entries];

  const descriptions: string[] = [];
  for (const path of (await listFiles(root)).filter(isYaml))
    if ((await locateSplits(path)).size > 0) descriptions.push(path);
  if (descriptions.length > 1) throw severalIn(root, descriptions);
  if (descriptions.length === 1) return [await readYoloSplit(descriptions[0], settings)];

  const files = keepSplit(root, await findLabelFiles(root), settings);
  const sets = files.filter(isWholeSet).map(({ path }) => path);
  // Side by side, these are versions or splits of one another.
  if (new Set(sets.map((path) => dirname(path))).size < sets.length) throw severalIn(root, sets);
  return FORMATS.map((format) => files.flatMap((file) => (file.format === format ? file.entries : [])));
}
