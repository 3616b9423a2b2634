// False positives and time by the size of the photo, on mosaics of photos without people: node bench/large-photos.js
import { createDetector } from "@svmface/detector";
import { faceModel } from "@svmface/face";
import { toGrey } from "@svmface/image";
import { readBackgrounds, readLabels } from "@svmface/node";
import { imageOf } from "@svmface/train";
import { shared } from "../packages/tooling/needs.js";
import { brief } from "./timing.js";

const ROW_HEIGHT = 240;
const SIZES = [
  [640, 480, 150],
  [1920, 1080, 35],
  [4032, 3024, 6],
  [6000, 4000, 3],
];

const validation = await readLabels(shared("data/validation/annotations.json"));
const photos = [
  ...validation.filter(({ boxes }) => boxes.length === 0),
  ...(await readBackgrounds(shared("data/backgrounds"))),
];
const tiles = [];
for (const photo of photos) tiles.push(toGrey(await imageOf(photo)));

/** Rows of the next tiles, each cut or stretched by its last row to the same height. */
function mosaic(width, height, nextTile) {
  const data = new Uint8Array(width * height);
  for (let top = 0; top < height; top += ROW_HEIGHT) {
    for (let left = 0; left < width; ) {
      const tile = nextTile();
      for (let y = 0; y < Math.min(ROW_HEIGHT, height - top); y++) {
        const start = Math.min(y, tile.height - 1) * tile.width;
        data.set(
          tile.data.subarray(start, start + Math.min(tile.width, width - left)),
          (top + y) * width + left,
        );
      }
      left += tile.width;
    }
  }
  return { data, width, height };
}

const model = faceModel();
const usual = createDetector(model);
const unadjusted = createDetector({ ...model, calibration: { ...model.calibration, pixels: Infinity } });
console.table(
  SIZES.map(([width, height, count]) => {
    let used = 0;
    const images = Array.from({ length: count }, () =>
      mosaic(width, height, () => tiles[used++ % tiles.length]),
    );
    const total = ({ detect }) => images.flatMap((image) => detect(image)).length;
    const withoutAllowance = total(unadjusted);
    const start = process.cpuUsage();
    const falsePositives = total(usual);
    const ms = brief(process.cpuUsage(start).user / 1000 / count);
    return { size: `${width}×${height}`, photos: count, falsePositives, withoutAllowance, ms };
  }),
);
