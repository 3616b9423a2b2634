// Draws a sheet's boxes, and turns drags into changes to them.
import type { Box, Point } from "@svmface/detector";
import type { EditedBox } from "@svmface/node/internal";
import type { Boxes, Sheet } from "./sheet.js";

/** In screen pixels: how near a corner grabs it, and how far a press must move to be a drag. */
const [REACH, SLACK] = [10, 4];

const board = document.querySelector("#board") as SVGSVGElement;
const layer = document.querySelector("#boxes") as SVGGElement;

/** The picture's pixels in one of the screen's. */
const unit = () => 1 / (board.getScreenCTM()?.a || 1);

export const clamp = (value: number, low: number, high: number) => Math.max(low, Math.min(high, value));

/** In an order where corner 3 − i is opposite corner i. */
const cornersOf = ({ x, y, width, height }: Box): Point[] =>
  [y, y + height].flatMap((y) => [x, x + width].map((x) => ({ x, y })));

const contains = ({ x, y, width, height }: Box, point: Point) =>
  point.x >= x && point.x <= x + width && point.y >= y && point.y <= y + height;

const between = (a: Point, b: Point): Box => ({
  x: Math.min(a.x, b.x),
  y: Math.min(a.y, b.y),
  width: Math.max(1, Math.abs(a.x - b.x)),
  height: Math.max(1, Math.abs(a.y - b.y)),
});

/** The box moved, though never so far that its centre leaves the picture. */
export const shifted = (
  box: EditedBox,
  right: number,
  down: number,
  { width, height }: Sheet,
): EditedBox => ({
  ...box,
  x: clamp(box.x + right, -box.width / 2, width - box.width / 2),
  y: clamp(box.y + down, -box.height / 2, height - box.height / 2),
});

function shape(tag: string, attributes: object, ...children: (Node | string)[]): SVGElement {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

export interface BoardOptions {
  sheet(): Sheet | undefined;
  /** The label of a new box. */
  label(): string;
  colourOf(label: string | undefined): string;
  onChange(): void;
}

/** Listens to the pointer. Returns the function that draws the boxes. */
export function createBoard(options: BoardOptions): () => void {
  let drag:
    | { sheet: Sheet; start: Point; index: number; to(point: Point): EditedBox; box?: EditedBox }
    | undefined;

  function draw() {
    const sheet = options.sheet();
    if (!sheet) return layer.replaceChildren();
    const boxes: Boxes = drag?.box
      ? Object.assign([...sheet.boxes], { [drag.index]: drag.box })
      : sheet.boxes;
    const selected = drag?.box ? drag.index : sheet.selected;
    const size = unit();
    const groups = boxes.map(({ x, y, width, height, label, ignore }, i) => {
      const kinds = [i === selected && "selected", ignore && "ignored", !sheet.confirmed && "suggested"];
      const caption = { x, y: Math.max(y - 7 * size, 14 * size), "font-size": 13 * size };
      const handles = i === selected ? cornersOf(boxes[i]) : [];
      return shape(
        "g",
        { class: kinds.filter(Boolean).join(" "), color: options.colourOf(label) },
        shape("rect", { x, y, width, height }),
        shape("text", caption, `${label ?? ""}${ignore ? " (ignored)" : ""}`),
        ...handles.map((corner) => shape("circle", { cx: corner.x, cy: corner.y, r: 5 * size })),
      );
    });
    layer.replaceChildren(...groups);
  }

  function pointOf({ clientX, clientY }: PointerEvent, { width, height }: Sheet): Point {
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(board.getScreenCTM()?.inverse());
    return { x: clamp(x, 0, width), y: clamp(y, 0, height) };
  }

  const near = (a: Point, b: Point, pixels: number) => Math.hypot(a.x - b.x, a.y - b.y) < pixels * unit();

  // Only the selected box can be grabbed, so that a new one may start inside any other.
  function gestureAt(start: Point, sheet: Sheet) {
    const index = sheet.selected;
    const box = sheet.boxes[index];
    const corners = box ? cornersOf(box) : [];
    const grabbed = corners.findIndex((corner) => near(corner, start, REACH));
    if (grabbed >= 0)
      return { index, to: (point: Point) => ({ ...box, ...between(corners[3 - grabbed], point) }) };
    if (box && contains(box, start))
      return { index, to: ({ x, y }: Point) => shifted(box, x - start.x, y - start.y, sheet) };
    return {
      index: sheet.boxes.length,
      to: (point: Point) => ({ ...between(start, point), label: options.label() }),
    };
  }

  board.addEventListener("pointerdown", (event) => {
    const sheet = options.sheet();
    if (!sheet || event.button !== 0) return;
    const start = pointOf(event, sheet);
    drag = { sheet, start, ...gestureAt(start, sheet) };
    board.setPointerCapture(event.pointerId);
  });
  board.addEventListener("pointermove", (event) => {
    if (!drag) return;
    const point = pointOf(event, drag.sheet);
    if (drag.box || !near(point, drag.start, SLACK)) drag.box = drag.to(point);
    draw();
  });
  board.addEventListener("pointerup", () => {
    if (!drag) return;
    const { sheet, start, index, box } = drag;
    drag = undefined;
    if (sheet !== options.sheet()) return;
    const under = sheet.boxes.filter((each) => contains(each, start));
    const [smallest] = under.sort((a, b) => a.width * a.height - b.width * b.height);
    if (box) sheet.put(Math.min(index, sheet.boxes.length), box);
    else sheet.selected = sheet.boxes.indexOf(smallest);
    options.onChange();
  });
  board.addEventListener("pointercancel", () => {
    drag = undefined;
    draw();
  });
  new ResizeObserver(draw).observe(board);
  return draw;
}
