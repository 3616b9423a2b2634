// A trial is a model's run on labelled photos, with its scores not yet calibrated.
import { createDetector, createPartDetector, type Model, type PartModel } from "@svmface/detector";
import { imageOf, type LabelledPhoto } from "@svmface/detector/internal";
import { checkImage, type Size, sharedArea } from "@svmface/image/internal";
import type { TaskOptions } from "@svmface/kernel";
import { pace } from "@svmface/kernel/internal";
import type { Outcome } from "./evaluate.js";

/** A gain this low keeps scores apart, and lets the raw ones be read back, from a photo of any size. */
const PROBE = { gain: 0.1, bias: 0, pixels: Infinity };

export type TriedPhoto = Outcome & Size & Pick<LabelledPhoto, "name" | "partial">;

/** Every detection in each photo, with its raw score. In a `partial` photo, only those on a box can be judged. */
export async function tryModel(
  model: Model | PartModel,
  photos: readonly LabelledPhoto[],
  task: TaskOptions,
): Promise<TriedPhoto[]> {
  const probe: Model | PartModel = { ...model, calibration: PROBE };
  const detector = "parts" in probe ? createPartDetector(probe) : createDetector(probe);
  const tried: TriedPhoto[] = [];
  for (const photo of photos) {
    await pace(task, "Trying the detector", tried.length / photos.length);
    const { name, boxes, partial } = photo;
    const image = checkImage(await imageOf(photo));
    const detections = detector
      .detect(image, { threshold: 0 })
      .filter(
        (found) => !partial || boxes.some((box) => sharedArea(box, found) > (found.width * found.height) / 2),
      )
      .map(({ x, y, width, height, label, score }) => ({
        ...{ x, y, width, height, label },
        score: Math.log(score / (1 - score)) / PROBE.gain,
      }));
    tried.push({ name, boxes, partial, detections, width: image.width, height: image.height });
  }
  return tried;
}
