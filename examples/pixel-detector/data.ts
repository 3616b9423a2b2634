// The examples of §7.2.1 and §7.2.2: 19×19 patches of raw grey values.
import {
  cropVariations,
  drawVariation,
  imageSamples,
  llnSamples,
  type Variation,
  viewOf,
} from "@svmface/augment-lln";
import { type Box, type GreyImage, toGrey, warpAll } from "@svmface/image";
import { createRandom, pickRows, type Rows, stackRows, toRows, wrapRows } from "@svmface/kernel";
import { listImages, readImage, readLabels } from "@svmface/node";
import { cached } from "../thesis/cache.js";
import { squareAt, toPatches } from "../thesis/eyes.js";
import { dataPath } from "../thesis/report.js";

const SIDE = 19;
export const PATCH = { width: SIDE, height: SIDE };
export const SHAPE = { columns: SIDE, rows: SIDE, channels: 1 };
/**
 * A face's size in the pixels of its patch, which then reaches from the eyes to the mouth. The thesis cut the central
 * 19 pixels out of patches of 24 and 25, in which a face measures about 26 / 19 of the side.
 */
export const FACE_SIZE = 34;
/** From the eyes down to the patch's centre, as a share of the face's size. */
const EYE_RISE = 6.5 / FACE_SIZE;
/** A face is frontal if its nose is within this many eye distances of the middle. */
const MAX_NOSE_OFFSET = 0.15;
/** With CBCL's 2,429, as many faces as the thesis had. */
const TRAINING_FACES = 8887;
/** The thesis has 10, which takes four times as long to train on. */
const LLN_SAMPLES = 2;
/** Our photos are crisper than scans and video. This takes the middle of the range of contrasts down. */
const DIMMING = 0.75;
const VARIATIONS = {
  mirror: true,
  shift: 0.07,
  scale: 0.12,
  rotation: 7,
  blur: 1.2,
  contrast: 0.65,
  brightness: 25,
};

const SHIFTS: Variation[] = [
  {},
  { shiftX: -1 / SIDE },
  { shiftX: 1 / SIDE },
  { shiftY: -1 / SIDE },
  { shiftY: 1 / SIDE },
];

export interface Photo {
  readonly name: string;
  readonly image: GreyImage;
  readonly boxes: readonly (Box & { readonly ignore?: boolean })[];
}

/** One of CBCL's four sets. */
export async function readCbcl(name: `${"train" | "test"}-${"faces" | "non-faces"}`): Promise<Rows> {
  return wrapRows(toGrey(await readImage(dataPath(`cbcl/${name}.png`))).data, SIDE * SIDE);
}

/** The frontal faces, turned upright by their eyes, each with pixels to `spare` on every side; in a random order. */
const readFrontalFaces = async (spare = 1) => (await cached(`frontal-${spare}`, () => alignFaces(spare)))[0];

async function alignFaces(spare: number): Promise<GreyImage[]> {
  const faces: GreyImage[] = [];
  for (const sheet of await readLabels(dataPath("faces/annotations.json"))) {
    const views = sheet.boxes.flatMap(({ width, height, landmarks }) => {
      const { left_eye: left, right_eye: right, nose } = landmarks ?? {};
      if (!left || !right || !nose) return [];
      const [dx, dy] = [right.x - left.x, right.y - left.y];
      const [x, y] = [left.x + dx / 2, left.y + dy / 2];
      if (Math.abs((nose.x - x) * dx + (nose.y - y) * dy) > MAX_NOSE_OFFSET * (dx * dx + dy * dy)) return [];
      const size = Math.sqrt(width * height);
      const side = (size * SIDE) / FACE_SIZE;
      const roll = Math.atan2(dy, dx);
      const box = squareAt(x - Math.sin(roll) * EYE_RISE * size, y + Math.cos(roll) * EYE_RISE * size, side);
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
export async function spareFaces(): Promise<{ calibration: Rows; unseen: Rows }> {
  const faces = (await readFrontalFaces()).slice(TRAINING_FACES);
  const half = faces.length >> 1;
  return { calibration: crop(faces.slice(0, half), SHIFTS), unseen: crop(faces.slice(half), [{}]) };
}

/** The positives, shuffled: every face at five shifts, and LLN samples for each of those. */
export async function trainingFaces(): Promise<Rows> {
  const [faces] = await cached("faces", async () => {
    const shifted = crop((await readFrontalFaces()).slice(0, TRAINING_FACES), SHIFTS);
    const originals = stackRows([shifted, await readCbcl("train-faces")]);
    const all = stackRows([originals, ...llnSamples(originals, { factor: LLN_SAMPLES, neighbours: 50 })]);
    return pickRows(all, createRandom(1).permutation(all.shape[0]));
  });
  return toRows(faces);
}

/**
 * In place of shifts and LLN: random variations, down to the blur and the low contrast of a poor scan. They are of the
 * training faces, or of the half of the spare ones that sets thresholds; shuffled.
 */
export async function dimFaces(purpose: "training" | "calibration"): Promise<Rows> {
  const spare = 4;
  const all = await readFrontalFaces(spare);
  const [first, end, factor] =
    purpose === "training"
      ? [0, TRAINING_FACES, 10]
      : [TRAINING_FACES, (TRAINING_FACES + all.length) >> 1, 5];
  const random = createRandom(1);
  const draw = () => {
    const variation = drawVariation(random, VARIATIONS);
    return { ...variation, contrast: DIMMING * variation.contrast };
  };
  const box = { x: spare, y: spare, ...PATCH };
  const rows = toPatches(
    all
      .slice(first, end)
      .flatMap((image) => cropVariations({ image, box }, PATCH, Array.from({ length: factor }, draw))),
  );
  return pickRows(rows, random.permutation(rows.shape[0]));
}

async function decodePhotos(folder: string, list: () => Promise<Omit<Photo, "image">[]>): Promise<Photo[]> {
  const [photos] = await cached(`photos-${folder}`, async () => {
    const decoded = [];
    for (const { name, boxes } of await list())
      decoded.push({ name, boxes, image: toGrey(await readImage(name)) });
    return decoded;
  });
  return photos;
}

export const readPhotos = (folder: string): Promise<Photo[]> =>
  decodePhotos(folder, () => readLabels(dataPath(`${folder}/annotations.json`)));

/** Photos without people. */
export const readBackgrounds = (): Promise<Photo[]> =>
  decodePhotos("backgrounds", async () =>
    (await listImages(dataPath("backgrounds"))).map((name) => ({ name, boxes: [] })),
  );

/** About `count` random windows, as many from each photo. Small ones are as much commoner as they are in a scan. */
export function randomWindows(photos: readonly Photo[], count: number, seed: number): Rows {
  const random = createRandom(seed);
  return stackRows(
    photos.map(({ image }) => {
      const views = Array.from({ length: Math.ceil(count / photos.length) }, () => {
        const side = Math.min(SIDE / Math.sqrt(1 - random.uniform()), image.width, image.height);
        const [x, y] = [image.width, image.height].map((length) => random.uniform(0, length - side));
        return viewOf({ x, y, width: side, height: side }, PATCH);
      });
      return toPatches(warpAll(image, views));
    }),
  );
}

/** The validation photos without people. */
export const readEmptyValidation = async (): Promise<Photo[]> =>
  (await readPhotos("validation")).filter(({ boxes }) => boxes.length === 0);
