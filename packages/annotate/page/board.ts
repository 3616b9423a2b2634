// Draws a sheet's boxes, and turns the pointer's moves into changes to them and to the view.
import type { Point } from "@svmface/detector";
import { byId } from "./dom.js";
import { cornersOf, distance } from "./geometry.js";
import { boxAt, type Gesture, gestureAt } from "./gestures.js";
import type { Sheet, SheetBox } from "./sheet.js";
import { board, View } from "./view.js";

export interface BoardOptions {
  sheet(): Sheet | undefined;
  /** The label of a new box. */
  label(): string;
  colourOf(label: string | undefined): string;
  onChange(): void;
}

interface Drag {
  readonly sheet: Sheet;
  /** The sheet's boxes at the start. If a key changes them meanwhile, the drag is void. */
  readonly boxes: Sheet["boxes"];
  readonly start: Point;
  readonly gesture: Gesture;
  moved?: boolean;
  box?: SheetBox;
}

function shape(tag: string, attributes: object, ...children: (Node | string)[]): SVGElement {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

function drawBox(box: SheetBox, selected: boolean, color: string, scale: number): SVGElement {
  const { x, y, width, height, label = "", ignore, suggested } = box;
  const kinds = [selected && "selected", ignore && "ignored", suggested && "suggested"];
  const side = Math.min(width, height) * scale;
  // The captions of small boxes would hide their neighbours.
  const text = side < 20 && !selected ? "" : `${label}${ignore ? " (ignored)" : ""}`;
  const caption = { x, y: Math.max(y - 7 / scale, 14 / scale), "font-size": 13 / scale };
  const r = Math.min(5, 1.5 + side / 8) / scale;
  return shape(
    "g",
    { class: kinds.filter(Boolean).join(" "), color },
    shape("rect", { x, y, width, height }),
    shape("text", caption, text),
    ...(selected ? cornersOf(box) : []).map((corner) => shape("circle", { cx: corner.x, cy: corner.y, r })),
  );
}

/** Listens to the pointer. Returns the view, and the function that draws the boxes. */
export function createBoard(options: BoardOptions): { view: View; draw(): void } {
  const view = new View(draw);
  /** Where on the screen each pointer that is down was last seen. */
  const pointers = new Map<number, Point>();
  let drag: Drag | undefined;
  let spaceHeld = false;

  function draw() {
    const sheet = options.sheet();
    const { scale } = view;
    const boxes = [...(sheet?.boxes ?? [])];
    let selected = sheet?.selected;
    if (drag?.box) {
      selected = drag.gesture.index;
      boxes[selected < 0 ? boxes.length : selected] = drag.box;
    }
    const groups = boxes.map((box, i) => drawBox(box, i === selected, options.colourOf(box.label), scale));
    byId("boxes").replaceChildren(...groups);
  }

  /** One pointer pans. Two also zoom, by how far they part. */
  function moveView(from: Point, to: Point, other?: Point) {
    if (other) view.zoomBy(distance(to, other) / (distance(from, other) || 1), view.toPicture(other));
    view.pan((to.x - from.x) / pointers.size, (to.y - from.y) / pointers.size);
  }

  board.addEventListener("pointerdown", (event) => {
    const sheet = options.sheet();
    if (!sheet) return;
    board.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, { x: event.x, y: event.y });
    const start = view.toPicture(event);
    const edits = event.button === 0 && !spaceHeld && pointers.size === 1;
    drag = edits
      ? { sheet, boxes: sheet.boxes, start, gesture: gestureAt(sheet, start, view.scale, options.label()) }
      : undefined;
  });
  board.addEventListener("pointermove", (event) => {
    const [sheet, point, before] = [options.sheet(), view.toPicture(event), pointers.get(event.pointerId)];
    if (drag) {
      drag.moved ||= distance(point, drag.start) * view.scale >= drag.gesture.slack;
      if (drag.moved) drag.box = drag.gesture.to(point);
      draw();
    } else if (before) {
      moveView(
        before,
        event,
        [...pointers.values()].find((other) => other !== before),
      );
    } else if (sheet)
      board.style.cursor = spaceHeld ? "grab" : gestureAt(sheet, point, view.scale, "").cursor;
    if (before) pointers.set(event.pointerId, { x: event.x, y: event.y });
  });
  function release({ pointerId, type }: PointerEvent) {
    const ended = drag;
    pointers.delete(pointerId);
    drag = undefined;
    if (ended && type === "pointerup" && ended.boxes === options.sheet()?.boxes) {
      const { sheet, start, gesture, box } = ended;
      if (!box) sheet.selected = gesture.index >= 0 && ended.moved ? gesture.index : boxAt(sheet, start);
      else if (gesture.index < 0) sheet.add(box);
      else sheet.replace(gesture.index, box);
    }
    options.onChange();
  }
  board.addEventListener("pointerup", release);
  board.addEventListener("pointercancel", release);
  board.addEventListener("contextmenu", (event) => event.preventDefault());
  board.addEventListener(
    "wheel",
    (event) => {
      event.preventDefault();
      const lines = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? event.deltaY / 30 : event.deltaY;
      view.zoomBy(1.08 ** -lines, view.toPicture(event));
    },
    { passive: false },
  );
  for (const type of ["keydown", "keyup"] as const)
    addEventListener(type, ({ code }) => {
      if (code === "Space") spaceHeld = type === "keydown";
    });
  addEventListener("blur", () => {
    spaceHeld = false;
  });
  new ResizeObserver(draw).observe(board);
  return { view, draw };
}
