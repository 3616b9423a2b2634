// Label files name their pictures as the labelling machine saw them: by paths that no longer exist, with backslashes, in any case.
import { basename, dirname, extname, isAbsolute, join, posix, relative, resolve, sep } from "node:path";
import { statOf } from "../files.js";
import { isImage, listImages } from "../list-images.js";
import type { Entry } from "./entry.js";

export const toSlashes = (path: string): string => path.replaceAll("\\", "/");

/** Names that Windows or macOS would take for the same have the same key. */
const keyOf = (name: string) => name.trim().normalize().toLowerCase();
const stemOf = (path: string) => basename(path, extname(path));

/**
 * The names to try for the picture of a file that describes just one. The names `inside` it go stale when a photo and
 * its labels are renamed, so those that differ from its own name come last.
 */
export function namesBeside(source: string, inside: readonly unknown[]): string[] {
  const names = inside
    .filter((name): name is string => typeof name === "string" && name !== "")
    .map(toSlashes);
  const own = stemOf(source);
  const agreeing = names.filter((name) => keyOf(stemOf(name)) === keyOf(own));
  return [...agreeing.map((name) => posix.basename(name)), own, ...names];
}

/** The folder whose path has `to` in place of the last name that matches `from`. */
export function twinOf(folder: string, from: RegExp, to: string): string {
  const parts = resolve(folder).split(sep);
  const last = parts.findLastIndex((part) => from.test(part));
  return last < 0 ? folder : join(folder, relative(folder, parts.with(last, to).join(sep)));
}

/** Where the tools keep the pictures of a label file. COCO's instances_val2017.json belongs to ../val2017. */
function foldersFor(source: string): string[] {
  const [home, split] = [dirname(source), stemOf(source).split("_").at(-1)];
  const near = (...places: string[]) => places.map((place) => join(home, place));
  const twin = (name: string) => twinOf(home, /^(annotations?|labels|xmls?)$/i, name);
  const apart = near("../JPEGImages", `../${split}`, `../images/${split}`);
  return [
    ...new Set([
      ...near(".", "images"),
      twin("JPEGImages"),
      ...apart,
      twin("images"),
      ...near("../images", ".."),
    ]),
  ];
}

/** The path, then the same without its first folder, and so on. */
export function tailsOf(path: string): string[] {
  const parts = path.split("/").filter(Boolean);
  return parts.map((_, i) => parts.slice(i).join("/"));
}

/**
 * Returns a function that picks one of a folder's pictures: by its name, or else by its name without the extension; as
 * it is spelt, or else in any case. That throws if two fit equally well.
 */
export function indexPictures(
  paths: readonly string[],
): (name: string, source: string) => string | undefined {
  const indices = [(path: string) => basename(path), stemOf].flatMap((nameOf) =>
    [String, keyOf].map((spell) => {
      const index = new Map<string, string[]>();
      for (const path of paths)
        index.set(spell(nameOf(path)), [...(index.get(spell(nameOf(path))) ?? []), path]);
      return (name: string) => index.get(spell(name));
    }),
  );
  return (name, source) => {
    const [picture, rival] = indices.map((lookUp) => lookUp(name)).find(Boolean) ?? [];
    if (rival) throw new Error(`Cannot tell whether ${source} describes ${picture} or ${rival}.`);
    return picture;
  };
}

/** Returns a function that finds an entry's picture, or throws an error that names it. Each folder is listed once. */
export function createFinder(): (entry: Entry) => Promise<string> {
  const listings = new Map<string, Promise<ReturnType<typeof indexPictures>>>();

  function indexOf(folder: string) {
    const listing =
      listings.get(folder) ??
      listImages(folder)
        .catch(() => [])
        .then(indexPictures);
    listings.set(folder, listing);
    return listing;
  }

  return async ({ source, names }) => {
    for (const name of names.map(toSlashes)) {
      if (isAbsolute(name) && (await statOf(name)) && (await isImage(name))) return name;
      const folders = foldersFor(source);
      for (const tail of tailsOf(name)) {
        for (const folder of folders) {
          const found = (await indexOf(join(folder, posix.dirname(tail))))(posix.basename(tail), source);
          if (found) return found;
        }
      }
    }
    throw new Error(`Cannot find the picture ${JSON.stringify(names.at(-1))} that ${source} describes.`);
  };
}
