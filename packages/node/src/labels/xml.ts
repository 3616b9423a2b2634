// The two XML formats, which their root elements tell apart.
import { basename, extname } from "node:path";
import type { LabelledBox } from "@svmface/train";
import { readAs } from "../files.js";
import {
  decodeText,
  type Entry,
  type Fields,
  fieldsOf,
  isSet,
  listOf,
  sizeIn,
  toNumber,
  toText,
} from "./entry.js";

/** Pascal VOC counts pixels from 1, and both corners belong to the box. */
function fromVoc(source: string, { filename, path, size, object }: Fields): Entry {
  const boxes = listOf(object).map(({ name, bndbox, difficult }, i): LabelledBox => {
    const read = (side: string) => toNumber(fieldsOf(bndbox)[side], `the ${side} of box ${i + 1}`);
    const span = (from: number, to: number) => [Math.min(from, to) - 1, Math.abs(to - from) + 1];
    const [[x, width], [y, height]] = [span(read("xmin"), read("xmax")), span(read("ymin"), read("ymax"))];
    return { x, y, width, height, ignore: isSet(difficult), label: toText(name, `the name of box ${i + 1}`) };
  });
  // The file's own name comes first, as the names inside go stale when a photo and its labels are renamed.
  const inside = [filename, path].filter((name): name is string => typeof name === "string" && name !== "");
  const names = [basename(source, extname(source)), ...inside];
  return { source, names, boxes, units: "displayed", size: sizeIn(fieldsOf(size)) };
}

/** dlib counts pixels from 0, and pays no heed to EXIF. */
function fromImglab(source: string, { images }: Fields): Entry[] {
  return listOf(fieldsOf(images).image).map((image, i) => {
    const name = toText(image.file, `the file of image ${i + 1}`);
    const boxes = listOf(image.box).map((box, j): LabelledBox => {
      const where = `box ${j + 1} in ${name}`;
      const [x, y, width, height] = ["left", "top", "width", "height"].map((side) =>
        toNumber(box[side], `the ${side} of ${where}`),
      );
      const label = box.label ? { label: toText(box.label, `the label of ${where}`) } : {};
      return { x, y, width, height, ignore: isSet(box.ignore) || isSet(box.difficult), ...label };
    });
    return { source, names: [name], boxes, units: "stored", size: sizeIn(image) };
  });
}

/** Reads a Pascal VOC file, which describes one picture, or a dlib imglab file. */
export async function readXml(source: string): Promise<{ format: "voc" | "imglab"; entries: Entry[] }> {
  const { XMLParser, XMLValidator } = await import("fast-xml-parser");
  const parser = new XMLParser({
    ignoreAttributes: false,
    attributeNamePrefix: "",
    parseTagValue: false,
    htmlEntities: true,
    removeNSPrefix: true,
  });
  return readAs(source, (bytes) => {
    const text = decodeText(bytes).trimStart();
    const check = XMLValidator.validate(text);
    if (check !== true) throw new SyntaxError(`line ${check.err.line} is not valid XML: ${check.err.msg}`);
    const { annotation, dataset } = parser.parse(text);
    if (annotation !== undefined) return { format: "voc", entries: [fromVoc(source, fieldsOf(annotation))] };
    if (dataset !== undefined) return { format: "imglab", entries: fromImglab(source, fieldsOf(dataset)) };
    throw new SyntaxError(
      "it is neither Pascal VOC, which starts with <annotation>, nor imglab, with <dataset>",
    );
  });
}
