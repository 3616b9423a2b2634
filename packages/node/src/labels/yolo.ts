// YOLO keeps a text file for each picture, with a line for each object.
import { basename, dirname, extname, join, resolve } from "node:path";
import type { LabelledBox } from "@svmface/train";
import { extensionOf, isFolder, listFiles, readAs } from "../files.js";
import { listImages } from "../list-images.js";
import { decodeText } from "../text.js";
import { type Entry, type Fields, fieldsOf, show, toNumber, toText } from "./entry.js";
import { indexPictures, twinOf } from "./find.js";
import { boundsOf, pointsOf } from "./outline.js";

export interface Classes {
  /** The name of each class, by its number. */
  readonly names: ReadonlyMap<number, string>;
  /** Whether keypoints follow each box. */
  readonly posed?: boolean;
}

const NAMES_FILE = /^(classes\.txt|_darknet\.labels|.*\.names|data(set)?\.ya?ml)$/i;

export const linesOf = (bytes: Uint8Array): string[] =>
  decodeText(bytes)
    .split(/\r\n?|\n/)
    .map((line) => line.trim());

export const isYaml = (path: string): boolean => /\.ya?ml$/i.test(path);

export async function readYaml(path: string): Promise<{ fields: Fields; classes: Classes }> {
  const { parse } = await import("yaml");
  return readAs(path, (bytes) => {
    const fields = fieldsOf(parse(decodeText(bytes), { logLevel: "error" }));
    const names = Object.entries(fieldsOf(fields.names)).map(
      ([key, name]) => [Number(key), toText(name, `class ${key}`)] as const,
    );
    return { fields, classes: { names: new Map(names), posed: fields.kpt_shape !== undefined } };
  });
}

/** The classes' names lie beside the labels, or up to two folders above them or above the folder called "labels". */
async function findClasses(folder: string): Promise<Classes> {
  const below = /[\\/]labels([\\/].*)$/.exec(resolve(folder))?.[1].split(/[\\/]/).length ?? 1;
  for (let up = 0; up <= below + 1; up++) {
    const files = await listFiles(join(folder, "../".repeat(up))).catch(() => []);
    const file = files.find((path) => NAMES_FILE.test(basename(path)));
    if (file && isYaml(file)) return (await readYaml(file)).classes;
    if (file) return readAs(file, (bytes) => ({ names: new Map(linesOf(bytes).filter(Boolean).entries()) }));
  }
  return { names: new Map() };
}

/** Whether the values after a box are keypoints: x, y, and a visibility of 0, 1 or 2. No polygon has a 2, or an odd count. */
function areKeypoints(values: readonly number[]): boolean {
  const flags = values.filter((_, i) => i % 3 === 2);
  const fits = values.length === 3 * flags.length && flags.every((flag) => [0, 1, 2].includes(flag));
  return fits && (flags.includes(2) || values.length % 2 === 1);
}

/** A line is a class, then a box's centre and sides or a polygon's corners, as shares of the picture's sides. */
function parseBoxes(bytes: Uint8Array, { names, posed }: Classes): LabelledBox[] {
  return linesOf(bytes).flatMap((line, i) => {
    if (line === "") return [];
    const fail = (fault: string) => new SyntaxError(`line ${i + 1} is ${show(line)}, but ${fault}`);
    const [index, ...values] = line.split(/\s+/).map((word) => toNumber(word, `a value on line ${i + 1}`));
    if (values.length < 4) throw fail("a box is a class, then x, y, width and height");
    // One value left over is a detector's confidence.
    const isBox = values.length < 6 || posed || areKeypoints(values.slice(4));
    const [x, y, width, height] = values;
    if ((isBox ? values.slice(0, 4) : values).some((value) => value > 2))
      throw fail("a box is in shares of the picture, from 0 to 1");
    if (names.size > 0 && !names.has(index)) throw fail(`class ${index} has no name`);
    const box = isBox ? { x: x - width / 2, y: y - height / 2, width, height } : boundsOf(pointsOf(values));
    return { ...box, ignore: false, label: names.get(index) ?? String(index) };
  });
}

async function firstWith(
  folders: readonly string[],
  list: (folder: string) => Promise<string[]>,
): Promise<string[]> {
  for (const folder of folders) {
    const files = (await isFolder(folder)) ? await list(folder) : [];
    if (files.length > 0) return files;
  }
  return [];
}

const listTexts = async (folder: string) =>
  (await listFiles(folder)).filter(
    (path) => extensionOf(path) === ".txt" && !NAMES_FILE.test(basename(path)),
  );

/** Notes, in any encoding, and lists of paths lie among the labels too. */
const holdsBoxes = (bytes: Buffer) =>
  /^\W*\d+\s+\d*\.\d/.test(bytes.toString("latin1", 0, 200).replaceAll("\0", ""));

/**
 * An entry for each picture, given the folder of YOLO labels or that of their pictures. If the `classes` are not known,
 * then nothing says that this is YOLO, and a folder with no labels has no entries.
 */
export async function readYoloFolder(folder: string, classes?: Classes): Promise<Entry[]> {
  const texts = await firstWith([twinOf(folder, /^images$/, "labels"), folder], listTexts);
  if (texts.length === 0 && !classes) return [];
  const places = [folder, twinOf(folder, /^labels$/, "images"), join(folder, "../images")];
  const images = await firstWith(texts.length > 0 ? places : [folder], listImages);
  const pictureNamed = indexPictures(images);
  const sources = new Map<string, string>();
  for (const text of texts) {
    const picture = pictureNamed(basename(text, extname(text)), text);
    if (picture) sources.set(picture, text);
    else if (await readAs(text, holdsBoxes))
      throw new Error(`Cannot find the picture that ${text} describes.`);
  }
  if (sources.size === 0 && !classes) return [];

  const known = classes ?? (await findClasses(dirname(texts[0])));
  const entries: Entry[] = [];
  for (const image of images) {
    const source = sources.get(image);
    const boxes = source ? await readAs(source, (bytes) => parseBoxes(bytes, known)) : [];
    entries.push({
      source: source ?? folder,
      names: [resolve(image)],
      boxes,
      units: "shares",
      unlabelled: !source,
    });
  }
  return entries;
}
