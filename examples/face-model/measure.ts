// The figures of a model card: npm run example face:measure -- face|face-open [DATA]
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { viewOf } from "@svmface/augment-lln";
import { createDetector, type Detection, iou, sizeOf } from "@svmface/detector";
import { toGrey, warp } from "@svmface/image";
import { readImage, readModel } from "@svmface/node";
import { atFalsePositives, atThreshold, imageOf, type LabelledBox } from "@svmface/train";
import Papa from "papaparse";
import { readLargeFaces } from "./data.js";
import { recipeArguments } from "./models.js";
import { type LoadedPhoto, loadSet, score } from "./scoring.js";

const {
  name,
  folders: { data },
} = recipeArguments();
const model = await readModel(`packages/${name}/models/face.svmf`);
const { detect } = createDetector(model);
const mean = (values: readonly number[]) => values.reduce((sum, value) => sum + value, 0) / values.length;
const row = (...cells: (string | number)[]) =>
  console.log(`| ${cells.map((cell) => (typeof cell === "number" ? cell.toFixed(3) : cell)).join(" | ")} |`);

const fddb = await loadSet(data, "fddb");
const dark = fddb.map((photo) => ({
  ...photo,
  image: { ...photo.image, data: photo.image.data.map((level) => level >> 2) },
}));
const onFddb = score(model, fddb);
row("FDDB", atFalsePositives(onFddb, 0.1).recall);
const grey = fddb.map((photo) => ({ ...photo, image: toGrey(photo.image) }));
row("FDDB, made grey", atFalsePositives(score(model, grey), 0.1).recall);
row("FDDB, a quarter as bright", atFalsePositives(score(model, dark), 0.1).recall);
row("CMU-MIT", atFalsePositives(score(model, await loadSet(data, "cmu-mit"), { minSize: 20 }), 0.8).recall);
const rotated = score(model, await loadSet(data, "cmu-rotated"), { minSize: 20, maxRoll: 180 });
row("CMU rotated", atFalsePositives(rotated, 0.8).recall);
row("Masks", atFalsePositives(score(model, await loadSet(data, "masks/test")), 0.8).recall);

console.log("\nClose-ups: group, found, of");
const closeups: { group: string; gender: string; found: boolean }[] = [];
const list = readFileSync(join(data, "closeups/labels.csv"), "utf8");
for (const { file, group, gender } of Papa.parse<Record<string, string>>(list.trim(), { header: true })
  .data) {
  const image = await readImage(join(data, "closeups", file));
  const fills = ({ x, y, width, height }: Detection) =>
    width * height >= 100 ** 2 &&
    Math.max(Math.abs(x + (width - image.width) / 2), Math.abs(y + (height - image.height) / 2)) <= 56;
  closeups.push({ group, gender, found: detect(image).some(fills) });
}
for (const kind of ["All", ...new Set(closeups.map(({ group }) => group).sort()), "Female", "Male"]) {
  const some = closeups.filter(({ group, gender }) => ["All", group, gender].includes(kind));
  const found = some.filter((each) => each.found).length;
  row(kind, String(found), String(some.length), found / some.length);
}

console.log("\nThreshold; recall and false positives per photo on FDDB, and on the validation photos");
const onValidation = score(model, await loadSet(data, "validation"));
for (const threshold of [0.1, 0.2, model.defaults.threshold, 0.5, 0.7, 0.9]) {
  const figures = [onFddb, onValidation].flatMap((evaluation) => {
    const { recall, falsePositives } = atThreshold(evaluation, threshold);
    return [recall, falsePositives / evaluation.photos];
  });
  row(String(threshold), ...figures);
}

const hits = new Set(
  onFddb.judged
    .filter(({ detection }) => detection.score >= model.defaults.threshold)
    .map(({ found }) => found),
);
function recallBy(
  title: string,
  limits: number[],
  measure: (box: LabelledBox, photo: LoadedPhoto) => number,
) {
  console.log(`\nFDDB by ${title}: from, faces, recall`);
  const faces = fddb.flatMap((photo) => photo.boxes.map((box) => ({ box, value: measure(box, photo) })));
  limits.forEach((low, i) => {
    const within = faces.filter(({ value }) => value >= low && value < (limits[i + 1] ?? Infinity));
    row(String(low), String(within.length), mean(within.map(({ box }) => Number(hits.has(box)))));
  });
}
recallBy("size", [0, 24, 40, 80, 160], sizeOf);
recallBy("mean grey level", [0, 64, 96, 128, 160], (box, { image }) =>
  mean([...warp(image, viewOf(box, { width: 16, height: 16 }, {})).data]),
);

const tiles = await Promise.all(
  (await readLargeFaces(data, "test")).map(async (tile) => ({
    image: toGrey(await imageOf(tile)),
    box: tile.boxes[0],
  })),
);
const on = (box: LabelledBox, faces: Detection[]) => faces.find((face) => iou(face, box) >= 0.4);

console.log("\nThe face-parts test faces, turned to a roll: degrees, recall, mean error of the roll");
for (const roll of [0, 15, 25, 35, 45]) {
  const errors = tiles.flatMap(({ image, box }, i) => {
    const wanted = i % 2 ? roll : -roll;
    const view = viewOf({ x: 0, y: 0, ...image }, image, { rotation: (box.roll ?? 0) - wanted });
    const face = on(box, detect(warp(image, view)));
    return face ? [Math.abs(face.roll - wanted)] : [];
  });
  row(String(roll), errors.length / tiles.length, mean(errors));
}

const landmarkErrors = tiles.flatMap(({ image, box }) => {
  const truth = box.landmarks ?? {};
  const eyes = Math.hypot(truth.left_eye.x - truth.right_eye.x, truth.left_eye.y - truth.right_eye.y);
  const points = on(box, detect(image))?.landmarks;
  return points
    ? [mean(points.map(({ name, x, y }) => Math.hypot(x - truth[name].x, y - truth[name].y) / eyes))]
    : [];
});
console.log();
row(`Landmark error on the ${landmarkErrors.length} of ${tiles.length} found`, mean(landmarkErrors));
