import type { Box } from "@svmface/image";
import type { LabelledBox } from "@svmface/train";
import { type Entry, type Fields, fieldsOf, isSet, listOf, show, sizeIn, toNumber, toText } from "./entry.js";
import { boundsOf, boundsOfTurned, pointsOf } from "./outline.js";

function landmarksOf(names: unknown, values: unknown, where: string): Pick<LabelledBox, "landmarks"> {
  if (!Array.isArray(names) || !Array.isArray(values) || values.length === 0) return {};
  const points = names.flatMap((name, i) => {
    const [x, y, visibility] = [0, 1, 2].map((k) =>
      toNumber(values[3 * i + k], `keypoint ${i + 1} of ${where}`),
    );
    return visibility > 0 ? [[toText(name, "the name of a keypoint"), { x, y }]] : [];
  });
  return { landmarks: Object.fromEntries(points) };
}

/** An annotation's bbox, which CVAT may turn by an attribute; or with no bbox, the bounds of its polygons. */
function boundsOfAnnotation({ bbox, segmentation, attributes }: Fields, where: string): Box {
  const numbersIn = (values: unknown[], field: string) =>
    values.map((value) => toNumber(value, `a value in the ${field} of ${where}`));
  const corners = Array.isArray(segmentation) ? segmentation.flat() : [];
  if (listOf(bbox).length === 0 && corners.length >= 6)
    return boundsOf(pointsOf(numbersIn(corners, "segmentation")));
  if (!Array.isArray(bbox) || bbox.length !== 4)
    throw new SyntaxError(`the bbox of ${where} is ${show(bbox)}, but must be [x, y, width, height]`);
  const [x, y, width, height] = numbersIn(bbox, "bbox");
  const turn = toNumber(fieldsOf(attributes).rotation ?? 0, `the rotation of ${where}`);
  return boundsOfTurned({ x, y, width, height }, turn);
}

function toBox(annotation: Fields, category: Fields, where: string): LabelledBox {
  const { iscrowd, ignore, keypoints, roll, category_id } = annotation;
  const label = category.name ?? category_id;
  return {
    ...boundsOfAnnotation(annotation, where),
    ignore: isSet(iscrowd) || isSet(ignore),
    ...(label !== undefined && { label: toText(label, `the category of ${where}`) }),
    ...(roll !== undefined && { roll: toNumber(roll, `the roll of ${where}`) }),
    ...landmarksOf(category.keypoints, keypoints, where),
  };
}

/** An id may be 7 in one place and "7" in another. */
export const keyOf = (id: unknown) => (typeof id === "object" ? show(id) : String(id));

/** One entry for each of the images of a parsed COCO file, in order. Boxes are [x, y, width, height] from (0, 0). */
export function entriesOfCoco(source: string, document: unknown): Entry[] {
  const { images, annotations, categories, info } = fieldsOf(document);
  if (!Array.isArray(images) || !Array.isArray(annotations))
    throw new SyntaxError('it is not a COCO file, which has lists of "images" and "annotations"');
  const categoryOf = new Map(listOf(categories).map((category) => [keyOf(category.id), category]));
  const alwaysDisplayed = fieldsOf(info).contributor === "Label Studio";
  const entries = new Map<string, Entry & { boxes: LabelledBox[] }>();
  for (const [i, image] of listOf(images).entries()) {
    if (entries.has(keyOf(image.id))) throw new SyntaxError(`two images have the id ${show(image.id)}`);
    const names = [toText(image.file_name, `the file_name of image ${i + 1}`)];
    entries.set(keyOf(image.id), {
      source,
      names,
      boxes: [],
      units: "displayed",
      size: sizeIn(image),
      alwaysDisplayed,
    });
  }
  for (const [i, annotation] of listOf(annotations).entries()) {
    const which =
      annotation.id === undefined ? `annotation number ${i + 1}` : `annotation ${show(annotation.id)}`;
    const entry = entries.get(keyOf(annotation.image_id));
    if (!entry)
      throw new SyntaxError(`the image_id of ${which} is ${show(annotation.image_id)}, which no image has`);
    const category = categoryOf.get(keyOf(annotation.category_id)) ?? {};
    entry.boxes.push(toBox(annotation, category, `${which} (${entry.names[0]})`));
  }
  return [...entries.values()];
}
