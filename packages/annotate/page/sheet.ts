import type { EditedBox, PictureLabels } from "@svmface/node/internal";
import { writeBoxes } from "./api.js";

export type Boxes = readonly EditedBox[];

/** The picture on show: its boxes, their history, and how much of that is saved. */
export class Sheet {
  readonly width: number;
  readonly height: number;
  boxes: Boxes;
  /** The index of the selected box, or −1. */
  selected = -1;
  /** Whether the user has vouched for the boxes. Until then they are a model's, and are not saved. */
  confirmed: boolean;
  #saved: Boxes | undefined;
  #revision: string;
  #saving: Promise<void> | undefined;
  readonly #history: Boxes[] = [];

  constructor(
    readonly name: string,
    { width, height, boxes, listed, revision }: PictureLabels,
  ) {
    this.width = width;
    this.height = height;
    this.boxes = boxes;
    this.confirmed = listed;
    this.#saved = listed ? boxes : undefined;
    this.#revision = revision;
  }

  get unsaved(): boolean {
    return this.confirmed && this.boxes !== this.#saved;
  }

  /** Replaces the box at `index`, adds one there, or without `box` removes it. */
  put(index: number, box?: EditedBox): void {
    this.#history.push(this.boxes);
    this.boxes = box
      ? Object.assign([...this.boxes], { [index]: box })
      : this.boxes.filter((_, i) => i !== index);
    this.selected = box ? index : -1;
    this.confirmed = true;
  }

  undo(): void {
    this.boxes = this.#history.pop() ?? this.boxes;
    this.selected = -1;
  }

  /** Settles once all changes so far are in the file. Those made while one is on its way go together. */
  save(): Promise<void> {
    this.#saving ??= this.#drain().finally(() => {
      this.#saving = undefined;
    });
    return this.#saving;
  }

  async #drain(): Promise<void> {
    while (this.unsaved) {
      const { boxes } = this;
      this.#revision = await writeBoxes(this.name, { boxes, revision: this.#revision });
      this.#saved = boxes;
    }
  }
}
