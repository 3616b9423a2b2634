// What the keys do to the picture on show.
import { shifted } from "./geometry.js";
import type { Sheet, SheetBox } from "./sheet.js";
import type { View } from "./view.js";

export interface Modifiers {
  readonly shiftKey?: boolean;
  readonly altKey?: boolean;
}

const ARROWS: Record<string, [right: number, down: number]> = {
  arrowleft: [-1, 0],
  arrowright: [1, 0],
  arrowup: [0, -1],
  arrowdown: [0, 1],
};
/** An arrow key moves a box across the view in this many presses, but at most a tenth of its size in one. */
const STEPS = 100;
/** With no box selected, an arrow key pans by this many pixels of the screen. */
const PAN = 80;
const ZOOM = 1.5;

/** Adds a box of the last one's size in the middle of the view, selected so that the arrows can place it. */
function addInMiddle(sheet: Sheet, { centre, zoom }: View, label: string): void {
  const side = Math.min(sheet.width, sheet.height) / 4 / zoom;
  const { width, height } = sheet.boxes.at(-1) ?? { width: side, height: side };
  sheet.add({ x: centre.x - width / 2, y: centre.y - height / 2, width, height, label });
  sheet.selected = sheet.boxes.length - 1;
}

function pressArrow(
  sheet: Sheet,
  view: View,
  [right, down]: [number, number],
  { shiftKey, altKey }: Modifiers,
): void {
  const box = sheet.boxes[sheet.selected];
  if (!box) {
    view.pan(-right * PAN, -down * PAN);
    return;
  }
  const usual = Math.min(
    Math.max(sheet.width, sheet.height) / view.zoom / STEPS,
    Math.max(box.width, box.height) / 10,
  );
  const step = altKey ? 1 : Math.ceil(usual);
  const resized = {
    ...box,
    width: Math.max(1, box.width + right * step),
    height: Math.max(1, box.height + down * step),
  };
  sheet.replace(sheet.selected, shiftKey ? resized : shifted(box, right * step, down * step, sheet));
}

/** What a key would do to the sheet or the view; undefined if it means nothing. */
export function editFor(
  key: string,
  modifiers: Modifiers,
  sheet: Sheet,
  view: View,
  label: string,
): (() => void) | undefined {
  const { boxes, selected } = sheet;
  const box = boxes[selected];
  const change = (fields: Partial<SheetBox>) => box && sheet.replace(selected, { ...box, ...fields });
  const select = (index: number) => Object.assign(sheet, { selected: index });
  const remove = () => box && sheet.remove(selected);
  if (key in ARROWS) return () => pressArrow(sheet, view, ARROWS[key], modifiers);
  const edits: Record<string, () => void> = {
    n: () => addInMiddle(sheet, view, label),
    s: () => select(boxes.length > 0 ? (selected + 1) % boxes.length : -1),
    escape: () => select(-1),
    k: () => box?.suggested && change({}),
    i: () => change({ ignore: !box?.ignore }),
    delete: remove,
    backspace: remove,
    x: () => sheet.adopt({ listed: false, boxes: [] }),
    z: () => (modifiers.shiftKey ? sheet.redo() : sheet.undo()),
    y: () => sheet.redo(),
    "+": () => view.zoomBy(ZOOM),
    "-": () => view.zoomBy(1 / ZOOM),
    "0": () => view.fit(),
  };
  return edits[key];
}
