import { join } from "node:path";
import { createDetector, type DetectOptions, type Model } from "@svmface/detector";
import type { PixelImage } from "@svmface/image";
import { checkImage } from "@svmface/image/internal";
import { readLabels } from "@svmface/node";
import { evaluateDetections, imageOf, type LabelledPhoto } from "@svmface/train";

export type LoadedPhoto = LabelledPhoto & { readonly image: PixelImage };

export async function loadPhotos(photos: readonly LabelledPhoto[]): Promise<LoadedPhoto[]> {
  const loaded: LoadedPhoto[] = [];
  for (const photo of photos) loaded.push({ ...photo, image: checkImage(await imageOf(photo)) });
  return loaded;
}

/** The photos of one folder of the data, in memory. */
export const loadSet = async (data: string, name: string): Promise<LoadedPhoto[]> =>
  loadPhotos(await readLabels(join(data, name, "annotations.json")));

/** Judges every candidate of a model, with its boxes fitted to the set's way of drawing them. */
export function score(model: Model, photos: readonly LoadedPhoto[], options: DetectOptions = {}) {
  const { detect } = createDetector(model);
  const outcomes = photos.map(({ image, boxes }) => ({
    boxes,
    detections: detect(image, { ...options, threshold: 0 }),
  }));
  return evaluateDetections(outcomes, { fitShape: true });
}
