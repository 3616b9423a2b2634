import type { Box, Point } from "@svmface/detector";
import type { Image } from "@svmface/image";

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
