// Step 3 of the bootstrap (§7.2.3): scanning photos for windows that look like faces and are not.
import { iou, sharedArea } from "@svmface/detector";
import { boxOf, createEngine, cutWindow, scanWindows } from "@svmface/detector/engine";
import type { Box } from "@svmface/image";
import { createRandom, type Rows, wrapRows } from "@svmface/kernel";
import type { Cascade } from "@svmface/rsv-cascade";
import { type Photo, SHAPE } from "./data.js";
import { scanOf } from "./model.js";
import type { Recipe } from "./recipes.js";

const touchesFace = ({ boxes }: Photo, window: Box) =>
  boxes.some((box) => (box.ignore ? sharedArea(box, window) > 0 : iou(box, window) > 0.25));

/**
 * Returns a function that scans a photo, and gives some of the windows off its faces that the cascade accepts: up to
 * `limit` of the best scoring, and as many at random. The best alone would never show the classifier its many narrow
 * mistakes, on nearly flat windows. The limit keeps one photo's texture from filling the buffer.
 */
export function createMiner(cascade: Cascade, { framing, minSize }: Recipe, limit: number, seed = 0) {
  const scan = scanOf(cascade, framing);
  const engine = createEngine([scan]);
  const random = createRandom(seed);
  const shortlist = <Item extends { score: number; luck: number }>(items: Item[]) => [
    ...items.sort((a, b) => b.score - a.score).splice(0, limit),
    ...items.sort((a, b) => b.luck - a.luck).slice(0, limit),
  ];
  return (photo: Photo): { suspects: Rows[]; windows: number } => {
    const found: { score: number; luck: number; vector: Uint8Array }[] = [];
    let windows = 0;
    engine(photo.image, (frame) =>
      scanWindows(frame, [{ scan, minSize, maxSize: Infinity }], 0, (band) => {
        windows += band.scores.length;
        const accepted = Array.from(band.accepted, (window) => ({
          window,
          score: band.scores[window],
          luck: random.uniform(),
        }));
        for (const { window, ...marks } of shortlist(accepted)) {
          if (touchesFace(photo, boxOf({ ...band.poseOf(window), stretch: 0, landmarks: [] }, 1))) continue;
          found.push({ ...marks, vector: cutWindow(frame, band, SHAPE, window) });
        }
      }),
    );
    return { suspects: shortlist(found).map(({ vector }) => wrapRows(vector, vector.length)), windows };
  };
}
