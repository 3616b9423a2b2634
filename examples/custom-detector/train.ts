// Trains a detector in code, with one of its chosen settings changed, and tries it on new pictures.
import { createDetector } from "@svmface/detector";
import { writeImage, writeModel } from "@svmface/node";
import { atThreshold, evaluateDetections, trainDetector } from "@svmface/train";
import { drawRings } from "./rings.js";

const model = await trainDetector([1, 2, 3, 4].map(drawRings), {
  // A ring looks the same at every angle.
  plan: (chosen) => ({ ...chosen, augmentation: { ...chosen.augmentation, rotation: 0 } }),
});
await writeModel("out/rings.svmf", model);

const detector = createDetector(model);
const outcomes = [5, 6, 7, 8, 9]
  .map(drawRings)
  .map((photo) => ({ ...photo, detections: detector.detect(photo.image) }));
const evaluation = evaluateDetections(outcomes);
const { recall, falsePositives } = atThreshold(evaluation, 0);
await writeImage("out/rings.png", outcomes[0].image, outcomes[0].detections);
console.log(
  `Recall ${recall} of ${evaluation.objects} rings, with ${falsePositives} false positives. See out/rings.png.`,
);
