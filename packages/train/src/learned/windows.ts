// Makes a new window of a patch each time that it is drawn. Objects and negatives get the same changes, so that no change
// tells them apart.
import { mirrorView, readoutsFor, viewAround } from "@svmface/detector/internal";
import type { Box, View } from "@svmface/image";
import {
  type ImageWorkspace,
  octavesOf,
  type Plane,
  readColour,
  renderView,
  simd,
  stepOf,
} from "@svmface/image/internal";
import type { Random } from "@svmface/kernel";
import type { LabelledWindow } from "@svmface/layers";
import { planeAt, windowBytes } from "@svmface/layers/internal";
import { moveLabels, type Truth } from "../scene.js";
import { logUniform } from "../vary.js";
import { cover, frame, type Light, relight } from "./paint.js";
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
/** A blurred object keeps the detail of at least this many pixels across. */
const LEAST_DETAIL = 8;

const pick = <Item>(items: readonly Item[], random: Random) => items[random.below(items.length)];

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
    } else {
      const box = boxBeside(
        random.uniform(0.3, 0.65),
        random.uniform(0.35, 1.1),
        random.uniform(0.35, 1.1),
        random,
      );
      cover(pixels, PATCH_SIDE, box, anyOther(), random.uniform() < 0.25);
    }
  }
  if (random.uniform() < variation.cut) frame(pixels, PATCH_SIDE, cutPhoto(random));
}

function viewFor(
  object: Truth | undefined,
  { architecture: { side }, objectSize, variation }: LearnedPassPlan,
  random: Random,
): View {
  const spread = random.uniform() < ASTRAY.share ? ASTRAY.times : 1;
  const deviate = (deviation: number) => spread * deviation * Math.max(-2.2, Math.min(2.2, random.normal()));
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

/** With a `coarseSide`, the view is rendered that small and then enlarged, which blurs it. */
function render(workspace: ImageWorkspace, patch: Plane, view: View, coarseSide?: number): Plane {
  const sample = (some: View) => renderView(workspace, octavesOf(workspace, patch, stepOf(some)), some, true);
  if (!coarseSide) return sample(view);
  const zoom = view.width / coarseSide;
  const [a, b, c, d, e, f] = view.transform;
  const coarse = sample({
    width: coarseSide,
    height: coarseSide,
    transform: [a * zoom, b * zoom, c * zoom, d * zoom, e, f],
  });
  return renderView(workspace, [coarse], { ...view, transform: [1 / zoom, 0, 0, 1 / zoom, 0, 0] }, true);
}

function lightFor({ darkened, grainy, grey }: WindowVariation, random: Random): Light {
  const brightness = random.uniform() < darkened ? logUniform(random, 0.12, 1) : 1;
  const saturation = random.uniform() < grey ? 0 : logUniform(random, 0.6, 1.5);
  const tint = () => (saturation > 0 && random.uniform() < 0.3 ? 8 * random.normal() : 0);
  const grain = random.uniform() < grainy ? random.uniform(1, 9) * Math.sqrt(brightness) : 0;
  return { bend: random.uniform(-0.6, 0.6), brightness, grain, saturation, tint: [tint(), tint()] };
}

/**
 * A function that draws a random window of a patch. That of an object has the label 1, and the read-outs that would put it
 * right. Its pixels are valid until the next is drawn.
 */
export function createWindowDrawer(patches: Patches, plan: LearnedPassPlan) {
  const { architecture, objectSize, variation } = plan;
  const { side } = architecture;
  const workspace = simd.instantiate();
  const source = planeAt(workspace.allocate(2 * windowBytes(PATCH_SIDE)), PATCH_SIDE);
  const pixels = new Uint8Array(windowBytes(side));
  return (patch: Patch | ObjectPatch, random: Random): LabelledWindow => {
    const object = "object" in patch ? patch.object : undefined;
    const view = viewFor(object, plan, random);
    const blurred = random.uniform() < variation.blurred;
    const coarseSide = blurred
      ? 2 * Math.round((side / 2) * logUniform(random, Math.min(0.8, LEAST_DETAIL / objectSize), 0.8))
      : undefined;
    workspace.write(source.address, patch.pixels);
    coverAndFrame(
      workspace.view(Uint8Array, source.address, patch.pixels.length),
      patch,
      patches,
      variation,
      random,
    );
    workspace.scoped(() => readColour(workspace, render(workspace, source, view, coarseSide), pixels));
    relight(pixels, side, lightFor(variation, random), random);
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
