// The photos, and the patches that need no alignment: CBCL's, and random windows.
import { viewOf } from "@svmface/augment-lln";
import { type Box, type GreyImage, toGrey, warpAll } from "@svmface/image";
import { createRandom, type Rows, stackRows, wrapRows } from "@svmface/kernel";
import { listImages, readImage, readLabels } from "@svmface/node";
import { cached } from "../thesis/cache.js";
import { toPatches } from "../thesis/eyes.js";
import { dataPath } from "../thesis/report.js";

export const SIDE = 19;
export const PATCH = { width: SIDE, height: SIDE };
export const SHAPE = { columns: SIDE, rows: SIDE, channels: 1 };

export interface Photo {
  readonly name: string;
  readonly image: GreyImage;
  readonly boxes: readonly (Box & { readonly ignore?: boolean })[];
}

/** One of CBCL's four sets. */
export async function readCbcl(name: `${"train" | "test"}-${"faces" | "non-faces"}`): Promise<Rows> {
  return wrapRows(toGrey(await readImage(dataPath(`cbcl/${name}.png`))).data, SIDE * SIDE);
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
