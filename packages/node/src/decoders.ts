import { readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import type { PixelImage, Size } from "@svmface/image";
import { checkSize, IMAGE_LIMITS } from "@svmface/image/internal";

/** A picture's size as it is stored, and its EXIF orientation from 1 to 8. */
export interface Header extends Size {
  readonly orientation: number;
}

export interface Decoder {
  inspect(bytes: Uint8Array): Promise<Header>;
  /** Fails on a picture of too many pixels before it allocates them. */
  decode(bytes: Uint8Array): Promise<PixelImage>;
}

// Each library loads on first use, as either takes longer to load than a detection does.
export const loadSharp = async () => (await import("sharp")).default;

export const SHARP: Decoder = {
  async inspect(bytes) {
    const sharp = await loadSharp();
    const { width, height, orientation = 1 } = await sharp(bytes, { limitInputPixels: false }).metadata();
    return { width, height, orientation };
  },
  async decode(bytes) {
    const sharp = await loadSharp();
    const file = sharp(bytes, {
      autoOrient: true,
      failOn: "truncated",
      limitInputPixels: IMAGE_LIMITS.pixels,
    });
    const { data, info } = await file
      .flatten({ background: "white" })
      .raw()
      .toBuffer({ resolveWithObject: true });
    return { data, width: info.width, height: info.height };
  },
};

async function startMagick() {
  const magick = await import("@imagemagick/magick-wasm");
  const binary = createRequire(import.meta.url).resolve("@imagemagick/magick-wasm/magick.wasm");
  await magick.initializeImageMagick(await readFile(binary));
  return magick;
}

let magick: ReturnType<typeof startMagick> | undefined;

function loadMagick() {
  magick ??= startMagick();
  return magick;
}

const MAGICK: Decoder = {
  async inspect(bytes) {
    const { width, height, orientation } = (await loadMagick()).MagickImageInfo.create(bytes);
    return { width, height, orientation: orientation || 1 };
  },
  async decode(bytes) {
    checkSize(await MAGICK.inspect(bytes));
    const { AlphaAction, ColorSpace, ImageMagick, MagickColors, MagickFormat } = await loadMagick();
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
  },
};

const each = (extensions: string, decoder: Decoder) =>
  extensions.split(" ").map((name): [string, Decoder] => [`.${name}`, decoder]);

/** The library for each file extension. */
export const DECODERS = new Map([
  ...each("jpg jpeg jfif png webp gif tif tiff avif", SHARP),
  ...each("bmp pbm pgm ppm pnm heic heif", MAGICK),
]);
