import { readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import type { PixelImage, Size } from "@svmface/image";
import type { Sharp } from "sharp";

/** A picture's size as it is stored, and its EXIF orientation from 1 to 8. */
export interface Header extends Size {
  readonly orientation: number;
}

export interface DecodeOptions {
  readonly maxPixels: number;
  /** Whether a picture with transparency comes as RGBA, rather than on white. */
  readonly keepAlpha?: boolean;
}

export interface Decoder {
  inspect(bytes: Buffer): Promise<Header>;
  /** Fails on a picture of too many pixels before it allocates them. */
  decode(bytes: Buffer, options: DecodeOptions): Promise<PixelImage>;
}

/** A fault of the installation, and not of the picture. */
export class MissingLibrary extends Error {}

/** Each library loads on first use, as either takes longer to load than a detection does. */
function loadOnce<Library>(name: string, load: () => Promise<Library>): () => Promise<Library> {
  let loading: Promise<Library> | undefined;
  return () => {
    loading ??= load().catch((cause) => {
      const reason = cause.message.split("\n")[0];
      throw new MissingLibrary(`the image library ${name} cannot be loaded (${reason})`, { cause });
    });
    return loading;
  };
}

export const loadSharp = loadOnce("sharp", async () => (await import("sharp")).default);

const loadMagick = loadOnce("@imagemagick/magick-wasm", async () => {
  const magick = await import("@imagemagick/magick-wasm");
  const binary = createRequire(import.meta.url).resolve("@imagemagick/magick-wasm/magick.wasm");
  await magick.initializeImageMagick(await readFile(binary));
  return magick;
});

/** Cameras and scanners store 8 to 14 bits in 16, which would be nearly black. This is the white of such a picture. */
function whiteFor(brightest: number): number {
  return brightest > 2 ** 14 ? 65535 : 2 ** Math.max(8, Math.ceil(Math.log2(brightest)));
}

async function openWithSharp(
  bytes: Buffer,
  maxPixels: number,
  failOn: "truncated" | "warning" = "truncated",
) {
  return (await loadSharp())(bytes, { autoOrient: true, failOn, limitInputPixels: maxPixels });
}

async function pixelsOf(file: Sharp, keepAlpha = false): Promise<PixelImage> {
  const { data, info } = await file
    .flatten(!keepAlpha && { background: "white" })
    .raw()
    .toBuffer({ resolveWithObject: true });
  return { data, width: info.width, height: info.height };
}

const SHARP: Decoder = {
  async inspect(bytes) {
    const sharp = await loadSharp();
    const { width, height, orientation = 1 } = await sharp(bytes, { limitInputPixels: false }).metadata();
    return { width, height, orientation };
  },
  async decode(bytes, { maxPixels, keepAlpha }) {
    const file = await openWithSharp(bytes, maxPixels);
    const { depth, hasAlpha } = await file.metadata();
    if (depth !== "ushort") return pixelsOf(file, keepAlpha);
    const colours = (await file.stats()).channels.slice(0, hasAlpha ? -1 : undefined);
    const white = whiteFor(Math.max(...colours.map(({ max }) => max)));
    return pixelsOf(file.linear(65535 / white), keepAlpha);
  },
};

const JPEG_END = Buffer.from([0xff, 0xd9]);

const JPEG: Decoder = {
  inspect: SHARP.inspect,
  decode: async (bytes, { maxPixels }) =>
    pixelsOf(await openWithSharp(bytes, maxPixels)).catch(async () =>
      // Some cameras leave out the end marker. If pixels are missing too, then adding it draws a warning.
      pixelsOf(await openWithSharp(Buffer.concat([bytes, JPEG_END]), maxPixels, "warning")),
    ),
};

const MAGICK: Decoder = {
  async inspect(bytes) {
    const { width, height, orientation } = (await loadMagick()).MagickImageInfo.create(bytes);
    return { width, height, orientation: orientation || 1 };
  },
  async decode(bytes, { maxPixels, keepAlpha }) {
    const { width, height } = await MAGICK.inspect(bytes);
    if (width * height > maxPixels) throw new RangeError("it has too many pixels");
    const { AlphaAction, ColorSpace, ImageMagick, MagickColors, MagickFormat } = await loadMagick();
    return ImageMagick.read(bytes, (image) => {
      image.autoOrient();
      image.backgroundColor = MagickColors.White;
      if (!keepAlpha) image.alpha(AlphaAction.Remove);
      image.colorSpace = ColorSpace.sRGB;
      image.depth = 8;
      const format = keepAlpha && image.hasAlpha ? MagickFormat.Rgba : MagickFormat.Rgb;
      return { data: image.write(format, (data) => data.slice()), width: image.width, height: image.height };
    });
  },
};

const NETPBM: Decoder = {
  inspect: MAGICK.inspect,
  decode(bytes, options) {
    // ImageMagick keeps only the top 8 bits, so it is told the true white in the header.
    const header = /^P[56](?:\s+(?:#.*\s+)*\d+){2}\s+(?:#.*\s+)*65535\s/.exec(
      bytes.toString("latin1", 0, 512),
    )?.[0];
    if (!header) return MAGICK.decode(bytes, options);
    let brightest = 0;
    for (let at = header.length; at + 1 < bytes.length; at += 2)
      brightest = Math.max(brightest, bytes.readUInt16BE(at));
    const truthful = Buffer.from(`${header.slice(0, -6)}${whiteFor(brightest)}\n`, "latin1");
    return MAGICK.decode(Buffer.concat([truthful, bytes.subarray(header.length)]), options);
  },
};

/** The library for each type of file, by its first bytes. */
const DECODERS: readonly (readonly [start: RegExp, decoder: Decoder])[] = [
  [/^\xff\xd8\xff/, JPEG],
  [/^(\x89PNG|GIF8|RIFF....WEBP|II[*+]\0|MM\0[*+]|....ftypavif)/s, SHARP],
  [/^(BM.{12}.\0\0\0|....ftyp(hei[cmsx]|hev[cx]|mif1|msf1|avis))/s, MAGICK],
  [/^P[1-6][\s#]/, NETPBM],
];

export function decoderFor(bytes: Buffer): Decoder | undefined {
  const start = bytes.toString("latin1", 0, 32);
  return DECODERS.find(([pattern]) => pattern.test(start))?.[1];
}

/** Whether a file is an animation, or has several pages. */
export async function hasSeveralPictures(bytes: Buffer): Promise<boolean> {
  const start = bytes.toString("latin1", 0, 12);
  // sharp counts the frames of neither of these.
  if (/^....ftyp(avis|msf1|hev[cx])/s.test(start)) return true;
  if (start.startsWith("\x89PNG")) return bytes.subarray(0, bytes.indexOf("IDAT")).includes("\0\0\0\bacTL");
  if (/^(BM|P\d)/.test(start)) return false;
  const { pages = 1 } = await (await loadSharp())(bytes).metadata();
  return pages > 1;
}
