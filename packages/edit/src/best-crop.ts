import { checkOptions, demandCount } from "@svmface/checks";
import { type Box, type Image, type Size, sizeOf } from "@svmface/image";
import { checkImage } from "@svmface/image/internal";
import { checkFaces, checkMargin, type EditedImage, type Face } from "./faces.js";
import { resample } from "./resample.js";

/** `width` and `height` are the result's, in pixels. */
export interface BestCropOptions extends Size {
  /** Zooms in, until only this many face sizes are left around the faces. By default, the crop is as large as it can be. */
  readonly margin?: number;
}

/** Where a face lies along one axis. */
interface Extent {
  readonly start: number;
  readonly end: number;
  readonly weight: number;
}

/** A head reaches this many face sizes past the face. */
const HEAD = 0.3;
const AXES = [
  { start: "x", side: "width", middle: 0.5 },
  // Faces look best a little above the middle.
  { start: "y", side: "height", middle: 0.42 },
] as const;

const clamp = (value: number, low: number, high: number) => Math.max(low, Math.min(high, value));
const startOf = (extents: readonly Extent[]) =>
  extents.reduce((least, { start }) => Math.min(least, start), Infinity);
const endOf = (extents: readonly Extent[]) =>
  extents.reduce((most, { end }) => Math.max(most, end), -Infinity);
const weightOf = (extents: readonly Extent[]) => extents.reduce((sum, { weight }) => sum + weight, 0);

function extentsOf(
  faces: readonly Face[],
  { start, side }: (typeof AXES)[number],
  margin: number,
  image: Size,
): Extent[] {
  return faces.map((face) => ({
    start: clamp(face[start] - margin * sizeOf(face), 0, image[side]),
    end: clamp(face[start] + face[side] + margin * sizeOf(face), 0, image[side]),
    weight: sizeOf(face) * (face.score ?? 1),
  }));
}

/** The weightiest set of extents that fits in a length. A face that is too large for it stands alone. */
function bestGroup(extents: readonly Extent[], length: number): Extent[] {
  const groups = extents.map((first) =>
    extents.filter(
      (each) => each === first || (each.start >= first.start && each.end <= first.start + length),
    ),
  );
  return groups.reduce((best, group) => (weightOf(group) > weightOf(best) ? group : best));
}

function boxFor(image: Size, faces: readonly Face[], shape: BestCropOptions): Box {
  const largest = Math.min(image.width / shape.width, image.height / shape.height);
  const needed = AXES.map((axis) => {
    const extents = extentsOf(faces, axis, shape.margin ?? 0, image);
    return (endOf(extents) - startOf(extents)) / shape[axis.side];
  });
  const scale =
    shape.margin !== undefined && Math.max(...needed) > 0 ? Math.min(largest, Math.max(...needed)) : largest;
  const [x, y] = AXES.map((axis) => {
    const [length, limit] = [scale * shape[axis.side], image[axis.side]];
    if (faces.length === 0) return (limit - length) / 2;
    const [own, heads] = [0, HEAD].map((margin) => extentsOf(faces, axis, margin, image));
    const group = bestGroup(own, length);
    const theirHeads = heads.filter((_, i) => group.includes(own[i]));
    let start = (startOf(group) + endOf(group)) / 2 - axis.middle * length;
    // The faces come last, and so win where their hair does not fit.
    for (const kept of [theirHeads, group])
      if (endOf(kept) - startOf(kept) <= length) start = clamp(start, endOf(kept) - length, startOf(kept));
    return clamp(start, 0, limit - length);
  });
  return { x, y, width: scale * shape.width, height: scale * shape.height };
}

/**
 * The crop of a given shape that best keeps the faces, for an avatar or a thumbnail, and the `box` that it shows. If not
 * all fit, larger and surer faces count for more. With no faces, it is the middle of the image.
 * @throws TypeError or RangeError, naming what is wrong with the image, a face or an option.
 * @example
 * const banner = bestCrop(photo, detectFaces(photo), { width: 600, height: 200 });
 * const avatar = bestCrop(photo, detectFaces(photo).slice(0, 1), { width: 128, height: 128, margin: 0.6 });
 */
export function bestCrop(
  image: Image,
  faces: readonly Face[],
  options: BestCropOptions,
): EditedImage & { readonly box: Box } {
  checkOptions(options, ["width", "height", "margin"]);
  const { width, height, margin = 0 } = options;
  demandCount("width", width);
  demandCount("height", height);
  checkMargin(margin);
  checkFaces(faces);
  const source = checkImage(image);
  const box = boxFor(source, faces, options);
  const step = box.width / width;
  return { ...resample(source, { width, height, transform: [step, 0, 0, step, box.x, box.y] }), box };
}
