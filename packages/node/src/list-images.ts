import { createReadStream } from "node:fs";
import { buffer } from "node:stream/consumers";
import { checkOptions } from "@svmface/checks";
import { decoderFor } from "./decoders.js";
import { extensionOf, listFolder, listTree, statOf } from "./files.js";

export interface ListOptions {
  /** Whether to look in the folders below it too. Default false. */
  readonly recursive?: boolean;
  /** Told, in a sentence, if folders are passed over. */
  readonly onWarning?: (message: string) => void;
}

const IMAGE_NAME = /\.(jpe?g|jpe|jfif|png|webp|gif|tiff?|avif|bmp|p[bgpn]m|hei[cf]|hif)$/i;

export const hasImageName = (path: string): boolean => IMAGE_NAME.test(path);

/** A file with no extension, as uploads are stored, is known by its first bytes. */
export async function isImage(path: string): Promise<boolean> {
  if (extensionOf(path) !== "") return hasImageName(path);
  if (!(await statOf(path))?.isFile()) return false;
  return buffer(createReadStream(path, { end: 31 })).then(
    (start) => decoderFor(start) !== undefined,
    () => false,
  );
}

/** The sorted paths of the files in a folder that are `wanted`. */
export async function listWhere(
  folder: string,
  wanted: (path: string) => Promise<boolean>,
  { recursive, onWarning }: ListOptions,
): Promise<string[]> {
  const { files, folders } = recursive
    ? { files: (await listTree(folder)).flatMap((each) => each.files), folders: [] }
    : await listFolder(folder);
  if (folders.length > 0) {
    const which =
      folders.length === 1 ? `The folder ${folders[0]} is` : `${folders.length} folders in ${folder} are`;
    onWarning?.(`${which} passed over: --recursive looks inside.`);
  }
  const paths: string[] = [];
  for (const file of files) if (await wanted(file)) paths.push(file);
  return paths.sort();
}

/**
 * The paths of the images in a folder, sorted. Hidden files are left out.
 * @throws Error of one sentence if the folder cannot be read.
 * @example
 * const paths = await listImages("photos", { recursive: true });
 */
export async function listImages(folder: string, options: ListOptions = {}): Promise<string[]> {
  checkOptions(options, ["recursive", "onWarning"]);
  return listWhere(folder, isImage, options);
}
