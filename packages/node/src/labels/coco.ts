import { dirname, resolve } from "node:path";
import type { LabelledBox, LabelledPhoto } from "@svmface/train";
import { readAs } from "../files.js";
import { readImage } from "../images.js";

interface Coco {
  images: { id: number; file_name: string }[];
  categories?: { id: number; name: string; keypoints?: string[] }[];
  annotations: {
    image_id: number;
    category_id: number;
    bbox: number[];
    iscrowd?: number;
    keypoints?: number[];
    roll?: number;
  }[];
}

/** Reads a COCO file. Its pictures are read when they are needed. */
export function readLabels(path: string): Promise<LabelledPhoto[]> {
  return readAs(path, (bytes) => {
    const coco: Coco = JSON.parse(new TextDecoder().decode(bytes));
    if (!Array.isArray(coco?.images) || !Array.isArray(coco.annotations))
      throw new Error("it is not a COCO file");
    const categories = new Map(coco.categories?.map((category) => [category.id, category]));
    const boxes = new Map(coco.images.map(({ id }) => [id, [] as LabelledBox[]]));
    for (const { image_id, category_id, bbox, iscrowd, keypoints = [], roll } of coco.annotations) {
      const [x, y, width, height] = bbox;
      const category = categories.get(category_id);
      const points = (category?.keypoints ?? []).flatMap((name, i) =>
        keypoints[3 * i + 2] > 0 ? [[name, { x: keypoints[3 * i], y: keypoints[3 * i + 1] }]] : [],
      );
      const landmarks = Object.fromEntries(points);
      boxes
        .get(image_id)
        ?.push({ x, y, width, height, label: category?.name, ignore: Boolean(iscrowd), roll, landmarks });
    }
    return coco.images.map(({ id, file_name }) => {
      const name = resolve(dirname(path), file_name);
      return { name, image: () => readImage(name), boxes: boxes.get(id) ?? [] };
    });
  });
}
