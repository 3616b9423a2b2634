import type { Image } from "@svmface/image";
import { checkImage } from "@svmface/image/internal";
import type { Sharp } from "sharp";
import { loadSharp } from "./decoders.js";
import { extensionOf, fileError } from "./files.js";
import { type MediaKind, signatureFor } from "./signature.js";

/** The library's defaults suit thumbnails, and would spoil a copy that is to stand in for its photo. */
const jpeg = (picture: Sharp) => picture.flatten({ background: "white" }).jpeg({ quality: 92 });
const tiff = (picture: Sharp) => picture.tiff({ compression: "lzw" });

const ENCODERS = new Map<string, (picture: Sharp) => Sharp>([
  [".jpg", jpeg],
  [".jpeg", jpeg],
  [".png", (picture) => picture.png()],
  [".webp", (picture) => picture.webp({ quality: 90 })],
  [".gif", (picture) => picture.gif()],
  [".tif", tiff],
  [".tiff", tiff],
  [".avif", (picture) => picture.avif({ quality: 70 })],
]);

/** Whether `writeImage` knows the format that a path's extension names. */
export const canWriteImage = (path: string): boolean => ENCODERS.has(extensionOf(path));

/** An image as the start of a pipeline of sharp's. It has no metadata. */
export async function toSharp(image: Image): Promise<Sharp> {
  const { data, width, height, channels } = checkImage(image);
  return (await loadSharp())(data, {
    raw: { width, height, channels: channels as 1 | 3 | 4 },
    limitInputPixels: false,
  });
}

/** The bytes of a file of the type that the path's extension names. @throws Error of one sentence that names the file. */
export async function encodeAs(kind: MediaKind, path: string, picture: Sharp): Promise<Uint8Array> {
  const encode = ENCODERS.get(extensionOf(path));
  if (!encode)
    throw new Error(`Cannot write ${path}: end its name in one of ${[...ENCODERS.keys()].join(" ")}.`);
  try {
    return Buffer.concat([await encode(picture).toBuffer(), signatureFor(path, kind)]);
  } catch (cause) {
    throw fileError("write", path, cause);
  }
}
