// A YOLO data.yaml says where each split's pictures are: in folders, or in text files that list them.
import { existsSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { isFolder, listTree, readAs } from "../files.js";
import { type Entry, type Settings, show } from "./entry.js";
import { tailsOf, toSlashes } from "./find.js";
import { chooseSplit, splitNamed } from "./splits.js";
import { type Classes, linesOf, readYaml, readYoloFolder } from "./yolo.js";

/** Where a path leads from one of the `roots`. It is often another machine's, and Roboflow writes a ../ too many. */
function locate(listed: unknown, roots: readonly string[]): string | undefined {
  if (typeof listed !== "string" || listed.trim() === "") return undefined;
  const name = toSlashes(listed);
  return [name.replace(/^\.\.\//, ""), name, ...tailsOf(name)]
    .flatMap((each) => roots.map((root) => resolve(root, each)))
    .find((place) => existsSync(place));
}

async function openDescription(path: string) {
  const { fields, classes } = await readYaml(path);
  const home = dirname(path);
  const roots = typeof fields.path === "string" ? [resolve(home, toSlashes(fields.path)), home] : [home];
  return { fields, classes, roots };
}

/** The splits that a YAML file lists, and of which something is there. */
export async function locateSplits(path: string): Promise<Set<string>> {
  const { fields, roots } = await openDescription(path);
  const isThere = (name: string) => [fields[name]].flat().some((listed) => locate(listed, roots));
  return new Set(Object.keys(fields).filter((name) => splitNamed(name) && isThere(name)));
}

async function readTree(root: string, classes: Classes): Promise<Entry[]> {
  const entries: Entry[][] = [];
  for (const { folder } of await listTree(root)) entries.push(await readYoloFolder(folder, classes));
  return entries.flat();
}

async function readList(path: string, roots: readonly string[], classes: Classes): Promise<Entry[]> {
  const pictures = new Set<string>();
  for (const line of (await readAs(path, linesOf)).filter(Boolean)) {
    const picture = locate(line, [dirname(path), ...roots]);
    if (!picture) throw new Error(`Cannot find the picture ${JSON.stringify(line)} that ${path} lists.`);
    pictures.add(picture);
  }
  const entries: Entry[][] = [];
  for (const folder of new Set([...pictures].map((picture) => dirname(picture))))
    entries.push(await readYoloFolder(folder, classes));
  return entries.flat().filter(({ names }) => pictures.has(names[0]));
}

/** Reads one of the splits that a data.yaml lists. */
export async function readYoloSplit(path: string, { split, onWarning }: Settings): Promise<Entry[]> {
  const { fields, classes, roots } = await openDescription(path);
  const listed = Object.keys(fields).filter((name) => fields[name] && (name === split || splitNamed(name)));
  const chosen = chooseSplit(split, listed, path, onWarning) ?? split;
  // By picture, as two of the places may overlap.
  const entries = new Map<string, Entry>();
  for (const name of [fields[chosen]].flat()) {
    const place = locate(name, roots);
    if (!place)
      throw new Error(
        `Cannot read ${path}: its "${chosen}" is ${show(name)}, but must be a folder of pictures or a list of them.`,
      );
    const found = await ((await isFolder(place))
      ? readTree(place, classes)
      : readList(place, roots, classes));
    for (const entry of found)
      if (entries.get(entry.names[0])?.unlabelled ?? true) entries.set(entry.names[0], entry);
  }
  return [...entries.values()];
}
