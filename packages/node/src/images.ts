import { readFile } from "node:fs/promises";
import { fileURLToPath } from "node:url";
import { isAnyArrayBuffer } from "node:util/types";
import { checkOptions, demandCount, describe } from "@svmface/checks";
import type { PixelImage } from "@svmface/image";
import { checkSize, IMAGE_LIMITS } from "@svmface/image/internal";
import { type DecodeOptions, decoderFor, type Header, MissingLibrary } from "./decoders.js";
import { fileError, readAs } from "./files.js";

/** A file's path, its `URL`, or its bytes. A string is always a path, so text from a stranger never starts a download. */
export type ImageSource = string | URL | Uint8Array | ArrayBuffer | Blob;

export interface ReadImageOptions {
  /** A picture with more pixels is refused from its header, before it is decoded. Default and at most: 2²⁸. */
  readonly maxPixels?: number;
}

function notAnImage(cause?: unknown): never {
  throw cause instanceof MissingLibrary
    ? cause
    : new Error("it is not an image, or it is damaged", { cause });
}

async function inspectImage(bytes: Buffer, maxPixels: number = IMAGE_LIMITS.pixels): Promise<Header> {
  const header = await (decoderFor(bytes) ?? notAnImage()).inspect(bytes).catch(notAnImage);
  checkSize(header);
  if (header.width * header.height > maxPixels)
    throw new RangeError(
      `an image of ${header.width}×${header.height} is past maxPixels, which is ${maxPixels}`,
    );
  return header;
}

/** Decodes a file's bytes. @throws Error in words that complete "Cannot read FILE:". */
export async function decodeImage(
  file: Uint8Array,
  options: Partial<DecodeOptions> = {},
): Promise<PixelImage> {
  const bytes = Buffer.from(file.buffer, file.byteOffset, file.byteLength);
  const maxPixels = Math.min(options.maxPixels ?? Infinity, IMAGE_LIMITS.pixels);
  const decoder = decoderFor(bytes) ?? notAnImage();
  const image = await decoder.decode(bytes, { ...options, maxPixels }).catch(async (cause) => {
    // If its size is the fault, this says so.
    await inspectImage(bytes, maxPixels);
    return notAnImage(cause);
  });
  checkSize(image);
  return image;
}

export const readHeader = (path: string): Promise<Header> => readAs(path, inspectImage);

async function download(url: URL): Promise<Uint8Array> {
  if (url.username || url.password) throw new Error("a URL must not hold a name or a password");
  const response = await fetch(url).catch((error) => {
    throw error.cause ?? error;
  });
  if (response.ok) return new Uint8Array(await response.arrayBuffer());
  await response.body?.cancel();
  throw new Error(`the server answered ${response.status} ${response.statusText}`.trim());
}

/** What to call a source in an error, and how to get its bytes. A URL's query may hold a key, so it is left out. */
function openSource(source: ImageSource): [name: string, load: () => Uint8Array | Promise<Uint8Array>] {
  if (typeof source === "string") return [source, () => readFile(source)];
  if (source instanceof URL) {
    if (source.protocol === "file:") return openSource(fileURLToPath(source));
    const name = source.host
      ? `${source.protocol}//${source.host}${source.pathname}`
      : `the ${source.protocol} URL`;
    return [name, () => download(source)];
  }
  if (ArrayBuffer.isView(source)) return ["the image", () => source];
  if (isAnyArrayBuffer(source)) return ["the image", () => new Uint8Array(source)];
  if (source instanceof Blob) return ["the image", async () => new Uint8Array(await source.arrayBuffer())];
  throw new TypeError(`readImage takes a path, a URL or a file's bytes, but got ${describe(source)}.`);
}

/**
 * Reads a picture as it is displayed: turned by its EXIF orientation, on white where it is transparent, in 8-bit RGB.
 * Takes JPEG, PNG, WebP, GIF, TIFF, AVIF, HEIC, BMP and PBM/PGM/PPM, and knows them by their content.
 * @throws Error of one sentence if the file is missing, is no image, is damaged, or has too many pixels.
 * @example
 * const photo = await readImage("photo.jpg");
 * const upload = await readImage(await request.arrayBuffer(), { maxPixels: 25e6 });
 */
export async function readImage(source: ImageSource, options: ReadImageOptions = {}): Promise<PixelImage> {
  checkOptions(options, ["maxPixels"]);
  if (options.maxPixels !== undefined) demandCount("maxPixels", options.maxPixels);
  const [name, load] = openSource(source);
  try {
    return await decodeImage(await load(), options);
  } catch (cause) {
    throw fileError("read", name, cause);
  }
}
