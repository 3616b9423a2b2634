import type { Box, Image } from "@svmface/image/internal";
import type { Point } from "../pose.js";
import { quantile } from "./quantile.js";

/** A box around an object, in the pixels of the picture as it is displayed. */
export interface LabelledBox extends Box {
  /** What it is. */
  readonly label?: string;
  /** Marks a region that counts neither as an object nor as background. */
  readonly ignore?: boolean;
  /** The object's clockwise turn, in degrees. Default 0. */
  readonly roll?: number;
  /** Points on the object, by name. Mirroring swaps names that differ only in "left" and "right". */
  readonly landmarks?: Readonly<Record<string, Point>>;
}

export interface LabelledPhoto {
  /** What to call it in messages. */
  readonly name: string;
  /** The picture, or a function that reads it whenever it is needed. */
  readonly image: Image | (() => Image | Promise<Image>);
  readonly boxes: readonly LabelledBox[];
  /** Set this if it may hold objects that have no box. Then nothing away from its boxes is taken for background. */
  readonly partial?: boolean;
}

/** A photo's picture. */
export const imageOf = async ({ image }: LabelledPhoto): Promise<Image> =>
  typeof image === "function" ? image() : image;

/** The labels that the photos' objects have, sorted. A box with none adds undefined, at the end. */
export const labelsIn = (photos: readonly Pick<LabelledPhoto, "boxes">[]): (string | undefined)[] =>
  [
    ...new Set(
      photos.flatMap(({ boxes }) => boxes.filter(({ ignore }) => !ignore).map(({ label }) => label)),
    ),
  ].sort();

/**
 * The one label that the photos' boxes have, or the one that was asked for.
 * @throws RangeError if there is no such box, or there are several labels and none was asked for.
 */
export function chooseLabel(photos: readonly LabelledPhoto[], asked?: string): string | undefined {
  const labels = new Set(labelsIn(photos));
  const list = [...labels].join(", ");
  if (labels.size === 0) throw new RangeError("None of the photos has a box.");
  if (asked === undefined && labels.size > 1)
    throw new RangeError(`The boxes have several labels, so choose one of: ${list}.`);
  if (asked !== undefined && !labels.has(asked) && !labels.has(undefined)) {
    throw new RangeError(`No box has the label "${asked}"; the labels are: ${list}.`);
  }
  return asked ?? [...labels][0];
}

/** One label, or several. */
export type LabelChoice = string | readonly string[] | undefined;

/** The boxes that matter to a label, or to any of several. One with no label matters to all. */
export const boxesFor = ({ boxes }: Pick<LabelledPhoto, "boxes">, label: LabelChoice): LabelledBox[] =>
  boxes.filter((box) => box.label === undefined || [label].flat().includes(box.label));

/** A box, as a message names it. */
export const describeBox = ({ name }: LabelledPhoto, { x, y, width, height }: Box) => {
  const [left, top, across, down] = [x, y, width, height].map((value) => Math.round(value));
  return `${name}: the box of ${across}×${down} at (${left}, ${top})`;
};

/**
 * The boxes that show an object with the label, and their median width over height.
 * @throws RangeError naming a box that is not made of numbers.
 */
export function objectsOf(photos: readonly LabelledPhoto[], label: LabelChoice) {
  for (const photo of photos) {
    const broken = photo.boxes.find(
      ({ x, y, width, height }) => ![x, y, width, height].every(Number.isFinite),
    );
    if (broken)
      throw new RangeError(`${describeBox(photo, broken)} has a side or corner that is not a number.`);
  }
  const wanted = photos
    .flatMap((photo) => boxesFor(photo, label))
    .filter((box) => !box.ignore && box.width > 0 && box.height > 0);
  const aspect = quantile(
    wanted.map(({ width, height }) => width / height),
    0.5,
  );
  return { wanted, aspect };
}
