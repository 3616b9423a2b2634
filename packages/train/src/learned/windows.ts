// Makes a new window of a patch each time that it is drawn. Objects and negatives get the same changes, so that no change
// tells them apart.
import { mirrorView, readoutsFor, viewAround } from "@svmface/detector/internal";
import type { Box, View } from "@svmface/image";
import type { Random } from "@svmface/kernel";
import type { LabelledWindow } from "@svmface/layers";
import { moveLabels, type Truth } from "../scene.js";
import { createCamera } from "./camera.js";
import { cover, frame } from "./paint.js";
import {
  type ObjectPatch,
  PATCH_OBJECT_SIZE,
  PATCH_SIDE,
  type Patch,
  type SortedObjects,
} from "./patches.js";
import type { LearnedPassPlan, WindowVariation } from "./plan.js";

export interface Patches {
  readonly objects: SortedObjects;
  readonly negatives: readonly Patch[];
  /** For each landmark, the one that takes its place in a mirror. Empty if the pass places none. */
  readonly mirroredLandmarks: readonly number[];
}

/** Read-outs vary by about this much. A window's targets are in this unit, as the layers learn best at about 1. */
export const TARGET_UNIT = 0.1;
const CENTRE = PATCH_SIDE / 2;
/** Some candidates are far worse placed than most. */
const ASTRAY = { share: 0.2, times: 1.8 };

export const pick = <Item>(items: readonly Item[], random: Random) => items[random.below(items.length)];

/** A photo whose edge runs through one side of the object. */
function cutPhoto(random: Random): Box {
  const inset = CENTRE - PATCH_OBJECT_SIZE * random.uniform(0.15, 0.55);
  const [across, down] = pick(
    [
      [1, 0],
      [-1, 0],
      [0, 1],
      [0, -1],
    ],
    random,
  );
  return { x: across * inset, y: down * inset, width: PATCH_SIDE, height: PATCH_SIDE };
}

/** Covers a piece of a patch's object with a piece of another patch. */
export function coverPartly(pixels: Uint8Array, anyOther: () => Uint8Array, random: Random): void {
  const box = boxBeside(
    random.uniform(0.3, 0.65),
    random.uniform(0.35, 1.1),
    random.uniform(0.35, 1.1),
    random,
  );
  cover(pixels, PATCH_SIDE, box, anyOther(), random.uniform() < 0.25);
}

/** An ellipse at some distance from the centre. Both are in object sizes. */
function boxBeside(distance: number, width: number, height: number, random: Random): Box {
  const angle = random.uniform(0, 2 * Math.PI);
  const [x, y] = [distance * Math.cos(angle) - width / 2, distance * Math.sin(angle) - height / 2];
  const size = PATCH_OBJECT_SIZE;
  return { x: CENTRE + x * size, y: CENTRE + y * size, width: width * size, height: height * size };
}

function coverAndFrame(
  pixels: Uint8Array,
  patch: Patch | ObjectPatch,
  { objects: { roomy, tight, tightShare }, negatives }: Patches,
  variation: WindowVariation,
  random: Random,
): void {
  const anyObject = () => pick(random.uniform() < tightShare ? tight : roomy, random);
  const anyOther = () => (negatives.length > 0 ? pick(negatives, random) : anyObject()).pixels;
  // A tight crop ends close to its object. Negatives borrow such edges, or the layers would learn to look for them.
  const { photo } = "photo" in patch ? patch : anyObject();
  if (photo.x > 0 || photo.y > 0 || Math.min(photo.x + photo.width, photo.y + photo.height) < PATCH_SIDE)
    frame(pixels, PATCH_SIDE, photo, negatives.length > 0 && random.uniform() < 0.6 ? anyOther() : undefined);
  if (random.uniform() < variation.covered) {
    if (random.uniform() < 0.3) {
      cover(
        pixels,
        PATCH_SIDE,
        boxBeside(random.uniform(0.62, 0.95), 1, 1.35, random),
        anyObject().pixels,
        false,
      );
    } else coverPartly(pixels, anyOther, random);
  }
  if (random.uniform() < variation.cut) frame(pixels, PATCH_SIDE, cutPhoto(random));
}

/** Draws the errors of one candidate's placing. */
export function createDeviation(random: Random): (deviation: number) => number {
  const spread = random.uniform() < ASTRAY.share ? ASTRAY.times : 1;
  return (deviation) => spread * deviation * Math.max(-2.2, Math.min(2.2, random.normal()));
}

function viewFor(
  object: Truth | undefined,
  { architecture: { side }, objectSize, variation }: LearnedPassPlan,
  random: Random,
): View {
  const deviate = createDeviation(random);
  const centre = {
    x: CENTRE + PATCH_OBJECT_SIZE * deviate(variation.shift),
    y: CENTRE + PATCH_OBJECT_SIZE * deviate(variation.shift),
    roll: variation.upright * (object?.roll || 0) + deviate((variation.rotation * Math.PI) / 180),
  };
  const view = viewAround(
    centre,
    (PATCH_OBJECT_SIZE / objectSize) * Math.exp(deviate(variation.scale)),
    side,
    side,
  );
  return variation.mirror && random.uniform() < 0.5 ? mirrorView(view) : view;
}

/**
 * A function that draws a random window of a patch. That of an object has the label 1, and the read-outs that would put it
 * right. Its pixels are valid until the next is drawn.
 */
export function createWindowDrawer(patches: Patches, plan: LearnedPassPlan) {
  const { architecture, objectSize, variation } = plan;
  const { side } = architecture;
  const photograph = createCamera(side, objectSize, variation);
  return (patch: Patch | ObjectPatch, random: Random): LabelledWindow => {
    const object = "object" in patch ? patch.object : undefined;
    const view = viewFor(object, plan, random);
    const pixels = photograph(patch, view, random, (copy) =>
      coverAndFrame(copy, patch, patches, variation, random),
    );
    if (!object) return { pixels, label: 0 };

    const { mirroredLandmarks } = patches;
    const placed = { ...object, landmarks: object.landmarks.slice(0, mirroredLandmarks.length) };
    const [seen] = moveLabels(
      { objects: [placed], ignored: [], partial: true },
      view,
      mirroredLandmarks,
    ).objects;
    return {
      pixels,
      label: 1,
      targets: readoutsFor({ x: side / 2, y: side / 2, size: objectSize, roll: 0 }, seen).map(
        (readout) => readout / TARGET_UNIT,
      ),
    };
  };
}
