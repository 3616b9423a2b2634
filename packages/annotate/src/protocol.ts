// What the page and the server tell each other.
import type { EditedBox, PictureLabels } from "@svmface/node/internal";

export interface Overview {
  /** The absolute path of the COCO file. The page names it in every later request. */
  readonly file: string;
  /** Other COCO files in the folder, and how many of its pictures each lists. */
  readonly otherFiles: readonly { readonly file: string; readonly pictures: number }[];
  readonly labels: readonly string[];
  readonly pictures: readonly { readonly name: string; readonly listed: boolean }[];
  /** The command that trains on the file. */
  readonly command: string;
}

export interface Picture extends PictureLabels {
  /** Differs whenever the image file does. */
  readonly stamp: string;
  readonly suggestions: readonly EditedBox[];
}

/** What the file says of a picture. One that is listed with no box is background. */
export type Labelling = Pick<PictureLabels, "listed" | "boxes">;

/** A new labelling, with the revision and the stamp that it was made on. */
export type Change = Labelling & Pick<Picture, "revision" | "stamp">;

/** Without `to`, the label is removed. */
export interface Renaming {
  readonly from: string;
  readonly to?: string;
}
