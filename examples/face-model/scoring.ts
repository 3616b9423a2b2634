import { join } from "node:path";
import { createDetector, type DetectOptions, type Model } from "@svmface/detector";
import { type GreyImage, toGrey } from "@svmface/image";
import { readLabels } from "@svmface/node";
import { evaluateDetections, imageOf, type LabelledPhoto } from "@svmface/train";

export type LoadedPhoto = LabelledPhoto & { readonly image: GreyImage };

/** The photos of one folder of the data, in memory. */
export async function loadSet(data: string, name: string): Promise<LoadedPhoto[]> {
  const photos: LoadedPhoto[] = [];
  for (const photo of await readLabels(join(data, name, "annotations.json")))
    photos.push({ ...photo, image: toGrey(await imageOf(photo)) });
  return photos;
}

/** Judges every candidate of a model, with its boxes fitted to the set's way of drawing them. */
export function score(model: Model, photos: readonly LoadedPhoto[], options: DetectOptions = {}) {
  const { detect } = createDetector(model);
  const outcomes = photos.map(({ image, boxes }) => ({
    boxes,
    detections: detect(image, { ...options, threshold: 0 }),
  }));
  return evaluateDetections(outcomes, { fitShape: true });
}
