// The accuracy figures of docs/components.md, each at the detector's default threshold: npm run example components:measure -- [DATA]
import { join } from "node:path";
import { createDetector, createPartDetector, type Detector, sizeOf } from "@svmface/detector";
import { faceModel } from "@svmface/face";
import { componentModel } from "@svmface/face/components";
import { type GreyImage, toGrey } from "@svmface/image";
import { readLabels } from "@svmface/node";
import { atThreshold, evaluateDetections, imageOf, type LabelledPhoto } from "@svmface/train";
import { excuseNeighbours, readFaces } from "./data.js";

const [data = "../shared/data"] = process.argv.slice(2);
type Photo = LabelledPhoto & { image: GreyImage };

async function loaded(photos: LabelledPhoto[]): Promise<Photo[]> {
  const all = [];
  for (const photo of photos) all.push({ ...photo, image: toGrey(await imageOf(photo)) });
  return all;
}

/** Mid-grey from the middle of the face's box down. */
function coverLowerHalf({ image, ...photo }: Photo): Photo {
  const [{ y, height }] = photo.boxes;
  return {
    ...photo,
    image: { ...image, data: image.data.slice().fill(128, Math.round(y + height / 2) * image.width) },
  };
}

const faces = await loaded((await readFaces(data, "test")).map(excuseNeighbours));
const covered = faces.map(coverLowerHalf);
const empty = await loaded(
  (await readLabels(join(data, "validation/annotations.json"))).filter(({ boxes }) => boxes.length === 0),
);
const fddb = (await loaded(await readLabels(join(data, "fddb/annotations.json")))).map((photo) => ({
  ...photo,
  boxes: photo.boxes.map((box) => ({ ...box, ignore: box.ignore || sizeOf(box) <= 80 })),
}));

function judge(detector: Detector, photos: Photo[], fitShape = false) {
  const outcomes = photos.map(({ image, boxes }) => ({ boxes, detections: detector.detect(image) }));
  const evaluation = evaluateDetections(outcomes, { fitShape });
  const { recall, falsePositives } = atThreshold(evaluation, 0);
  return {
    found: `${(100 * recall).toFixed(1)}% of ${evaluation.objects}`,
    wrong: (falsePositives / photos.length).toFixed(3),
  };
}

const model = componentModel();
// Any four components within half a face of their places, as in the thesis's virtual window.
const loose = { ...model, voting: { ...model.voting, maxShift: 0.5 } };
function from64(voted: typeof model, threshold?: number): Detector {
  const { detect } = createPartDetector(voted);
  return { detect: (image) => detect(image, { minSize: 64, threshold }) };
}
const detectors = {
  "Components, at the defaults": createPartDetector(model),
  "Components, from 64 px": from64(model),
  "Any four that agree": from64(model, 0),
  "Any four, with no check of geometry": from64(loose, 0),
  "Whole face": createDetector(faceModel()),
  Both: createPartDetector(model, faceModel()),
};

console.log(
  `| Detector | Test faces | Lower half covered | False, per photo without people (${empty.length}) | FDDB over 80 px | False, per FDDB photo |`,
);
for (const [name, detector] of Object.entries(detectors)) {
  const large = judge(detector, fddb, true);
  const cells = [
    judge(detector, faces).found,
    judge(detector, covered).found,
    judge(detector, empty).wrong,
    large.found,
    large.wrong,
  ];
  console.log(`| ${name} | ${cells.join(" | ")} |`);
}
