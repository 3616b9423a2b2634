// What a press on the board means. Lengths are in screen pixels, and `scale` is how many there are to one of the picture's.
import type { Box, Point } from "@svmface/detector";
import { between, centreOf, clamp, contains, cornersOf, distance, shifted, within } from "./geometry.js";
import type { Sheet, SheetBox } from "./sheet.js";

/** How near a corner grabs it. */
const REACH = 10;
/** How far a click may slide. */
const SLACK = 7.5;
/** A box with no side this long is too small to draw another in. */
const TINY = 16;

export interface Gesture {
  /** The index of the box that it changes, or −1 if it draws one. */
  readonly index: number;
  readonly cursor: string;
  /** How far the pointer must go before the press is a drag. */
  readonly slack: number;
  /** The box with the pointer at a point, or undefined if it would be a sliver. */
  to(point: Point): SheetBox | undefined;
}

/** Less where a large photo is shown small, as a short drag there covers a whole object. */
const slackAt = (scale: number) => clamp(24 * scale, 3, SLACK);

function unlessSliver<Kind extends Box>(box: Kind, scale: number): Kind | undefined {
  const [shorter, longer] = [Math.min, Math.max].map((pick) => pick(box.width, box.height) * scale);
  return shorter >= Math.min(4, slackAt(scale)) && longer >= slackAt(scale) ? box : undefined;
}

/** The corner that a press grabs, or −1. The middle of a small box is left for moving it. */
function cornerAt(box: Box, point: Point, scale: number): number {
  const distances = cornersOf(box).map((corner) => distance(corner, point));
  const nearest = Math.min(...distances);
  const grabs = nearest * scale < REACH && nearest < distance(centreOf(box), point);
  return grabs ? distances.indexOf(nearest) : -1;
}

/** The index of the smallest box at a point, or −1. */
export function boxAt({ boxes }: Sheet, point: Point): number {
  const [smallest] = boxes
    .filter((box) => contains(box, point))
    .sort((a, b) => a.width * a.height - b.width * b.height);
  return boxes.indexOf(smallest);
}

/** Only a box that is selected, or tiny, can be grabbed, so that a new one may start inside any other. */
export function gestureAt(sheet: Sheet, start: Point, scale: number, label: string): Gesture {
  const { boxes, selected } = sheet;
  const slack = slackAt(scale);
  const move = (index: number, slack: number): Gesture => ({
    index,
    slack,
    cursor: "move",
    to: ({ x, y }) => shifted(boxes[index], x - start.x, y - start.y, sheet),
  });

  const box = boxes[selected];
  const corner = box ? cornerAt(box, start, scale) : -1;
  if (corner >= 0) {
    const [grabbed, opposite] = [cornersOf(box)[corner], cornersOf(box)[3 - corner]];
    const moved = ({ x, y }: Point) =>
      within(sheet, { x: grabbed.x + x - start.x, y: grabbed.y + y - start.y });
    return {
      index: selected,
      slack,
      cursor: corner % 3 === 0 ? "nwse-resize" : "nesw-resize",
      to: (point) => unlessSliver({ ...box, ...between(opposite, moved(point)) }, scale),
    };
  }
  if (box && contains(box, start)) return move(selected, slack);

  const under = boxAt(sheet, start);
  const isTiny = ({ width, height }: Box) => Math.max(width, height) * scale < TINY;
  if (under >= 0 && isTiny(boxes[under]) && cornerAt(boxes[under], start, scale) < 0)
    return move(under, SLACK);
  return {
    index: -1,
    slack,
    cursor: "crosshair",
    to: (point) => unlessSliver({ ...between(within(sheet, start), within(sheet, point)), label }, scale),
  };
}
