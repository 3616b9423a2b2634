// The two XML formats, which their root elements tell apart.
import type { Box } from "@svmface/image";
import type { LabelledBox } from "@svmface/train";
import { readAs } from "../files.js";
import { decodeText } from "../text.js";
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
import { boundsOf, boundsOfTurned, pointsOf } from "./outline.js";

function boundsOfObject({ bndbox, robndbox, attributes }: Fields, where: string): Box {
  const read = (name: string) => toNumber(fieldsOf(bndbox ?? robndbox)[name], `the ${name} of ${where}`);
  if (robndbox !== undefined && bndbox === undefined) {
    // roLabelImg gives a centre, sides and radians.
    const [x, y, width, height, angle] = ["cx", "cy", "w", "h", "angle"].map(read);
    return boundsOfTurned({ x: x - width / 2, y: y - height / 2, width, height }, (angle * 180) / Math.PI);
  }
  // Pascal VOC counts pixels from 1, and both corners belong to the box.
  const { x, y, width, height } = boundsOf(pointsOf(["xmin", "ymin", "xmax", "ymax"].map(read)));
  const turn = listOf(fieldsOf(attributes).attribute).find(({ name }) => name === "rotation")?.value ?? 0;
  const box = { x: x - 1, y: y - 1, width: width + 1, height: height + 1 };
  return boundsOfTurned(box, toNumber(turn, `the rotation of ${where}`));
}

function fromVoc(source: string, { filename, path, size, object, owner }: Fields): Entry {
  const boxes = listOf(object).map(
    (each, i): LabelledBox => ({
      ...boundsOfObject(each, `box ${i + 1}`),
      ignore: isSet(each.difficult),
      label: toText(each.name, `the name of box ${i + 1}`),
    }),
  );
  return {
    source,
    names: namesBeside(source, [filename, path]),
    boxes,
    units: "displayed",
    size: sizeIn(fieldsOf(size)),
    alwaysDisplayed: fieldsOf(owner).name === "Label Studio",
  };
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

/** Reads a Pascal VOC file, which describes one picture, or a dlib imglab file. Any other XML gives nothing. */
export async function readXml(source: string): Promise<LabelFile | undefined> {
  const { XMLParser, XMLValidator } = await import("fast-xml-parser");
  const parser = new XMLParser({
    ignoreAttributes: false,
    attributeNamePrefix: "",
    parseTagValue: false,
    htmlEntities: true,
    removeNSPrefix: true,
  });
  return readAs(source, (bytes): LabelFile | undefined => {
    const text = decodeText(bytes).trimStart();
    const check = XMLValidator.validate(text);
    if (check !== true) throw new SyntaxError(`line ${check.err.line} is not valid XML: ${check.err.msg}`);
    const { annotation, dataset } = parser.parse(text);
    if (annotation !== undefined)
      return { format: "Pascal VOC", path: source, entries: [fromVoc(source, fieldsOf(annotation))] };
    if (dataset !== undefined)
      return { format: "imglab", path: source, entries: fromImglab(source, fieldsOf(dataset)) };
    return undefined;
  });
}
