// Renders a view of a patch as another camera might have, in another light.
import type { View } from "@svmface/image";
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
import { planeAt, windowBytes } from "@svmface/layers/internal";
import { logUniform } from "../vary.js";
import { type Light, relight } from "./paint.js";
import { PATCH_SIDE, type Patch } from "./patches.js";
import type { WindowVariation } from "./plan.js";

export type CameraVariation = Pick<WindowVariation, "blurred" | "darkened" | "grainy" | "grey">;

/** A blurred object keeps the detail of at least this many pixels across. */
const LEAST_DETAIL = 8;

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

function lightFor({ darkened, grainy, grey }: CameraVariation, random: Random): Light {
  const brightness = random.uniform() < darkened ? logUniform(random, 0.12, 1) : 1;
  const saturation = random.uniform() < grey ? 0 : logUniform(random, 0.6, 1.5);
  const tint = () => (saturation > 0 && random.uniform() < 0.3 ? 8 * random.normal() : 0);
  const grain = random.uniform() < grainy ? random.uniform(1, 9) * Math.sqrt(brightness) : 0;
  return { bend: random.uniform(-0.6, 0.6), brightness, grain, saturation, tint: [tint(), tint()] };
}

/** A function that gives a window's pixels, which are valid until its next call. `change` may first paint on a copy of the patch. */
export function createCamera(side: number, objectSize: number, variation: CameraVariation) {
  const workspace = simd.instantiate();
  const source = planeAt(workspace.allocate(2 * windowBytes(PATCH_SIDE)), PATCH_SIDE);
  const pixels = new Uint8Array(windowBytes(side));
  return (patch: Patch, view: View, random: Random, change: (copy: Uint8Array) => void): Uint8Array => {
    const blurred = random.uniform() < variation.blurred;
    const coarseSide = blurred
      ? 2 * Math.round((side / 2) * logUniform(random, Math.min(0.8, LEAST_DETAIL / objectSize), 0.8))
      : undefined;
    workspace.write(source.address, patch.pixels);
    change(workspace.view(Uint8Array, source.address, patch.pixels.length));
    workspace.scoped(() => readColour(workspace, render(workspace, source, view, coarseSide), pixels));
    relight(pixels, side, lightFor(variation, random), random);
    return pixels;
  };
}
