// False positives and time by the size of the photo, on mosaics of photos without people: node bench/large-photos.js
import { createDetector } from "@svmface/detector";
import { faceModel } from "@svmface/face";
import { toGrey } from "@svmface/image";
import { createRandom } from "@svmface/kernel";
import { readBackgrounds, readLabels } from "@svmface/node";
import { imageOf } from "@svmface/train";
import { shared } from "../packages/tooling/needs.js";
import { brief } from "./timing.js";

const ROW_HEIGHT = 240;
const SIZES = [
  [640, 480],
  [1920, 1080],
  [4032, 3024],
  [6000, 4000],
];
/** The pixels of each size's photos together. Every size so shows each tile about as often. */
const PIXELS = 1.2e9;

const validation = await readLabels(shared("data/validation/annotations.json"));
const withoutPeople = [
  ...validation.filter(({ boxes }) => boxes.length === 0),
  ...(await readBackgrounds(shared("data/backgrounds"))),
];
const tiles = [];
for (const photo of withoutPeople) tiles.push(toGrey(await imageOf(photo)));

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
  SIZES.map(([width, height]) => {
    const random = createRandom(1);
    const photos = Math.round(PIXELS / (width * height));
    let [falsePositives, withoutAllowance, microseconds] = [0, 0, 0];
    for (let i = 0; i < photos; i++) {
      const image = mosaic(width, height, () => tiles[random.below(tiles.length)]);
      withoutAllowance += unadjusted.detect(image).length;
      const start = process.cpuUsage();
      falsePositives += usual.detect(image).length;
      microseconds += process.cpuUsage(start).user;
    }
    return {
      size: `${width}×${height}`,
      photos,
      falsePositives: brief(falsePositives / photos),
      withoutAllowance: brief(withoutAllowance / photos),
      ms: brief(microseconds / 1000 / photos),
    };
  }),
);
