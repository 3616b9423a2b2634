// A COCO file as its own tool wrote it, so that it can be changed without losing what we do not understand.

import { keyOf } from "./coco.js";
import { type Fields, fieldsOf } from "./entry.js";

export interface CocoDocument extends Fields {
  readonly images: readonly Fields[];
  readonly annotations: readonly Fields[];
  readonly categories?: readonly Fields[];
}

export const EMPTY_DOCUMENT = '{\n  "images": [],\n  "annotations": [],\n  "categories": []\n}\n';

/** JSON whose numbers are written back as they were spelt: JSON.parse would round a 64-bit id. */
export async function loadExactJson() {
  const { LosslessNumber, parse, stringify } = await import("lossless-json");
  const toNumber = (text: string) =>
    String(Number(text)) === text ? Number(text) : new LosslessNumber(text);
  return {
    parse: (text: string) => parse(text, null, toNumber),
    /** Indented as `like` is. */
    stringify: (value: unknown, like = "") => stringify(value, null, /\n([ \t]+)/.exec(like)?.[1]) as string,
  };
}

/** An id above the numeric ones of some records. */
export const nextId = (records: readonly Fields[]): number =>
  records.reduce<number>(
    (next, { id }) =>
      Number.isSafeInteger(Number(inexact(id))) ? Math.max(next, Number(inexact(id)) + 1) : next,
    1,
  );

/** What JSON.parse makes of a value: 7 and 7.0 are one id. */
const inexact = (value: unknown) => (fieldsOf(value).isLosslessNumber ? Number(String(value)) : value);

/** Picks out an image's annotations. */
export const belongsTo =
  (image: Fields) =>
  (annotation: Fields): boolean =>
    keyOf(inexact(annotation.image_id)) === keyOf(inexact(image.id));

/** The list with the items that are `old` replaced where they stand. Any further replacements go at the end. */
export function replaceWhere<Item>(
  list: readonly Item[],
  old: (item: Item) => boolean,
  replacements: readonly Item[],
): Item[] {
  const left = [...replacements];
  return [...list.flatMap((item) => (old(item) ? left.splice(0, 1) : [item])), ...left];
}

/** The name of a category, as it is shown. */
export const nameOf = ({ name, id }: Fields): string => String(name ?? id).trim();

/** The ids of some records, in a form that can be compared. */
export const idsOf = (records: readonly Fields[]): { has(id: unknown): boolean } => {
  const keys = new Set(records.map(({ id }) => keyOf(inexact(id))));
  return { has: (id) => keys.has(keyOf(inexact(id))) };
};

/** The document without an image and its annotations. */
export const withoutImage = (document: CocoDocument, image: Fields): CocoDocument => ({
  ...document,
  images: document.images.filter((each) => each !== image),
  annotations: replaceWhere(document.annotations, belongsTo(image), []),
});

/** The document with a category renamed, or merged into the one that has that name. Without `to`, it goes with its annotations. */
export function withCategoryRenamed(document: CocoDocument, from: string, to?: string): CocoDocument {
  const { categories = [] } = document;
  const old = categories.filter((each) => nameOf(each) === from);
  const target = categories.find((each) => !old.includes(each) && nameOf(each) === to);
  if (to !== undefined && !target)
    return {
      ...document,
      categories: categories.map((each) => (old.includes(each) ? { ...each, name: to } : each)),
    };
  const oldIds = idsOf(old);
  return {
    ...document,
    categories: categories.filter((each) => !old.includes(each)),
    annotations: document.annotations.flatMap((each) => {
      if (!oldIds.has(each.category_id)) return [each];
      return target ? [{ ...each, category_id: target.id }] : [];
    }),
  };
}
