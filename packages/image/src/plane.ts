import type { Workspace } from "@svmface/simd";
import { checkImage } from "./check.js";
import type { GreyImage, Image, Size } from "./types.js";

type Routine = (...addressesAndSizes: number[]) => void;

/** What a module exports when it links assembly/image.ts. */
export type ImageExports = Record<
  "toGrey" | "halve" | "resample" | "warp" | "gradientCells" | "pixelCells",
  Routine
>;

export type ImageWorkspace = Workspace<ImageExports>;

/** A grey image in a workspace's memory. */
export interface Plane extends Size {
  readonly address: number;
}

/** Colour is converted in strips that stay in the cache, so the workspace never holds all of it. */
const STRIP_PIXELS = 2 ** 14;

/** An uncleared plane, with the spare row and bytes that the SIMD loops may touch. */
export function allocatePlane(workspace: Workspace<unknown>, { width, height }: Size): Plane {
  return { address: workspace.allocate(width * (height + 1) + 32), width, height };
}

/** Checks an image, and copies it in as grey. */
export function loadPlane(workspace: ImageWorkspace, image: Image): Plane {
  const { data, width, height, channels } = checkImage(image);
  const plane = allocatePlane(workspace, { width, height });
  if (channels === 1) workspace.write(plane.address, data);
  else {
    workspace.scoped(() => {
      const strip = workspace.allocate(STRIP_PIXELS * channels);
      for (let first = 0; first < width * height; first += STRIP_PIXELS) {
        const pixels = data.subarray(first * channels, (first + STRIP_PIXELS) * channels);
        workspace.write(strip, pixels);
        workspace.wasm.toGrey(plane.address + first, strip, pixels.length / channels, channels);
      }
    });
  }
  return plane;
}

/** Copies a plane out. */
export function readPlane(workspace: Workspace<unknown>, { address, width, height }: Plane): GreyImage {
  return { data: workspace.view(Uint8Array, address, width * height).slice(), width, height };
}
