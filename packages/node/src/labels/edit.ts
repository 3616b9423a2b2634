import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { basename, dirname, relative, resolve } from "node:path";
import type { Box, Size } from "@svmface/image";
import { fileError, readAs } from "../files.js";
import { readHeader } from "../images.js";
import { decodeText } from "../text.js";
import { writeFileSafely } from "../write-file.js";
import { entriesOfCoco } from "./coco.js";
import {
  belongsTo,
  type CocoDocument,
  EMPTY_DOCUMENT,
  idsOf,
  loadExactJson,
  nameOf,
  nextId,
  replaceWhere,
  withCategoryRenamed,
  withoutImage,
} from "./coco-document.js";
import { type Entry, type Fields, fieldsOf, listOf } from "./entry.js";
import { createFinder, toSlashes } from "./find.js";
import { displayedSize, placeBoxes, sizeSeen, unplaceBox } from "./place.js";

/** A box in the pixels of the picture as it is displayed. */
export interface EditedBox extends Box {
  readonly label?: string;
  readonly ignore?: boolean;
  /** The annotation that it was read from. Hand it back as it is, and the annotation's other fields are kept. */
  readonly origin?: string;
}

export interface PictureLabels extends Size {
  /** Whether the file lists the picture. One that is listed with no box is background. */
  readonly listed: boolean;
  readonly boxes: readonly EditedBox[];
  /** Differs whenever `listed`, the picture's annotations or their labels do. */
  readonly revision: string;
}

/** Each call sees the file as it then is, so other programs may change it in between. */
export interface LabelEditor {
  /** The names of the categories, the absolute paths of the listed pictures, and the names of those that cannot be found. */
  summarise(): Promise<{ labels: string[]; pictures: string[]; missing: string[] }>;
  read(picture: string): Promise<PictureLabels>;
  /**
   * Replaces a picture's boxes, and saves the file whole. Returns the new revision.
   * @throws Error, and changes nothing, if `revision` is out of date or a box is not one.
   */
  write(picture: string, boxes: readonly EditedBox[], revision: string): Promise<string>;
  /**
   * Takes a picture and its boxes out of the file. Returns the new revision. If its boxes are written again, its entry returns as it was.
   * @throws Error, and changes nothing, if a `revision` is given and is out of date.
   */
  remove(picture: string, revision?: string): Promise<string>;
  /** Renames a label on all pictures, which may merge it with another. Without `to`, it removes the label and its boxes. */
  renameLabel(from: string, to?: string): Promise<void>;
}

type Json = Awaited<ReturnType<typeof loadExactJson>>;
type Contents = Awaited<ReturnType<typeof parseContents>>;

const SIDES = ["x", "y", "width", "height"] as const;
const round = (value: number) => Math.round(value * 100) / 100;
const UNLISTED = "unlisted";

async function parseContents(path: string, text: string, json: Json) {
  const entries = entriesOfCoco(path, JSON.parse(text));
  const document = json.parse(text) as CocoDocument;
  const find = createFinder();
  const pictures = await Promise.all(
    entries.map((entry) =>
      find(entry).then(
        (found) => resolve(found),
        () => "",
      ),
    ),
  );
  return { text, document, entries, pictures };
}

/** What the file says about a picture; or what it would say, were the picture added. */
async function lookUp(path: string, { document, entries, pictures }: Contents, picture: string, json: Json) {
  const index = pictures.indexOf(resolve(picture));
  if (index !== pictures.lastIndexOf(resolve(picture))) throw new Error(`${path} lists ${picture} twice.`);
  const header = await readHeader(picture);
  const size = displayedSize(header);
  const name = toSlashes(relative(dirname(path), picture));
  const entry: Entry = entries[index] ?? { source: path, names: [name], boxes: [], units: "displayed" };
  const listing = document.images[index] ?? { id: nextId(document.images), file_name: name, ...size };
  // A recorded size that misleads is mended, since the boxes that show it to be wrong may be edited away.
  const seen = sizeSeen(entry, header);
  const image = seen?.width === entry.size?.width ? listing : { ...listing, ...seen };
  const placed = placeBoxes(entry, header, () => {});
  if (!placed)
    throw new Error(`${path} has labels for ${picture} that were drawn on a picture of another shape.`);
  const origins = document.annotations.filter(belongsTo(image)).map((each) => json.stringify(each));
  const content = JSON.stringify([origins, placed.map(({ label }) => label)]);
  const revision = index < 0 ? UNLISTED : createHash("sha256").update(content).digest("hex");
  return { listed: index >= 0, header, size, listing, image, entry, placed, origins, revision };
}

/** Whether a picture that could not be found when the file was read has this one's name. */
const mayHaveReturned = ({ entries, pictures }: Contents, picture: string) =>
  entries.some(({ names }, i) => !pictures[i] && names.some((name) => name.endsWith(basename(picture))));

function checkRevision(picture: string, expected: string, actual: string): void {
  if (expected !== actual)
    throw new Error(`The boxes of ${picture} were changed elsewhere: load them again.`);
}

function checkBoxes(boxes: readonly EditedBox[]): void {
  const isBox = (box: EditedBox) =>
    SIDES.every((side) => Number.isFinite(box?.[side])) &&
    (box.origin !== undefined || (box.width > 0 && box.height > 0 && typeof box.label === "string"));
  if (!Array.isArray(boxes) || !boxes.every(isBox))
    throw new TypeError("Each box must have an x, a y, a width and a height above 0, and a label.");
}

const moveTo = (image: Fields, annotation: Fields): Fields =>
  belongsTo(image)(annotation) ? annotation : { ...annotation, image_id: image.id };

function withBoxes(
  { document }: Contents,
  { header, listing, image, entry }: Awaited<ReturnType<typeof lookUp>>,
  boxes: readonly EditedBox[],
  json: Json,
): CocoDocument {
  const categories = listOf(document.categories);
  const originals = boxes.map(({ origin }) =>
    origin === undefined ? undefined : moveTo(image, fieldsOf(json.parse(origin))),
  );
  let id = nextId([...document.annotations, ...originals.map(fieldsOf)]);
  // While a box was deleted, a box of another picture may have been given its id.
  const present = idsOf(document.annotations);
  const own = idsOf(document.annotations.filter(belongsTo(image)));

  function categoryIdOf(name: string) {
    const used = document.annotations.map(({ category_id }) => ({ id: category_id }));
    if (!categories.some((each) => nameOf(each) === name))
      categories.push({ id: nextId([...categories, ...used]), name });
    return categories.find((each) => nameOf(each) === name)?.id;
  }

  const annotations = boxes.map((box, i): Fields => {
    const original = originals[i];
    const alone =
      original &&
      entriesOfCoco(
        entry.source,
        JSON.parse(json.stringify({ categories, images: [image], annotations: [original] })),
      );
    const before = alone && placeBoxes(alone[0], header, () => {})?.[0];
    const { x, y, width, height } = unplaceBox(box, entry, header);
    const moved = SIDES.some((side) => box[side] !== before?.[side]);
    const outlined = Object.keys(fieldsOf(original?.segmentation)).length > 0;
    const attributes = fieldsOf(original?.attributes);
    const flag = Number(Boolean(box.ignore));
    return {
      ...(original ?? { id: id++, image_id: image.id }),
      ...(original?.id !== undefined && present.has(original.id) && !own.has(original.id) && { id: id++ }),
      ...(box.label !== undefined &&
        box.label !== before?.label && { category_id: categoryIdOf(box.label.trim()) }),
      ...(moved && { bbox: [x, y, width, height].map(round) }),
      ...(moved && Boolean(attributes.rotation) && { attributes: { ...attributes, rotation: 0 } }),
      ...(moved && !outlined && { area: round(width * height) }),
      ...(Boolean(flag) !== before?.ignore && {
        iscrowd: flag,
        ...(original?.ignore !== undefined && { ignore: flag }),
      }),
    };
  });
  return {
    ...document,
    images: replaceWhere(document.images, (each) => each === listing, [image]),
    annotations: replaceWhere(document.annotations, belongsTo(image), annotations),
    categories,
  };
}

/**
 * Opens a COCO file for editing, picture by picture. It is made at the first `write` if it is missing. Whatever an edit
 * does not touch is kept, down to the spelling of numbers.
 * @throws Error of one sentence if the file is there but cannot be read as COCO.
 */
export async function editLabels(path: string): Promise<LabelEditor> {
  const json = await loadExactJson();
  let latest: Contents | undefined;
  let queue: Promise<unknown> = Promise.resolve();

  const removed = new Map<string, Fields>();

  async function load(picture?: string): Promise<Contents> {
    const text = existsSync(path) ? await readAs(path, decodeText) : EMPTY_DOCUMENT;
    if (latest?.text !== text || (picture && mayHaveReturned(latest, picture)))
      latest = await parseContents(path, text, json).catch((cause) => {
        throw fileError("read", path, cause);
      });
    return latest;
  }

  function inTurn<Result>(
    picture: string | undefined,
    work: (contents: Contents) => Promise<Result>,
  ): Promise<Result> {
    const result = queue.then(() => load(picture)).then(work);
    queue = result.catch(() => {});
    return result;
  }

  /** The contents of a changed document. It throws if the document could not be read back. */
  function contentsOf(document: CocoDocument, pictures: string[], before: Contents): Contents {
    const text = `${json.stringify(document, before.text)}\n`;
    return { text, document, entries: entriesOfCoco(path, JSON.parse(text)), pictures };
  }

  async function save(contents: Contents): Promise<void> {
    await writeFileSafely(path, contents.text);
    latest = contents;
  }

  /** The contents with the entry that `remove` took out for this picture, if it is still out. */
  function restore(contents: Contents, picture: string): Contents {
    const { document, pictures } = contents;
    const image = removed.get(resolve(picture));
    if (!image || pictures.includes(resolve(picture))) return contents;
    const id = idsOf(document.images).has(image.id) ? nextId(document.images) : image.id;
    return contentsOf(
      { ...document, images: [...document.images, { ...image, id }] },
      [...pictures, resolve(picture)],
      contents,
    );
  }

  await load();
  return {
    summarise: () =>
      inTurn(undefined, async ({ document, entries, pictures }) => ({
        labels: listOf(document.categories).map(nameOf),
        pictures: pictures.filter(Boolean),
        missing: entries.filter((_, i) => !pictures[i]).map(({ names }) => names[0]),
      })),
    read: (picture) =>
      inTurn(picture, async (contents) => {
        const { listed, size, placed, origins, revision } = await lookUp(path, contents, picture, json);
        const boxes = placed.map(({ x, y, width, height, label, ignore }, i) => ({
          x,
          y,
          width,
          height,
          label,
          ignore,
          origin: origins[i],
        }));
        return { ...size, listed, boxes, revision };
      }),
    write: (picture, boxes, revision) =>
      inTurn(picture, async (current) => {
        checkBoxes(boxes);
        const seen = await lookUp(path, current, picture, json);
        checkRevision(picture, revision, seen.revision);
        const contents = boxes.some(({ origin }) => origin) ? restore(current, picture) : current;
        const found = contents === current ? seen : await lookUp(path, contents, picture, json);
        const pictures = found.listed ? contents.pictures : [...contents.pictures, resolve(picture)];
        const changed = contentsOf(withBoxes(contents, found, boxes, json), pictures, contents);
        const written = await lookUp(path, changed, picture, json);
        await save(changed);
        return written.revision;
      }),
    remove: (picture, revision) =>
      inTurn(picture, async (contents) => {
        const { document, pictures } = contents;
        const index = pictures.indexOf(resolve(picture));
        if (revision !== undefined) {
          const found = await lookUp(path, contents, picture, json);
          checkRevision(picture, revision, found.revision);
          if (found.listed) removed.set(resolve(picture), found.image);
        }
        if (index >= 0)
          await save(
            contentsOf(
              withoutImage(document, document.images[index]),
              pictures.toSpliced(index, 1),
              contents,
            ),
          );
        return UNLISTED;
      }),
    renameLabel: (from, to) =>
      inTurn(undefined, async (contents) => {
        const { document, pictures } = contents;
        if (listOf(document.categories).some((each) => nameOf(each) === from))
          await save(contentsOf(withCategoryRenamed(document, from, to), pictures, contents));
      }),
  };
}
