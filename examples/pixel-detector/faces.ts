// The positives of §7.2.1 and §7.2.2: 19×19 patches of raw grey values.
import {
  cropVariations,
  drawVariation,
  imageSamples,
  llnSamples,
  type Variation,
  type VariationRanges,
  viewOf,
} from "@svmface/augment-lln";
import { type GreyImage, warpAll } from "@svmface/image";
import { createRandom, pickRows, type Rows, stackRows, toRows } from "@svmface/kernel";
import { readImage, readLabels } from "@svmface/node";
import { cached } from "../thesis/cache.js";
import { squareAt, toPatches } from "../thesis/eyes.js";
import { dataPath } from "../thesis/report.js";
import { PATCH, readCbcl, SIDE } from "./data.js";

/** How much of a face its patch shows. */
export interface Framing {
  /** The face's size, in pixels of the patch. */
  readonly faceSize: number;
  /** From the eyes down to the patch's centre, as a share of the face's size. */
  readonly eyeRise: number;
}

/** From the brows to the lower lip, as in CBCL's training faces. */
export const WIDE: Framing = { faceSize: 26, eyeRise: 0.191 };
/** From the eyes to the mouth. The thesis cut the central 19 pixels out of wide patches of 24 and 25. */
export const TIGHT: Framing = { faceSize: 34, eyeRise: 6.5 / 34 };

/** Our photos are crisper than scans and video, so `dimming` takes the middle of the range of contrasts down. */
export type Variety = VariationRanges & { readonly dimming: number };

/** A face is frontal if its nose is within this many eye distances of the middle. */
const MAX_NOSE_OFFSET = 0.15;
/** With CBCL's 2,429, as many faces as the thesis had. */
const TRAINING_FACES = 8887;

const SHIFTS: Variation[] = [
  {},
  { shiftX: -1 / SIDE },
  { shiftX: 1 / SIDE },
  { shiftY: -1 / SIDE },
  { shiftY: 1 / SIDE },
];

/** The frontal faces, turned upright by their eyes, each with pixels to `spare` on every side; in a random order. */
const readFrontalFaces = async (framing: Framing, spare = 1) =>
  (await cached(`frontal-${framing.faceSize}-${spare}`, () => alignFaces(framing, spare)))[0];

async function alignFaces({ faceSize, eyeRise }: Framing, spare: number): Promise<GreyImage[]> {
  const faces: GreyImage[] = [];
  for (const sheet of await readLabels(dataPath("faces/annotations.json"))) {
    const views = sheet.boxes.flatMap(({ width, height, landmarks }) => {
      const { left_eye: left, right_eye: right, nose } = landmarks ?? {};
      if (!left || !right || !nose) return [];
      const [dx, dy] = [right.x - left.x, right.y - left.y];
      const [x, y] = [left.x + dx / 2, left.y + dy / 2];
      if (Math.abs((nose.x - x) * dx + (nose.y - y) * dy) > MAX_NOSE_OFFSET * (dx * dx + dy * dy)) return [];
      const size = Math.sqrt(width * height);
      const side = (size * SIDE) / faceSize;
      const roll = Math.atan2(dy, dx);
      const box = squareAt(x - Math.sin(roll) * eyeRise * size, y + Math.cos(roll) * eyeRise * size, side);
      const variation = { rotation: (roll * 180) / Math.PI, scale: (SIDE + 2 * spare) / SIDE };
      return [viewOf(box, { width: SIDE + 2 * spare, height: SIDE + 2 * spare }, variation)];
    });
    if (views.length > 0) faces.push(...warpAll(await readImage(sheet.name), views));
  }
  return Array.from(createRandom(1).permutation(faces.length), (i) => faces[i]);
}

function crop(faces: readonly GreyImage[], variations: readonly Variation[]): Rows {
  const objects = faces.map((image) => ({ image, box: { x: 1, y: 1, ...PATCH } }));
  return stackRows([...imageSamples(objects, { ...PATCH, variations })]);
}

/** Frontal faces that no classifier is trained on: one half sets the cascades' thresholds, and the other measures them. */
export async function spareFaces(framing: Framing): Promise<{ calibration: Rows; unseen: Rows }> {
  const faces = (await readFrontalFaces(framing)).slice(TRAINING_FACES);
  const half = faces.length >> 1;
  return { calibration: crop(faces.slice(0, half), SHIFTS), unseen: crop(faces.slice(half), [{}]) };
}

/** The positives, shuffled: every face at five shifts, and so many LLN samples for each of those. */
export async function trainingFaces(framing: Framing, factor: number): Promise<Rows> {
  const [faces] = await cached(`faces-${framing.faceSize}-${factor}`, async () => {
    const shifted = crop((await readFrontalFaces(framing)).slice(0, TRAINING_FACES), SHIFTS);
    const originals = stackRows([shifted, await readCbcl("train-faces")]);
    const all = stackRows([originals, ...llnSamples(originals, { factor, neighbours: 50 })]);
    return pickRows(all, createRandom(1).permutation(all.shape[0]));
  });
  return toRows(faces);
}

/**
 * In place of shifts and LLN: random variations, down to the blur and the low contrast of a poor scan. They are of the
 * training faces, or of the half of the spare ones that sets thresholds; shuffled.
 */
export async function variedFaces(
  framing: Framing,
  { dimming, ...ranges }: Variety,
  purpose: "training" | "calibration",
): Promise<Rows> {
  const spare = 4;
  const all = await readFrontalFaces(framing, spare);
  const [first, end, factor] =
    purpose === "training"
      ? [0, TRAINING_FACES, 10]
      : [TRAINING_FACES, (TRAINING_FACES + all.length) >> 1, 5];
  const random = createRandom(1);
  const draw = () => {
    const variation = drawVariation(random, ranges);
    return { ...variation, contrast: dimming * variation.contrast };
  };
  const box = { x: spare, y: spare, ...PATCH };
  const rows = toPatches(
    all
      .slice(first, end)
      .flatMap((image) => cropVariations({ image, box }, PATCH, Array.from({ length: factor }, draw))),
  );
  return pickRows(rows, random.permutation(rows.shape[0]));
}
