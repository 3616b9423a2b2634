import { checkOptions, demand, demandCount } from "@svmface/checks";
import { type Box, blur, type GreyImage, type Image, type Size, warpAll } from "@svmface/image";
import { checkSize } from "@svmface/image/internal";
import { createRandom, wrapRows } from "@svmface/kernel";
import { BATCH, batched, type Samples } from "./samples.js";
import {
  checkRanges,
  checkVariation,
  drawVariation,
  type Variation,
  type VariationRanges,
  viewOf,
} from "./variation.js";

/** An object in an image. */
export interface ImageObject {
  readonly image: Image;
  readonly box: Box;
}

/** The crop under a variation's blur, contrast and brightness. */
export function retouch(crop: GreyImage, variation: Variation): GreyImage {
  checkVariation(variation);
  const { blur: sigma = 0, brightness = 0, contrast = 1 } = variation;
  const blurred = sigma === 0 ? crop : blur(crop, sigma);
  if (brightness === 0 && contrast === 1) return blurred;
  const { data, width, height } = blurred;
  let sum = 0;
  for (let i = 0; i < data.length; i++) sum += data[i];
  const offset = brightness + ((1 - contrast) * sum) / data.length;
  const levels = new Uint8ClampedArray(data.length);
  for (let i = 0; i < data.length; i++) levels[i] = contrast * data[i] + offset;
  return { data: new Uint8Array(levels.buffer), width, height };
}

/**
 * Grey crops of one object, one for each variation. Beyond the image, its edge is repeated.
 * @throws RangeError if the image, the box or the size is not valid.
 */
export function cropVariations(
  { image, box }: ImageObject,
  size: Size,
  variations: readonly Variation[],
): GreyImage[] {
  const views = variations.map((variation) => viewOf(box, size, variation));
  return warpAll(image, views).map((crop, i) => retouch(crop, variations[i]));
}

export interface ImageSampleOptions extends Size {
  /** A list, all of which is applied to each object; or ranges to draw from. */
  readonly variations: readonly Variation[] | VariationRanges;
  /** The number of variations drawn for each object, if they are ranges. Default: 1. */
  readonly factor?: number;
  /** Default: 0. */
  readonly seed?: number;
}

/**
 * Crops of `width` × `height` grey pixels, one in each row: all those of the first object, then of the second, and so on.
 * @example
 * const variations = { mirror: true, shift: 0.05, rotation: 10 };
 * const crops = stackRows([...imageSamples([{ image, box }], { width: 24, height: 24, variations, factor: 20 })]);
 * @throws RangeError if the size is not valid, or there is not at least one variation.
 */
export function imageSamples(
  objects: readonly ImageObject[],
  options: ImageSampleOptions,
): Samples<Uint8Array> {
  checkOptions(options, ["width", "height", "variations", "factor", "seed"]);
  const { width, height, variations, seed = 0 } = options;
  demand(variations instanceof Object, "variations", variations, "a list of variations, or their ranges");
  if ("length" in variations) variations.forEach(checkVariation);
  else checkRanges(variations);
  const factor = "length" in variations ? variations.length : (options.factor ?? 1);
  checkSize(options);
  demandCount("The number of variations", factor, 1);

  function variationsOf(index: number): readonly Variation[] {
    if ("length" in variations) return variations;
    const random = createRandom(seed, index);
    return Array.from({ length: factor }, () => drawVariation(random, variations));
  }

  return batched(objects.length, Math.ceil(BATCH / factor), (first, end) => {
    const crops = objects
      .slice(first, end)
      .flatMap((object, i) => cropVariations(object, options, variationsOf(first + i)));
    const data = new Uint8Array(crops.length * width * height);
    for (const [i, crop] of crops.entries()) data.set(crop.data, i * width * height);
    return wrapRows(data, width * height);
  });
}
