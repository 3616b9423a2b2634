import { checkOptions, demand } from "@svmface/checks";
import type { Box, Size, View } from "@svmface/image";
import type { Random } from "@svmface/kernel";

/** One altered look at a box in an image (§6.2.2). What is left out is not altered. */
export interface Variation {
  /** Swaps left and right. */
  readonly mirror?: boolean;
  /** Moves the box right, as a share of its width. */
  readonly shiftX?: number;
  /** Moves the box down, as a share of its height. */
  readonly shiftY?: number;
  /** Enlarges the box about its centre by this factor, so that the object looks smaller. */
  readonly scale?: number;
  /** Turns the box clockwise about its centre, in degrees. */
  readonly rotation?: number;
  /** The deviation of a Gaussian blur, in pixels of the crop. */
  readonly blur?: number;
  /** Added to every grey level. */
  readonly brightness?: number;
  /** Multiplies each grey level's distance from the crop's mean. */
  readonly contrast?: number;
}

/** How far random variations go. What is left out is not varied. */
export interface VariationRanges {
  /** Mirror half of them. */
  readonly mirror?: boolean;
  /** The longest move along each axis, as a share of the box's side. */
  readonly shift?: number;
  /** The factor lies between 1 / (1 + `scale`) and 1 + `scale`. */
  readonly scale?: number;
  /** The most degrees either way. */
  readonly rotation?: number;
  /** The largest deviation, in pixels of the crop. */
  readonly blur?: number;
  /** The most grey levels either way. */
  readonly brightness?: number;
  /** The factor lies between 1 / (1 + `contrast`) and 1 + `contrast`. */
  readonly contrast?: number;
}

const AMOUNTS = ["shiftX", "shiftY", "scale", "rotation", "blur", "brightness", "contrast"] as const;
const RANGES = ["shift", "scale", "rotation", "blur", "brightness", "contrast"] as const;

/** @throws Error if the variation has an unknown field, or an amount that is not finite. */
export function checkVariation(variation: Variation): void {
  checkOptions(variation, ["mirror", ...AMOUNTS]);
  for (const name of AMOUNTS) {
    demand(Number.isFinite(variation[name] ?? 0), name, variation[name], "a finite number");
  }
}

/** @throws Error if a range is unknown, negative or not finite. */
export function checkRanges(ranges: VariationRanges): void {
  checkOptions(ranges, ["mirror", ...RANGES]);
  for (const name of RANGES) {
    const range = ranges[name] ?? 0;
    demand(
      Number.isFinite(range) && range >= 0,
      `The range of ${name}`,
      range,
      "a finite number of at least 0",
    );
  }
}

/**
 * A variation drawn uniformly from the ranges; the two factors are uniform in their logarithm.
 * @throws Error if a range is unknown, negative or not finite.
 */
export function drawVariation(random: Random, ranges: VariationRanges): Required<Variation> {
  checkRanges(ranges);
  const rangeOf = (name: (typeof RANGES)[number]) => ranges[name] ?? 0;
  const signed = () => random.uniform(-1, 1);
  return {
    mirror: random.uniform() < (ranges.mirror ? 0.5 : 0),
    shiftX: rangeOf("shift") * signed(),
    shiftY: rangeOf("shift") * signed(),
    scale: (1 + rangeOf("scale")) ** signed(),
    rotation: rangeOf("rotation") * signed(),
    blur: rangeOf("blur") * random.uniform(),
    brightness: rangeOf("brightness") * signed(),
    contrast: (1 + rangeOf("contrast")) ** signed(),
  };
}

/** The geometry of a variation: the view, of the given size, whose transform maps a point of the crop into the image. */
export function viewOf(box: Box, { width, height }: Size, variation: Variation = {}): View {
  checkVariation(variation);
  const { mirror = false, shiftX = 0, shiftY = 0, scale = 1, rotation = 0 } = variation;
  const [cos, sin] = [Math.cos((rotation * Math.PI) / 180), Math.sin((rotation * Math.PI) / 180)];
  const across = ((mirror ? -scale : scale) * box.width) / width;
  const down = (scale * box.height) / height;
  const [a, b, c, d] = [across * cos, across * sin, -down * sin, down * cos];
  const e = box.x + box.width * (0.5 + shiftX) - (a * width + c * height) / 2;
  const f = box.y + box.height * (0.5 + shiftY) - (b * width + d * height) / 2;
  return { width, height, transform: [a, b, c, d, e, f] };
}
