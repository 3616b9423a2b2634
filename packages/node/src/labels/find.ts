// Label files name their pictures as the labelling machine saw them: by paths that no longer exist, with backslashes, in any case.
import { existsSync } from "node:fs";
import { basename, dirname, extname, isAbsolute, join, posix } from "node:path";
import { isImage, listImages } from "../images.js";
import type { Entry } from "./entry.js";

export const toSlashes = (path: string): string => path.replaceAll("\\", "/");

/** Names that Windows or macOS would take for the same have the same key. */
const keyOf = (name: string) => name.trim().normalize().toLowerCase();

export const stemOf = (path: string): string => keyOf(basename(path, extname(path)));

/** Where the tools keep the pictures of a label file. COCO's instances_val2017.json belongs to ../val2017. */
function foldersFor(source: string): string[] {
  const split = basename(source, extname(source)).split("_").at(-1) as string;
  const places = [".", "images", "../JPEGImages", `../${split}`, `../images/${split}`, "../images", ".."];
  return places.map((place) => join(dirname(source), place));
}

/** The path, then the same without its first folder, and so on. */
function tailsOf(path: string): string[] {
  const parts = path.split("/").filter(Boolean);
  return parts.map((_, i) => parts.slice(i).join("/"));
}

/** Returns a function that finds an entry's picture, or throws an error that names it. Each folder is listed once. */
export function createFinder(): (entry: Entry) => Promise<string> {
  const listings = new Map<string, Promise<Map<string, string>>>();

  async function list(folder: string) {
    const images = await listImages(folder).catch(() => []);
    // Of equal keys the last wins: the exact name, then the name in any case, then its stem.
    const keys = [stemOf, (path: string) => keyOf(basename(path)), (path: string) => `/${basename(path)}`];
    return new Map(keys.flatMap((key) => images.map((path) => [key(path), path])));
  }

  async function lookUp(folder: string, name: string): Promise<string | undefined> {
    if (!listings.has(folder)) listings.set(folder, list(folder));
    const listing = await listings.get(folder);
    return listing?.get(`/${name}`) ?? listing?.get(keyOf(name));
  }

  return async ({ source, names }) => {
    for (const name of names.map(toSlashes)) {
      if (isAbsolute(name) && isImage(name) && existsSync(name)) return name;
      for (const tail of tailsOf(name)) {
        for (const folder of foldersFor(source)) {
          const found = await lookUp(join(folder, posix.dirname(tail)), posix.basename(tail));
          if (found) return found;
        }
      }
    }
    throw new Error(
      `Cannot find the picture ${JSON.stringify(names[1] ?? names[0])} that ${source} describes.`,
    );
  };
}
