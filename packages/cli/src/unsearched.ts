import { type DetectOptions, sizeOf } from "@svmface/detector";
import { sizesFor } from "@svmface/detector/engine";
import type { AnyModel } from "@svmface/detector/internal";
import type { LabelledBox } from "@svmface/train";
import { warn } from "./terminal.js";

export interface SearchedPhoto {
  readonly width: number;
  readonly height: number;
  readonly boxes: readonly LabelledBox[];
}

/** Says so if labelled boxes are smaller than anything that was looked for, as they then count as misses. */
export function warnOfSmallBoxes(
  model: AnyModel,
  photos: readonly SearchedPhoto[],
  options: DetectOptions,
): void {
  const sizes = photos.flatMap((photo) => {
    const { minSize } = sizesFor(model, photo, options);
    return photo.boxes.filter((box) => !box.ignore && sizeOf(box) < minSize).map(sizeOf);
  });
  if (sizes.length === 0) return;
  const smallest = Math.floor(sizes.reduce((least, size) => Math.min(least, size)));
  const limit = Math.ceil(sizesFor(model, photos[0], { minSize: 0 }).minSize);
  const advice =
    smallest >= limit
      ? `--min-size ${smallest} covers them`
      : `this model can search down to --min-size ${limit}`;
  warn(
    `Labelled boxes lie under the size searched: ${sizes.length} of them, down to ${smallest} px; ${advice}.`,
  );
}
