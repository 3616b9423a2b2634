import { shifted } from "./board.js";
import type { Sheet } from "./sheet.js";

const ARROWS: Record<string, [right: number, down: number]> = {
  arrowleft: [-1, 0],
  arrowright: [1, 0],
  arrowup: [0, -1],
  arrowdown: [0, 1],
};
/** An arrow key crosses the picture in this many presses. */
const STEPS = 100;

/** Applies a key, in lower case, to the sheet's boxes. Returns whether it means anything. */
export function editByKey(
  sheet: Sheet,
  key: string,
  label: string,
  { shiftKey = false, altKey = false },
): boolean {
  const { boxes, selected } = sheet;
  const box = boxes[selected];
  if (key === "n") {
    const side = Math.min(sheet.width, sheet.height) / 4;
    const { width, height } = boxes.at(-1) ?? { width: side, height: side };
    sheet.put(boxes.length, {
      x: (sheet.width - width) / 2,
      y: (sheet.height - height) / 2,
      width,
      height,
      label,
    });
  } else if (key === "s") sheet.selected = boxes.length > 0 ? (selected + 1) % boxes.length : -1;
  else if (key === "z") sheet.undo();
  else if (!box) return false;
  else if (key === "escape") sheet.selected = -1;
  else if (key === "delete" || key === "backspace") sheet.put(selected);
  else if (key === "i") sheet.put(selected, { ...box, ignore: !box.ignore });
  else if (key in ARROWS) {
    const step = altKey ? 1 : Math.ceil(Math.max(sheet.width, sheet.height) / STEPS);
    const [right, down] = ARROWS[key].map((sign) => sign * step);
    const resized = { ...box, width: Math.max(1, box.width + right), height: Math.max(1, box.height + down) };
    sheet.put(selected, shiftKey ? resized : shifted(box, right, down, sheet));
  } else return false;
  return true;
}
