import { extname } from "node:path";
import type { PixelImage } from "@svmface/image";
import { checkSize } from "@svmface/image/internal";
import { DECODERS, type Header, SHARP } from "./decoders.js";
import { listFiles, readAs } from "./files.js";

export const extensionOf = (path: string): string => extname(path).toLowerCase();
export const isImage = (path: string): boolean => DECODERS.has(extensionOf(path));

const decoderOf = (path: string) => DECODERS.get(extensionOf(path)) ?? SHARP;

function notAnImage(cause: Error): never {
  throw new Error("it is not an image, or it is damaged", { cause });
}

async function inspectImage(path: string, bytes: Uint8Array): Promise<Header> {
  const header = await decoderOf(path).inspect(bytes).catch(notAnImage);
  checkSize(header);
  return header;
}

/** Decodes the bytes of the file at `path`. */
export async function decodeImage(path: string, bytes: Uint8Array): Promise<PixelImage> {
  const image = await decoderOf(path)
    .decode(bytes)
    .catch(async (cause) => {
      // If its size is the fault, this says so.
      await inspectImage(path, bytes);
      return notAnImage(cause);
    });
  checkSize(image);
  return image;
}

export const readHeader = (path: string): Promise<Header> =>
  readAs(path, (bytes) => inspectImage(path, bytes));

/**
 * Reads a picture as it is displayed: turned by its EXIF orientation, on white where it is transparent, in 8-bit RGB.
 * Takes JPEG, PNG, WebP, GIF, TIFF, AVIF, HEIC, BMP and PBM/PGM/PPM.
 * @throws Error of one sentence if the file is missing, is no image, is damaged, or is past `IMAGE_LIMITS`.
 */
export const readImage = (path: string): Promise<PixelImage> =>
  readAs(path, (bytes) => decodeImage(path, bytes));

/** The paths of the images in a folder, sorted. Hidden files and other folders are left out. */
export const listImages = async (folder: string): Promise<string[]> =>
  (await listFiles(folder)).filter(isImage);
