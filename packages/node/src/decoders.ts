import { readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { checkSize, type PixelImage } from "@svmface/image";

// Each library loads on first use, as either takes longer to load than a detection does.
export type Decoder = (bytes: Buffer) => Promise<PixelImage>;

export async function decodeWithSharp(bytes: Buffer): Promise<PixelImage> {
  const { default: sharp } = await import("sharp");
  const file = sharp(bytes, { autoOrient: true, failOn: "truncated", limitInputPixels: false });
  checkSize(await file.metadata());
  const { data, info } = await file
    .flatten({ background: "white" })
    .raw()
    .toBuffer({ resolveWithObject: true });
  return { data, width: info.width, height: info.height };
}

async function loadMagick() {
  const magick = await import("@imagemagick/magick-wasm");
  const binary = createRequire(import.meta.url).resolve("@imagemagick/magick-wasm/magick.wasm");
  await magick.initializeImageMagick(await readFile(binary));
  return magick;
}

let loadingMagick: ReturnType<typeof loadMagick> | undefined;

async function decodeWithMagick(bytes: Buffer): Promise<PixelImage> {
  loadingMagick ??= loadMagick();
  const { AlphaAction, ColorSpace, ImageMagick, MagickColors, MagickFormat, MagickImageInfo } =
    await loadingMagick;
  checkSize(MagickImageInfo.create(bytes));
  return ImageMagick.read(bytes, (image) => {
    image.autoOrient();
    image.backgroundColor = MagickColors.White;
    image.alpha(AlphaAction.Remove);
    image.colorSpace = ColorSpace.sRGB;
    image.depth = 8;
    return {
      data: image.write(MagickFormat.Rgb, (data) => data.slice()),
      width: image.width,
      height: image.height,
    };
  });
}

const each = (extensions: string, decoder: Decoder) =>
  extensions.split(" ").map((name): [string, Decoder] => [`.${name}`, decoder]);

/** The library for each file extension. */
export const DECODERS = new Map([
  ...each("jpg jpeg jfif png webp gif tif tiff avif", decodeWithSharp),
  ...each("bmp pbm pgm ppm pnm heic heif", decodeWithMagick),
]);
