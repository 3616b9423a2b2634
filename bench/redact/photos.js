// How much redaction's defaults miss and how much else they cover, and whether a covered face is found again.
// Usage, after npm run build: node bench/redact/photos.js [COCO FILE]
import { coverFaces, createRedactor } from "@svmface/edit";
import { detectFaces, faceModel } from "@svmface/face";
import { iou, sizeOf } from "@svmface/image";
import { readLabels } from "@svmface/node";
import { shared } from "../../packages/tooling/needs.js";

const photos = await readLabels(process.argv[2] ?? shared("data/fddb/annotations.json"));
const redactor = createRedactor(faceModel());
const sum = { faces: 0, bare: 0, pixels: 0, stray: 0, ms: 0, blur: 0, pixelate: 0 };

function shareCovered({ data, width, height }, box) {
  let [all, covered] = [0, 0];
  for (let y = Math.max(0, Math.round(box.y)); y < Math.min(height, box.y + box.height); y++)
    for (let x = Math.max(0, Math.round(box.x)); x < Math.min(width, box.x + box.width); x++, all++)
      covered += data[y * width + x] === 0;
  return covered / all;
}

const isNear = (x, y, box) =>
  Math.hypot(x - box.x - box.width / 2, y - box.y - box.height / 2) <= sizeOf(box);

for (const { image: load, boxes } of photos) {
  const image = await load();
  const { width, height } = image;
  const start = performance.now();
  const { covered } = redactor.redact(image);
  sum.ms += performance.now() - start;
  // On white, since a photo may be black in places of its own.
  const mask = coverFaces({ width, height, data: new Uint8Array(width * height).fill(255) }, covered, {
    style: "fill",
  });
  const faces = boxes.filter(({ ignore }) => !ignore);
  const hidden = faces.filter((box) => shareCovered(mask, box) >= 0.6);
  sum.faces += faces.length;
  sum.bare += faces.length - hidden.length;
  sum.pixels += mask.data.length;
  mask.data.forEach((value, i) => {
    sum.stray +=
      value === 0 && !boxes.some((box) => isNear((i % width) + 0.5, Math.floor(i / width) + 0.5, box));
  });
  for (const style of ["blur", "pixelate"]) {
    const again = detectFaces(coverFaces(image, covered, { style }));
    sum[style] += hidden.filter((box) => again.some((each) => iou(each, box) > 0.3)).length;
  }
}

const percent = (part, whole) => `${((100 * part) / whole).toFixed(2)}%`;
console.log(`${photos.length} photos, ${sum.faces} faces, ${(sum.ms / photos.length).toFixed(0)} ms a photo
Faces with under 60% of their box covered: ${sum.bare}, or ${percent(sum.bare, sum.faces)}
Pixels covered further than one box from any face's centre: ${percent(sum.stray, sum.pixels)}
Covered faces that are found again: ${sum.blur} after a blur, ${sum.pixelate} after pixelation`);
