// The two JSON formats, which their lists tell apart.
import type { LabelledBox } from "@svmface/train";
import { readAs } from "../files.js";
import { decodeText } from "../text.js";
import { entriesOfCoco } from "./coco.js";
import {
  type Entry,
  type Fields,
  fieldsOf,
  isSet,
  type LabelFile,
  listOf,
  sizeIn,
  toNumber,
  toText,
} from "./entry.js";
import { namesBeside } from "./find.js";
import { boundsOf, pointsOf } from "./outline.js";

/** These shapes enclose nothing. */
const OPEN_SHAPES: unknown[] = ["point", "points", "line", "linestrip"];

function boxesOfShape({ label, points, shape_type, difficult }: Fields, i: number): LabelledBox[] {
  if (OPEN_SHAPES.includes(shape_type)) return [];
  const values = [points].flat(2).map((value) => toNumber(value, `a point of shape ${i + 1}`));
  let outline = pointsOf(values);
  if (outline.length < 2) throw new SyntaxError(`shape ${i + 1} has fewer than two points`);
  if (shape_type === "circle") {
    const [{ x, y }, edge] = outline;
    const radius = Math.hypot(edge.x - x, edge.y - y);
    outline = pointsOf([x - radius, y - radius, x + radius, y + radius]);
  }
  return [
    { ...boundsOf(outline), ignore: isSet(difficult), label: toText(label, `the label of shape ${i + 1}`) },
  ];
}

const fromLabelMe = (source: string, { shapes, imagePath, imageWidth, imageHeight }: Fields): Entry => ({
  source,
  names: namesBeside(source, [imagePath]),
  boxes: listOf(shapes).flatMap(boxesOfShape),
  units: "displayed",
  size: sizeIn({ width: imageWidth, height: imageHeight }),
});

/** Reads a COCO file, or a LabelMe file, which describes one picture. Any other JSON gives nothing. */
export const readJson = (path: string): Promise<LabelFile | undefined> =>
  readAs(path, (bytes): LabelFile | undefined => {
    const fields = fieldsOf(JSON.parse(decodeText(bytes)));
    if (Array.isArray(fields.shapes))
      return { format: "LabelMe", path, entries: [fromLabelMe(path, fields)] };
    if (fields.annotations === undefined) return undefined;
    return { format: "COCO", path, entries: entriesOfCoco(path, fields) };
  });
