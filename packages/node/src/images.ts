import { readdir } from "node:fs/promises";
import { extname, join } from "node:path";
import type { PixelImage } from "@svmface/image";
import { DECODERS, decodeWithSharp } from "./decoders.js";
import { fileError, readAs } from "./files.js";

export const extensionOf = (path: string) => extname(path).toLowerCase();

/**
 * Reads a picture as it is displayed: turned by its EXIF orientation, on white where it is transparent, in 8-bit RGB.
 * Takes JPEG, PNG, WebP, GIF, TIFF, AVIF, HEIC, BMP and PBM/PGM/PPM.
 * @throws Error of one sentence if the file is missing, is no image, is damaged, or is past `IMAGE_LIMITS`.
 */
export function readImage(path: string): Promise<PixelImage> {
  return readAs(path, (bytes) =>
    (DECODERS.get(extensionOf(path)) ?? decodeWithSharp)(bytes).catch((cause: Error) => {
      if (cause instanceof RangeError) throw cause;
      throw new Error("it is not an image, or it is damaged", { cause });
    }),
  );
}

/** The paths of the images in a folder, sorted. Hidden files and other folders are left out. */
export async function listImages(folder: string): Promise<string[]> {
  const entries = await readdir(folder, { withFileTypes: true }).catch((cause) => {
    throw fileError("read", folder, cause);
  });
  return entries
    .filter(
      (entry) => !entry.isDirectory() && !entry.name.startsWith(".") && DECODERS.has(extensionOf(entry.name)),
    )
    .map(({ name }) => join(folder, name))
    .sort();
}
