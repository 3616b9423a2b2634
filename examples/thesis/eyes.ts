// The thesis's eye problem, rebuilt from faces with 68 landmarks: 20×20 patches of eyes, and of the rest of the same pictures.
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { cropVariations, type ImageObject, type Variation, viewOf } from "@svmface/augment-lln";
import { type Box, type GreyImage, warpAll } from "@svmface/image";
import {
  createRandom,
  type Examples,
  type Expansion,
  evaluateExpansion,
  type GaussianKernel,
  pickRows,
  type Random,
  type Rows,
  stackRows,
  wrapRows,
} from "@svmface/kernel";
import { readImage } from "@svmface/node";
import { createSolver, rocCurve, type SolverOptions } from "@svmface/smo";
import type { Curve } from "./plot.js";
import { dataPath, mean } from "./report.js";

export const PATCH = { width: 20, height: 20 };
const TILE = 176;
/** The side of an eye's box, over the distance between the eyes. */
const EYE_SIDE = 0.7;

/** No move or one pixel in four directions, each with a window 0, −1, 1 and 2 pixels larger. The first changes nothing. */
export const SHIFTS_AND_SCALES: readonly Variation[] = [
  [0, 0],
  [-1, 0],
  [1, 0],
  [0, -1],
  [0, 1],
].flatMap(([x, y]) =>
  [0, -1, 1, 2].map((growth) => ({
    shiftX: x / PATCH.width,
    shiftY: y / PATCH.height,
    scale: 1 + growth / PATCH.width,
  })),
);

export type Patches = Rows<Uint8Array>;

export interface Face {
  readonly image: GreyImage;
  readonly eyes: readonly Box[];
}

interface Labels {
  images: { id: number; file_name: string }[];
  annotations: { image_id: number; bbox: number[]; keypoints: number[] }[];
}

/** The thesis writes its kernel as exp(−d² / σ²). */
export const kernelOf = (sigma: number): GaussianKernel => ({ type: "gaussian", gamma: 1 / sigma ** 2 });

/** The solver of chapters 5 and 6, whose σ is 6.3 on grey levels from 0 to 1. */
export const eyeSolver = (changes?: SolverOptions) =>
  createSolver({ kernel: kernelOf(6.3 * 255), C: 10, ...changes });

export const squareAt = (x: number, y: number, side: number): Box => ({
  x: x - side / 2,
  y: y - side / 2,
  width: side,
  height: side,
});

function eyesOf(keypoints: number[], left: number, top: number): Box[] {
  const centre = (first: number, axis: number) =>
    [0, 1, 2, 3, 4, 5].reduce((sum, i) => sum + keypoints[3 * (first + i) + axis], 0) / 6;
  const side = EYE_SIDE * Math.hypot(centre(42, 0) - centre(36, 0), centre(42, 1) - centre(36, 1));
  return [36, 42].map((first) => squareAt(centre(first, 0) - left, centre(first, 1) - top, side));
}

/** The faces of one split, each on its own tile, in an order that the seed decides. */
export async function loadFaces(split: "train" | "test", seed = 0): Promise<Face[]> {
  const folder = dataPath("face-parts");
  const { images, annotations }: Labels = JSON.parse(await readFile(join(folder, `${split}.json`), "utf8"));
  const faces: Face[] = [];
  for (const { id, file_name } of images) {
    const own = annotations.filter(({ image_id }) => image_id === id);
    const corners = own.map(({ bbox: [x, y, w, h] }) => [x + w / 2, y + h / 2].map((v) => v - (v % TILE)));
    const tiles = warpAll(
      await readImage(join(folder, file_name)),
      corners.map(([x, y]) => ({ width: TILE, height: TILE, transform: [1, 0, 0, 1, x, y] })),
    );
    faces.push(
      ...tiles.map((image, i) => ({ image, eyes: eyesOf(own[i].keypoints, corners[i][0], corners[i][1]) })),
    );
  }
  return Array.from(createRandom(seed).permutation(faces.length), (i) => faces[i]);
}

export const eyeObjects = (faces: readonly Face[]): ImageObject[] =>
  faces.flatMap(({ image, eyes }) => eyes.map((box) => ({ image, box })));

export function toPatches(crops: readonly GreyImage[]): Patches {
  const bytes = Buffer.concat(crops.map(({ data }) => data));
  return wrapRows(
    new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.length),
    crops[0]?.data.length ?? PATCH.width * PATCH.height,
  );
}

export const eyePatches = (faces: readonly Face[]): Patches =>
  toPatches(eyeObjects(faces).flatMap((eye) => cropVariations(eye, PATCH, [{}])));

/** The distance between the centres of a square window and of an eye, over the eye's side. */
export const offsetFrom = (eye: Box, window: Box): number =>
  Math.hypot(
    window.x + window.width / 2 - eye.x - eye.width / 2,
    window.y + window.height / 2 - eye.y - eye.height / 2,
  ) / eye.width;

function drawBackground({ eyes }: Face, random: Random): Box {
  for (;;) {
    const side = 22 * 3 ** random.uniform();
    const along = () => random.uniform(side / 2, TILE - side / 2);
    const window = squareAt(along(), along(), side);
    if (eyes.every((eye) => offsetFrom(eye, window) > 0.5)) return window;
  }
}

/** `count` random windows, 22 to 66 pixels wide, that are not centred within an eye's box; as many from each face. */
export function backgroundPatches(faces: readonly Face[], count: number, random: Random): Patches {
  const upTo = (face: number) => Math.round((count * face) / faces.length);
  return toPatches(
    faces.flatMap((face, i) => {
      const windows = Array.from({ length: upTo(i + 1) - upTo(i) }, () => drawBackground(face, random));
      return warpAll(
        face.image,
        windows.map((window) => viewOf(window, PATCH)),
      );
    }),
  );
}

export const labelled = (positives: Rows, negatives: Rows): Examples => ({
  vectors: stackRows([positives, negatives]),
  labels: new Int8Array(positives.shape[0] + negatives.shape[0]).fill(-1).fill(1, 0, positives.shape[0]),
});

/** As many hard negatives as there are eyes: a random half, joined by the worst mistakes of two earlier classifiers. */
export async function hardNegatives(eyes: Patches, pool: Patches, random: Random): Promise<Patches> {
  const count = eyes.shape[0];
  const solver = createSolver({ kernel: kernelOf(1000), C: 13 });
  const chosen = new Set(random.permutation(pool.shape[0]).subarray(0, count / 2));
  for (const share of [0.75, 1]) {
    const scores = evaluateExpansion(await solver(labelled(eyes, pickRows(pool, [...chosen]))), pool);
    for (const i of [...scores.keys()].sort((a, b) => scores[b] - scores[a])) {
      if (chosen.size < share * count) chosen.add(i);
    }
  }
  return pickRows(pool, [...chosen]);
}

export interface EvaluationSet {
  readonly eyes: Patches;
  readonly backgrounds: Patches;
}

/** The eyes of the test faces, and 20 random windows for each, as in the thesis. */
export async function loadEvaluationSet(): Promise<EvaluationSet> {
  const faces = await loadFaces("test");
  return {
    eyes: eyePatches(faces),
    backgrounds: backgroundPatches(faces, 40 * faces.length, createRandom(99)),
  };
}

/** The share of the patches that the classifier calls eyes. */
export const acceptedShare = (model: Expansion, patches: Rows): number =>
  evaluateExpansion(model, patches).filter((score) => score > 0).length / patches.shape[0];

/** The recall as a function of the false-positive rate. */
export function rocOf(model: Expansion, { eyes, backgrounds }: EvaluationSet): (rate: number) => number {
  const { vectors, labels } = labelled(eyes, backgrounds);
  const { points } = rocCurve(evaluateExpansion(model, vectors), labels);
  return (rate) =>
    points.findLast(({ falsePositiveRate }) => falsePositiveRate <= rate)?.truePositiveRate ?? 0;
}

export const ROC_AXES = {
  x: { label: "false positives, %", ticks: [0.01, 0.1, 1, 10], log: true },
  y: { label: "recall, %", ticks: [40, 50, 60, 70, 80, 90, 100] },
};

/** The mean of some ROC curves, in per cent. */
export const rocCurveOf = (runs: readonly ((rate: number) => number)[]): Curve =>
  Array.from({ length: 31 }, (_, i) => 10 ** (i / 10 - 4)).map((rate) => [
    100 * rate,
    100 * mean(runs.map((recallAt) => recallAt(rate))),
  ]);
