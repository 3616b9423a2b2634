// Each round of training sees every scene anew: mirrored, turned, resized, darkened, blurred, covered or cut.
import { retouch, viewOf } from "@svmface/augment-lln";
import { type GreyImage, warp } from "@svmface/image";
import type { Random } from "@svmface/kernel";
import { reframe, type Scene } from "./scene.js";

/** How training varies the photos. */
export interface Augmentation {
  readonly mirror: boolean;
  /** The deviation of the turn, in degrees. */
  readonly rotation: number;
  /** The shares of pictures that are blurred, darkened, and made grainy. */
  readonly blurred: number;
  readonly darkened: number;
  readonly grainy: number;
  /** The shares of objects that are partly covered, and cut by the picture's edge. */
  readonly covered: number;
  readonly cut: number;
}

export interface Varying {
  readonly augmentation: Augmentation;
  /** For each landmark, the one that takes its place in a mirror. */
  readonly mirroredLandmarks: readonly number[];
  /** The smallest size that the scan sees without enlarging the picture. */
  readonly objectSize: number;
}

/** Backgrounds on their side or head are new backgrounds. */
const QUARTER_TURNED = 0.35;

export const logUniform = (random: Random, low: number, high: number) =>
  low * (high / low) ** random.uniform();

function degrade(image: GreyImage, { blurred, darkened, grainy }: Augmentation, random: Random): GreyImage {
  const blur = random.uniform() < blurred ? random.uniform(0.5, 1.6) : 0;
  const contrast = random.uniform() < darkened ? logUniform(random, 0.15, 1) : 1;
  const result = retouch(image, { blur, contrast });
  if (random.uniform() >= grainy) return result;
  const grain = random.uniform(2, 14) * contrast;
  const levels = new Uint8ClampedArray(result.data.length);
  for (let i = 0; i < levels.length; i++) levels[i] = result.data[i] + grain * random.uniform(-1, 1);
  return { ...result, data: new Uint8Array(levels.buffer) };
}

/** Pastes a piece of another picture, upside down, over one side of the object. */
function cover({ image, objects: [{ x, y, size }] }: Scene, other: GreyImage, random: Random): void {
  const side = () => Math.ceil(size * random.uniform(0.3, 0.8));
  const [width, height] = [side(), side()];
  const angle = random.uniform(0, 2 * Math.PI);
  const left = Math.round(x + 0.45 * size * Math.cos(angle) - width / 2);
  const top = Math.round(y + 0.45 * size * Math.sin(angle) - height / 2);
  const corner = [random.uniform(0, other.width - width), random.uniform(height, other.height)] as const;
  const piece = warp(other, { width, height, transform: [1, 0, 0, -1, ...corner] });
  for (let row = Math.max(0, -top); row < Math.min(height, image.height - top); row++) {
    for (let column = Math.max(0, -left); column < Math.min(width, image.width - left); column++) {
      image.data[(top + row) * image.width + left + column] = piece.data[row * width + column];
    }
  }
}

/** Moves one edge of the picture to just inside the object. */
function cut(scene: Scene, random: Random): Scene {
  const { x, y, size } = scene.objects[0];
  const reach = size * random.uniform(0.25, 0.55);
  const edges = [0, 0, scene.image.width, scene.image.height];
  const side = random.below(4);
  edges[side] = Math.round([x - reach, y - reach, x + reach, y + reach][side]);
  const [left, top, right, bottom] = edges;
  return reframe(scene, { width: right - left, height: bottom - top, transform: [1, 0, 0, 1, left, top] });
}

function turnAndZoom(scene: Scene, zoom: number, quarters: number, varying: Varying, random: Random): Scene {
  const { mirror, rotation } = varying.augmentation;
  const { width, height } = scene.image;
  const [across, down] = quarters % 2 === 0 ? [width, height] : [height, width];
  const size = { width: Math.ceil(across * zoom), height: Math.ceil(down * zoom) };
  const box = {
    x: (width - size.width / zoom) / 2,
    y: (height - size.height / zoom) / 2,
    width: size.width / zoom,
    height: size.height / zoom,
  };
  const view = viewOf(box, size, {
    mirror: mirror && random.uniform() < 0.5,
    rotation: 90 * quarters + rotation * random.normal(),
    // The scan's grid is centred on the picture, and must not always meet an object in the same way.
    shiftX: random.uniform(-3, 3) / size.width,
    shiftY: random.uniform(-3, 3) / size.height,
  });
  return reframe(scene, view, varying.mirroredLandmarks);
}

/** A random variation of a whole photo. */
export function varyPhoto(scene: Scene, varying: Varying, random: Random): Scene {
  const quarters = random.uniform() < QUARTER_TURNED ? 1 + random.below(3) : 0;
  const varied = turnAndZoom(scene, logUniform(random, 0.75, 1.3), quarters, varying, random);
  return { ...varied, image: degrade(varied.image, varying.augmentation, random) };
}

/** A random variation of a patch around one object. `other` supplies what may cover it. */
export function varyPatch(patch: Scene, other: GreyImage, varying: Varying, random: Random): Scene {
  const { augmentation, objectSize } = varying;
  const { size } = patch.objects[0];
  const wanted =
    random.uniform() < 0.3 ? objectSize * logUniform(random, 1, 1.6) : size * logUniform(random, 0.85, 1.3);
  let varied = turnAndZoom(patch, Math.max(wanted, objectSize) / size, 0, varying, random);
  if (random.uniform() < augmentation.covered) cover(varied, other, random);
  if (random.uniform() < augmentation.cut) varied = cut(varied, random);
  return { ...varied, image: degrade(varied.image, augmentation, random) };
}
