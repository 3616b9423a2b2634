import type { Workspace } from "@svmface/simd";
import { checkImage } from "./check.js";
import type { GreyImage, Image, Size } from "./types.js";
import type { ImageWorkspace } from "./wasm.js";

/** An image's grey levels in a workspace's memory. */
export interface Plane extends Size {
  readonly address: number;
  /** If it holds colour: Cb and Cr, each at half the size, as in a JPEG. */
  readonly chroma?: readonly [blue: Plane, red: Plane];
}

/** Colour is converted in strips that stay in the cache, so the workspace never holds all of it. */
const STRIP_PIXELS = 2 ** 14;

/** An uncleared plane, with the spare row and bytes that the SIMD loops may touch. A single row or column has no colour. */
export function allocatePlane(workspace: Workspace<unknown>, { width, height }: Size, colour = false): Plane {
  const address = workspace.allocate(width * (height + 1) + 32);
  if (!colour || width < 2 || height < 2) return { address, width, height, chroma: undefined };
  const half = { width: width >> 1, height: height >> 1 };
  return { address, width, height, chroma: [allocatePlane(workspace, half), allocatePlane(workspace, half)] };
}

/** Checks an image, and copies it in: as grey, or with its `colour` if it has any. */
export function loadPlane(workspace: ImageWorkspace, image: Image, colour = false): Plane {
  const { data, width, height, channels } = checkImage(image);
  const plane = allocatePlane(workspace, { width, height }, colour && channels > 1);
  if (channels === 1) {
    workspace.write(plane.address, data);
    return plane;
  }
  const stripRows = 2 * Math.ceil(STRIP_PIXELS / 2 / width);
  workspace.scoped(() => {
    const strip = workspace.allocate(stripRows * width * channels);
    for (let top = 0; top < height; top += stripRows) {
      const rows = Math.min(stripRows, height - top);
      workspace.write(strip, data.subarray(top * width * channels, (top + rows) * width * channels));
      workspace.wasm.toGrey(plane.address + top * width, strip, rows * width, channels);
      if (!plane.chroma) continue;
      const [blue, red] = plane.chroma;
      const start = (top >> 1) * blue.width;
      workspace.wasm.toChroma(blue.address + start, red.address + start, strip, width, rows, channels);
    }
  });
  return plane;
}

/** Copies a plane's grey levels out. */
export function readPlane(workspace: Workspace<unknown>, { address, width, height }: Plane): GreyImage {
  return { data: workspace.view(Uint8Array, address, width * height).slice(), width, height };
}

/** Copies a plane with even sides into `bytes`: its grey levels, then Cb, then Cr. Those of a grey plane are neutral. */
export function readColour(
  workspace: Workspace<unknown>,
  { address, width, height, chroma }: Plane,
  bytes: Uint8Array,
): Uint8Array {
  const count = width * height;
  bytes.set(workspace.view(Uint8Array, address, count));
  if (!chroma) return bytes.fill(128, count);
  bytes.set(workspace.view(Uint8Array, chroma[0].address, count / 4), count);
  bytes.set(workspace.view(Uint8Array, chroma[1].address, count / 4), 1.25 * count);
  return bytes;
}
