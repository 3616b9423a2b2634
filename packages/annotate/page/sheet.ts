import type { EditedBox } from "@svmface/node/internal";
import type { Labelling, Picture } from "../src/protocol.js";

export interface SheetBox extends EditedBox {
  /** A model's box that the user has not vouched for. It is not saved. */
  readonly suggested?: boolean;
}

interface State {
  readonly boxes: readonly SheetBox[];
  /** Whether the picture belongs in the file even with no box, as background. */
  readonly done: boolean;
}

const vouchedFor = ({ suggested: _, ...box }: SheetBox): SheetBox => box;

/** One picture's boxes while they are edited, and their history. */
export class Sheet {
  readonly width: number;
  readonly height: number;
  /** The index of the selected box, or −1. */
  selected = -1;
  #state: State;
  readonly #past: State[] = [];
  #future: State[] = [];
  readonly #unlabelled: State;

  constructor({ width, height, listed, boxes, suggestions }: Picture) {
    this.width = width;
    this.height = height;
    this.#unlabelled = { boxes: suggestions.map((box) => ({ ...box, suggested: true })), done: false };
    this.#state = listed ? { boxes, done: true } : this.#unlabelled;
  }

  get boxes(): readonly SheetBox[] {
    return this.#state.boxes;
  }

  /** What the file should say. */
  get labelling(): Labelling {
    const boxes = this.boxes.filter(({ suggested }) => !suggested);
    return { listed: this.#state.done || boxes.length > 0, boxes };
  }

  #commit(state: State): void {
    this.#past.push(this.#state);
    this.#future = [];
    this.#state = state;
    this.selected = -1;
  }

  /** Adds a box, and leaves it unselected, so that the next label or drag is for a new one. */
  add(box: SheetBox): void {
    this.#commit({ ...this.#state, boxes: [...this.boxes, box] });
  }

  /** Replaces a box, and selects it. To change a suggestion is to vouch for it. */
  replace(index: number, box: SheetBox): void {
    this.#commit({ ...this.#state, boxes: this.boxes.with(index, vouchedFor(box)) });
    this.selected = index;
  }

  remove(index: number): void {
    this.#commit({ ...this.#state, boxes: this.boxes.toSpliced(index, 1) });
  }

  /** Vouches for the picture as it is shown. */
  finish(): void {
    if (!this.#state.done || this.boxes.some(({ suggested }) => suggested))
      this.#commit({ boxes: this.boxes.map(vouchedFor), done: true });
  }

  /** Takes a labelling over. One that is not listed leaves only the model's suggestions. */
  adopt({ listed, boxes }: Labelling): void {
    this.#commit(listed ? { boxes, done: true } : this.#unlabelled);
  }

  undo(): void {
    this.#travel(this.#past, this.#future);
  }

  redo(): void {
    this.#travel(this.#future, this.#past);
  }

  #travel(from: State[], to: State[]): void {
    const state = from.pop();
    if (!state) return;
    to.push(this.#state);
    this.#state = state;
    this.selected = -1;
  }
}
