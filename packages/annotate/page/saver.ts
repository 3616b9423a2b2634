// Keeps the file in step with a sheet, through lost replies, restarts and changes made elsewhere.
import type { EditedBox } from "@svmface/node/internal";
import type { Labelling, Picture } from "../src/protocol.js";
import { readPicture, writePicture } from "./api.js";
import { Sheet } from "./sheet.js";

/** Why a sheet is not saved. Only a failure may pass by itself. */
export type Obstacle =
  | { readonly kind: "failure"; readonly message: string }
  | { readonly kind: "conflict"; readonly theirs: Picture }
  | { readonly kind: "new-pixels" };

/** The file rounds coordinates, by less than this many pixels. */
const ROUNDING = 0.1;

const sameBox = (a: EditedBox, b: EditedBox) =>
  a.label === b.label &&
  !a.ignore === !b.ignore &&
  (["x", "y", "width", "height"] as const).every((side) => Math.abs(a[side] - b[side]) < ROUNDING);

const same = (a: Labelling, b: Labelling) =>
  a.listed === b.listed &&
  a.boxes.length === b.boxes.length &&
  a.boxes.every((box, i) => sameBox(box, b.boxes[i]));

const without = (boxes: readonly EditedBox[], others: readonly EditedBox[]) =>
  boxes.filter((box) => !others.some((other) => sameBox(box, other)));

export class Saver {
  readonly sheet: Sheet;
  readonly stamp: string;
  obstacle: Obstacle | undefined;
  /** What the file was last known to say. */
  stored: Labelling;
  #revision: string;
  /** What has been sent with no reply, any of which the file may say now. */
  #unanswered: Labelling[] = [];
  #saving: Promise<void> | undefined;

  constructor(
    readonly name: string,
    picture: Picture,
  ) {
    this.sheet = new Sheet(picture);
    this.stamp = picture.stamp;
    this.stored = picture;
    this.#revision = picture.revision;
  }

  get unsaved(): boolean {
    return this.#unanswered.length > 0 || !same(this.sheet.labelling, this.stored);
  }

  /** Whether the sheet was made on the picture and the boxes as they are now. */
  isFor({ stamp, revision }: Picture): boolean {
    return stamp === this.stamp && revision === this.#revision;
  }

  /** Resolves once all changes so far are in the file, or there is an `obstacle`. Those made while one is on its way go together. */
  save(): Promise<void> {
    this.#saving ??= this.#drain()
      .catch(({ message }): Obstacle => ({ kind: "failure", message }))
      .then((obstacle) => {
        this.obstacle = obstacle;
        this.#saving = undefined;
      });
    return this.#saving;
  }

  /** Ends a conflict. With "both", what was added and removed here is added to and removed from their boxes. */
  settle(theirs: Picture, keep: "mine" | "theirs" | "both"): void {
    const mine = this.sheet.labelling;
    if (keep === "theirs") this.sheet.adopt(theirs);
    if (keep === "both") {
      const kept = without(theirs.boxes, without(this.stored.boxes, mine.boxes));
      const boxes = [...kept, ...without(mine.boxes, [...this.stored.boxes, ...kept])];
      this.sheet.adopt({ listed: mine.listed || theirs.listed, boxes });
    }
    this.#acknowledge(theirs, theirs.revision);
  }

  #acknowledge(stored: Labelling, revision: string): void {
    this.stored = stored;
    this.#revision = revision;
    this.#unanswered = [];
    this.obstacle = undefined;
  }

  async #drain(): Promise<Obstacle | undefined> {
    while (this.unsaved) {
      const { labelling } = this.sheet;
      if (!this.#unanswered.some((sent) => same(sent, labelling))) this.#unanswered.push(labelling);
      try {
        const change = { ...labelling, revision: this.#revision, stamp: this.stamp };
        this.#acknowledge(labelling, await writePicture(this.name, change));
      } catch (error) {
        const now = await readPicture(this.name);
        if (this.isFor(now)) throw error;
        if (now.stamp !== this.stamp) return { kind: "new-pixels" };
        const arrived = this.#unanswered.find((sent) => same(sent, now));
        if (!arrived) return { kind: "conflict", theirs: now };
        this.#acknowledge(arrived, now.revision);
      }
    }
    return undefined;
  }
}
