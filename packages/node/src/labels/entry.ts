import type { Size } from "@svmface/image";
import type { LabelledBox } from "@svmface/train";

/** What a label file says about one picture. Its boxes are in continuous coordinates, with the corner at (0, 0). */
export interface Entry {
  /** The label file or folder. */
  readonly source: string;
  /** The picture's path as the labels have it; or several, to be tried in turn. */
  readonly names: readonly string[];
  readonly boxes: readonly LabelledBox[];
  /**
   * What the boxes measure: pixels of the picture as it is displayed or as it is stored, unless `size` shows otherwise;
   * or shares of its displayed sides.
   */
  readonly units: "displayed" | "stored" | "shares";
  /** The size that the labelling tool saw, if it says. */
  readonly size?: Size;
  /** Set if the tool is known to draw on the displayed picture, whichever size it records. */
  readonly alwaysDisplayed?: boolean;
  /** Set if the picture only lies among labelled ones, and so counts as background. */
  readonly unlabelled?: boolean;
}

/** Where a folder labels one picture in several formats, the first of these counts. */
export const FORMATS = ["Pascal VOC", "imglab", "YOLO", "LabelMe", "COCO", "crops"] as const;

/** A file of labels; or for YOLO and crops, a folder. */
export interface LabelFile {
  readonly format: (typeof FORMATS)[number];
  readonly path: string;
  readonly entries: Entry[];
}

export interface Settings {
  readonly split: string;
  readonly onWarning: (message: string) => void;
}

export const FILES_AT_ONCE = 8;

/** A value from a file, as an error message shows it. */
export const show = (value: unknown): string =>
  value === undefined ? "missing" : JSON.stringify(value).slice(0, 60);

const asNumber = (value: unknown) =>
  typeof value === "number" || (typeof value === "string" && value.trim() !== "")
    ? Number(value)
    : Number.NaN;

/** @throws SyntaxError naming `what`, unless the value is a finite number or spells one. */
export function toNumber(value: unknown, what: string): number {
  if (Number.isFinite(asNumber(value))) return asNumber(value);
  throw new SyntaxError(`${what} is ${show(value)}, but must be a number`);
}

/** @throws SyntaxError naming `what`, unless the value is text or a number. */
export function toText(value: unknown, what: string): string {
  if (typeof value === "number" || (typeof value === "string" && value.trim() !== ""))
    return String(value).trim();
  throw new SyntaxError(`${what} is ${show(value)}, but must be a name`);
}

/** A parsed object, whose fields may be anything. */
export type Fields = Readonly<Record<string, unknown>>;

export const fieldsOf = (value: unknown): Fields => (value instanceof Object ? (value as Fields) : {});

/** An XML element that occurs once is parsed as itself, and not as a list. */
export const listOf = (value: unknown): Fields[] =>
  value === undefined || value === null ? [] : [value].flat().map(fieldsOf);

export const isSet = (flag: unknown): boolean =>
  /^(1|true)$/i.test(typeof flag === "object" ? "" : String(flag));

/** Tools write 0 for a size that they do not know. */
export function sizeIn(fields: Fields): Size | undefined {
  const [width, height] = [asNumber(fields.width), asNumber(fields.height)];
  return width > 0 && height > 0 ? { width, height } : undefined;
}
