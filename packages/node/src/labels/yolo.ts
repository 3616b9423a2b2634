import { existsSync } from "node:fs";
import { basename, dirname, join, resolve, sep } from "node:path";
import type { LabelledBox } from "@svmface/train";
import { isFolder, listFiles, readAs } from "../files.js";
import { extensionOf, listImages } from "../images.js";
import { decodeText, type Entry, type Fields, fieldsOf, show, toNumber, toText } from "./entry.js";
import { stemOf, toSlashes } from "./find.js";

/** The name of each class, by its number. */
type Names = ReadonlyMap<number, string>;

const NAMES_FILE = /^(classes\.txt|_darknet\.labels|.*\.names|data(set)?\.ya?ml)$/i;
const linesOf = (bytes: Uint8Array) =>
  decodeText(bytes)
    .split(/\r\n?|\n/)
    .map((line) => line.trim());

export const isYaml = (path: string): boolean => /\.ya?ml$/i.test(path);

async function readYaml(path: string): Promise<Fields & { names: Names }> {
  const { parse } = await import("yaml");
  return readAs(path, (bytes) => {
    const fields = fieldsOf(parse(decodeText(bytes), { logLevel: "error" }));
    const names = Object.entries(fieldsOf(fields.names)).map(
      ([key, name]) => [Number(key), toText(name, `class ${key}`)] as const,
    );
    return { ...fields, names: new Map(names) };
  });
}

/** The classes' names lie beside the labels, or up to two folders above. */
async function findNames(folder: string): Promise<Names> {
  for (const place of [folder, join(folder, ".."), join(folder, "../..")]) {
    const file = (await listFiles(place).catch(() => [])).find((path) => NAMES_FILE.test(basename(path)));
    if (file && isYaml(file)) return (await readYaml(file)).names;
    if (file) return readAs(file, (bytes) => new Map(linesOf(bytes).filter(Boolean).entries()));
  }
  return new Map();
}

/** A line is a class, then the centre and the sides as shares of the picture's. */
function parseBoxes(bytes: Uint8Array, names: Names): LabelledBox[] {
  return linesOf(bytes).flatMap((line, i) => {
    if (line === "") return [];
    const words = line.split(/\s+/);
    const fail = (fault: string) => new SyntaxError(`line ${i + 1} is ${show(line)}, but ${fault}`);
    // A sixth value is a detector's confidence.
    if (words.length !== 5 && words.length !== 6) throw fail("a box is a class, then x, y, width and height");
    const [index, x, y, width, height] = words.map((word) => toNumber(word, `a value on line ${i + 1}`));
    if (Math.max(x, y, width, height) > 2) throw fail("a box is in shares of the picture, from 0 to 1");
    if (names.size > 0 && !names.has(index)) throw fail(`class ${index} has no name`);
    return {
      x: x - width / 2,
      y: y - height / 2,
      width,
      height,
      ignore: false,
      label: names.get(index) ?? String(index),
    };
  });
}

/** The folder whose path has `to` in place of the last `from`. */
function twinOf(folder: string, from: string, to: string): string {
  const parts = resolve(folder).split(sep);
  return parts.includes(from) ? parts.with(parts.lastIndexOf(from), to).join(sep) : folder;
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

/** Reads YOLO labels, given the folder of the labels or that of the pictures. There are no entries if it holds no such labels. */
export async function readYolo(
  folder: string,
  warn: (message: string) => void,
  known?: Names,
): Promise<Entry[]> {
  const texts = await firstWith([twinOf(folder, "images", "labels"), folder], listTexts);
  const images = await firstWith(
    [folder, twinOf(folder, "labels", "images"), join(folder, "../images")],
    listImages,
  );
  const stems = new Set(images.map(stemOf));
  const labelFiles = new Map<string, string>();
  for (const text of texts) {
    // Notes and lists of paths lie among the labels too.
    const holdsBoxes = (bytes: Uint8Array) => /^\s*\d+\s+\d*\.\d/.test(decodeText(bytes));
    if (stems.has(stemOf(text))) labelFiles.set(stemOf(text), text);
    else if (await readAs(text, holdsBoxes))
      throw new Error(`Cannot find the picture that ${text} describes.`);
  }
  if (labelFiles.size === 0) return [];

  const names = known ?? (await findNames(dirname(texts[0])));
  const entries: Entry[] = [];
  for (const image of images) {
    const source = labelFiles.get(stemOf(image));
    const boxes = source ? await readAs(source, (bytes) => parseBoxes(bytes, names)) : [];
    entries.push({ source: source ?? folder, names: [resolve(image)], boxes, units: "shares" });
  }
  const bare = images.filter((image) => !labelFiles.has(stemOf(image)));
  if (bare.length > 0)
    warn(`Pictures with no label file count as background: ${bare.length} of them, such as ${bare[0]}.`);
  return entries;
}

/** Reads the folders that a data.yaml lists under `split`. */
export async function readYoloSplit(
  path: string,
  split: string,
  warn: (message: string) => void,
): Promise<Entry[]> {
  const { names, ...fields } = await readYaml(path);
  const entries: Entry[] = [];
  for (const listed of [fields[split]].flat()) {
    const name = typeof listed === "string" ? toSlashes(listed) : undefined;
    const root = resolve(dirname(path), typeof fields.path === "string" ? toSlashes(fields.path) : "");
    // `path` often names another machine's folder, and Roboflow writes a ../ too many.
    const places = name
      ? [
          resolve(root, name),
          resolve(dirname(path), name),
          resolve(dirname(path), name.replace(/^\.\.\//, "")),
        ]
      : [];
    const folder = places.find((place) => existsSync(place));
    if (!folder || !(await isFolder(folder)))
      throw new Error(
        `Cannot read ${path}: its "${split}" is ${show(listed)}, but must be a folder of pictures.`,
      );
    for (const entry of await readYolo(folder, warn, names)) entries.push(entry);
  }
  return entries;
}
