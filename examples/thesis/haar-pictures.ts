// Figures 1, 2 and 4 of Rätsch et al.
import { fileURLToPath } from "node:url";
import { type GreyImage, resize } from "@svmface/image";
import { enlarge, opening, type Pattern, quantise, rectanglesOf } from "@svmface/integral-image";
import { readImage } from "@svmface/node";
import { type Cascade, scanBlocks } from "@svmface/rsv-cascade";
import sharp from "sharp";
import { PATCH } from "../pixel-detector/data.js";
import { saveFigure } from "./report.js";

const ZOOM = 5;
const GAP = 4;

/** The vectors of a cascade's first bank. */
export function patternsOf({ banks: [{ vectors }] }: Cascade): Pattern[] {
  const area = PATCH.width * PATCH.height;
  return Array.from({ length: vectors.length / area }, (_, i) => ({
    ...PATCH,
    data: vectors.subarray(i * area, (i + 1) * area),
  }));
}

async function saveGrid(name: string, rows: GreyImage[][]): Promise<void> {
  const [across, down] = [rows[0][0].width + GAP, rows[0][0].height + GAP];
  const tiles = rows.flatMap((row, y) =>
    row.map(({ data, width, height }, x) => ({
      input: Buffer.from(data),
      raw: { width, height, channels: 1 as const },
      left: x * across,
      top: y * down,
    })),
  );
  const size = { width: rows[0].length * across - GAP, height: rows.length * down - GAP };
  const sheet = sharp({ create: { ...size, channels: 3, background: "#fff" } }).composite(tiles);
  await saveFigure(name, await sheet.png({ palette: true }).toBuffer());
}

/** The pattern enlarged, on the grey scale that `like` fills. */
function picture(pattern: Pattern, like = pattern): GreyImage {
  const [low, high] = [Math.min(...like.data), Math.max(...like.data)];
  const large = enlarge(pattern, ZOOM);
  return {
    ...large,
    data: Uint8Array.from(large.data, (level) => 30 + (200 * (level - low)) / (high - low || 1)),
  };
}

function outlined(pattern: Pattern, like: Pattern): GreyImage {
  const image = picture(pattern, like);
  for (const { x, y, width, height } of rectanglesOf(pattern)) {
    const first = ZOOM * (y * image.width + x);
    image.data.fill(255, first, first + ZOOM * width);
    for (let row = 0; row < ZOOM * height; row++) image.data[first + row * image.width] = 255;
  }
  return image;
}

/** Figure 1: the first dense vectors over the first block vectors. Figure 2: the steps from one to the other. */
export async function saveVectors(dense: Cascade, blocks: Cascade): Promise<void> {
  const firstOf = (cascade: Cascade) => patternsOf(cascade).slice(0, 8);
  await saveGrid(
    "haar-vectors.png",
    [dense, blocks].map((cascade) => firstOf(cascade).map((pattern) => picture(pattern))),
  );
  const { weights } = dense.stages[7];
  const faceAndAntiFace = [1, -1].map(
    (sign) => firstOf(dense)[weights.findIndex((weight) => sign * weight > 0)],
  );
  const steps = faceAndAntiFace.map((vector) => {
    const quantised = quantise(vector, 4);
    const opened = opening(quantised, { width: 3, height: 2 });
    return [...[vector, quantised, opened].map((step) => picture(step, vector)), outlined(opened, vector)];
  });
  await saveGrid("haar-steps.png", steps);
}

/** Figure 4: a photo; the windows of one scale that are alive after some stages; and those that the SVM then accepts. */
export async function saveRejections(
  cascade: Cascade,
  accepts: (patch: Uint8Array) => boolean,
): Promise<void> {
  const photo = await readImage(fileURLToPath(new URL("../demo/astronaut.jpg", import.meta.url)));
  const image = resize(photo, { width: 128, height: 128 });
  const [{ depths, across }] = scanBlocks(cascade, image);
  const corner = (window: number) => Math.floor(window / across) * image.width + (window % across);
  const patchAt = (window: number) =>
    new Uint8Array(PATCH.width * PATCH.height).map(
      (_, i) => image.data[corner(window) + Math.floor(i / PATCH.width) * image.width + (i % PATCH.width)],
    );
  const mapOf = (alive: (window: number) => boolean) => {
    const data = image.data.map((level) => 205 + level / 5.1);
    const toCentre = (PATCH.height >> 1) * image.width + (PATCH.width >> 1);
    for (const window of depths.keys()) if (alive(window)) data[corner(window) + toCentre] = 0;
    return { ...image, data };
  };
  const last = cascade.stages.length;
  const maps = [1, 3, 50, last].map((stage) => mapOf((window) => depths[window] >= stage));
  const verified = mapOf((window) => depths[window] === last && accepts(patchAt(window)));
  await saveGrid("haar-rejection-maps.png", [[image, ...maps, verified]]);
}
