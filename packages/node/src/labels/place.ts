// Brings boxes into the pixels of the picture as it is displayed.
import type { Point } from "@svmface/detector";
import type { Size } from "@svmface/image";
import type { LabelledBox } from "@svmface/train";
import type { Header } from "../decoders.js";
import type { Entry } from "./entry.js";

/** A resized copy's shape may be off by this share, as its sides were rounded. */
const SHAPE_TOLERANCE = 0.02;

const sameShape = (a: Size, b: Size) =>
  Math.abs(Math.log((a.width * b.height) / (a.height * b.width))) <= SHAPE_TOLERANCE;
const sameSize = (a: Size, b: Size) => a.width === b.width && a.height === b.height;

/** EXIF orientations 5 to 8 swap the axes; then 2, 3, 6 and 7 mirror across, and 3, 4, 7 and 8 down. */
function turn(point: Point, orientation: number, { width, height }: Size): Point {
  const [x, y] = orientation >= 5 ? [point.y, point.x] : [point.x, point.y];
  return {
    x: [2, 3, 6, 7].includes(orientation) ? width - x : x,
    y: [3, 4, 7, 8].includes(orientation) ? height - y : y,
  };
}

function moveBox(box: LabelledBox, move: (point: Point) => Point): LabelledBox {
  const [from, to] = [move(box), move({ x: box.x + box.width, y: box.y + box.height })];
  const points = Object.entries(box.landmarks ?? {}).map(([name, point]) => [name, move(point)]);
  return {
    ...box,
    x: Math.min(from.x, to.x),
    y: Math.min(from.y, to.y),
    width: Math.abs(to.x - from.x),
    height: Math.abs(to.y - from.y),
    ...(box.landmarks && { landmarks: Object.fromEntries(points) }),
  };
}

/** Shares are written with about six digits, so a side that was a whole number of pixels comes back only nearly so. */
const snap = (value: number) => (Math.abs(value - Math.round(value)) < 0.02 ? Math.round(value) + 0 : value);

/** A picture's size after its EXIF rotation. */
export const displayedSize = ({ width, height, orientation }: Header): Size =>
  orientation >= 5 ? { width: height, height: width } : { width, height };

/** Whether all the boxes lie in a picture of a size, to within a pixel or two. */
const fitIn = (boxes: readonly LabelledBox[], { width, height }: Size) =>
  boxes.every((box) => box.x + box.width <= width + 2 && box.y + box.height <= height + 2);

/** The size that the labelling tool saw. Some tools draw on the displayed picture, but record the stored one's size. */
export function sizeSeen({ size, boxes, alwaysDisplayed }: Entry, header: Header): Size | undefined {
  if (!size || !sameSize(size, header)) return size;
  const displayed = displayedSize(header);
  return alwaysDisplayed || (!fitIn(boxes, size) && fitIn(boxes, displayed)) ? displayed : size;
}

/** The size that the labelling tool saw; and whether that was the displayed picture or the stored one, if either. */
function frameOf(entry: Entry, header: Header) {
  const frames: Header[] = [{ ...displayedSize(header), orientation: 1 }, header];
  if (entry.units === "stored") frames.reverse();
  const seen = sizeSeen(entry, header) ?? frames[0];
  const frame = frames.find((each) => sameSize(each, seen)) ?? frames.find((each) => sameShape(each, seen));
  return { seen, frame };
}

/** The entry's boxes on its picture. If its labels are of a picture of another size, `warn` is told; and if of another shape, there are none. */
export function placeBoxes(
  entry: Entry,
  header: Header,
  warn: (fault: string) => void,
): readonly LabelledBox[] | undefined {
  const { boxes, units } = entry;
  const displayed = displayedSize(header);
  if (units === "shares")
    return boxes.map((box) =>
      moveBox(box, ({ x, y }) => ({ x: snap(x * displayed.width), y: snap(y * displayed.height) })),
    );

  const { seen, frame } = frameOf(entry, header);
  const mismatch = `is ${displayed.width}×${displayed.height}, but was labelled at ${seen.width}×${seen.height}`;
  if (!frame) return void warn(`${mismatch}, so it is set aside`);
  const resized = !sameSize(frame, seen);
  if (resized) warn(`${mismatch}, so its boxes are scaled`);
  else if (frame.orientation === 1) return boxes;
  const [across, down] = [frame.width / seen.width, frame.height / seen.height];
  return boxes.map((box) =>
    moveBox(box, ({ x, y }) => turn({ x: x * across, y: y * down }, frame.orientation, displayed)),
  );
}

/** The inverse of `placeBoxes`, for an entry in pixels. */
export function unplaceBox(box: LabelledBox, entry: Entry, header: Header): LabelledBox {
  const { seen, frame = header } = frameOf(entry, header);
  // Every orientation undoes itself, except the two quarter turns.
  const back = { 6: 8, 8: 6 }[frame.orientation] ?? frame.orientation;
  return moveBox(box, (point) => {
    const { x, y } = turn(point, back, frame);
    return { x: (x * seen.width) / frame.width, y: (y * seen.height) / frame.height };
  });
}
