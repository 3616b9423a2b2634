// Times the eight components beside one cascade, which it first trains: npm run example components:speed -- [DATA]
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import {
  createDetector,
  createPartDetector,
  decodePartModel,
  encodePartModel,
  type Scan,
} from "@svmface/detector";
import { createEngine, scanWindows } from "@svmface/detector/engine";
import { faceModel } from "@svmface/face";
import { componentModel } from "@svmface/face/components";
import { type Image, toGrey } from "@svmface/image";
import { listImages, readImage, writeFileSafely } from "@svmface/node";
import { trainPartModel } from "@svmface/train";
import { readTrainingPhotos } from "./data.js";
import { COMPONENTS_PLAN as PLAN } from "./plan.js";

const [data = "../shared/data"] = process.argv.slice(2);
const SAVED = "out/one-eye.svmf";
const SIZES = { minSize: 64, maxSize: Infinity };

/** The same stages, trained for the left eye alone. Only these first ones are timed, which favours it. */
async function trainOneCascade(): Promise<Scan> {
  if (!existsSync(SAVED)) {
    const photos = (await readTrainingPhotos(data)).training.map((photo) => ({
      ...photo,
      boxes: photo.boxes.map((box) => ({
        ...box,
        landmarks: box.landmarks?.left_eye && { eye: box.landmarks.left_eye },
      })),
    }));
    const eye = { ...PLAN.parts[1], name: "eye", tuning: { ...PLAN.parts[1].tuning, rounds: 0 } };
    const augmentation = { ...PLAN.augmentation, mirror: false };
    const voting = { ...PLAN.voting, minVotes: 1 };
    await writeFileSafely(
      SAVED,
      encodePartModel(await trainPartModel(photos, { ...PLAN, augmentation, parts: [eye], voting })),
    );
  }
  return decodePartModel(readFileSync(SAVED)).scan;
}

const scan = await trainOneCascade();
const engine = createEngine([scan]);
const scanning = (count: number) => (image: Image) =>
  engine(image, (frame) => scanWindows(frame, Array(count).fill({ scan, ...SIZES }), 0, () => {}));
const [components, both] = [
  createPartDetector(componentModel()),
  createPartDetector(componentModel(), faceModel()),
];
const whole = createDetector(faceModel());
const contenders = Object.entries({
  "One cascade": scanning(1),
  "Eight such, on one pyramid": scanning(8),
  "The component detector": (image: Image) => components.detect(image, SIZES),
  "Whole face, from 24 px": (image: Image) => whole.detect(image),
  Both: (image: Image) => both.detect(image),
}).map(([name, run]) => ({ name, run, best: Infinity }));

const images = [];
for (const file of (await listImages(join(data, "fddb"))).slice(0, 200))
  images.push(toGrey(await readImage(file)));
for (let round = 0; round < 3; round++) {
  for (const contender of contenders) {
    const start = performance.now();
    for (const image of images) contender.run(image);
    contender.best = Math.min(contender.best, (performance.now() - start) / images.length);
  }
}
for (const { name, best } of contenders)
  console.log(`| ${name} | ${best.toFixed(2)} | ${(best / contenders[0].best).toFixed(1)} |`);
