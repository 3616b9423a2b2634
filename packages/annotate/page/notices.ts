// The bar that says what is wrong, and offers the ways on.
import type { Overview } from "../src/protocol.js";
import { byId, element } from "./dom.js";
import type { Saver } from "./saver.js";

export interface Notice {
  readonly text: string;
  /** A button for each entry. */
  readonly actions: Record<string, () => void>;
}

let shown = "";
let actions: Notice["actions"] = {};

/** Shows a notice, or none. The same one is not drawn again, so that a screen reader says it once. */
export function showNotice(notice?: Notice): void {
  actions = notice?.actions ?? {};
  const names = Object.keys(actions);
  const key = JSON.stringify([notice?.text, names]);
  if (key === shown) return;
  shown = key;
  const buttons = names.map((name) => element("button", { onclick: () => actions[name]() }, name));
  byId("error").replaceChildren(...(notice ? [element("span", {}, notice.text), ...buttons] : []));
}

/** Why a picture's boxes are not saved. `retry` saves again, and `discard` drops the changes. */
export function noticeOfObstacle(saver: Saver, retry: () => void, discard: () => void): Notice | undefined {
  const { name, obstacle } = saver;
  if (obstacle?.kind === "failure") {
    return {
      text: `${obstacle.message} This page keeps the boxes of ${name}, and saves them as soon as it can.`,
      actions: { "Try again": retry, "Discard my changes": discard },
    };
  }
  if (obstacle?.kind === "new-pixels") {
    return {
      text: `${name} has changed on disk, so your last changes may not fit it, and are not saved.`,
      actions: { "Show it anew": discard },
    };
  }
  if (!obstacle) return undefined;
  const keep = (which: "mine" | "theirs" | "both") => () => {
    saver.settle(obstacle.theirs, which);
    retry();
  };
  return {
    text: `Another tab or program has changed the boxes of ${name}.`,
    actions: { "Keep both": keep("both"), "Keep mine": keep("mine"), "Keep theirs": keep("theirs") },
  };
}

const nameOf = (path: string) => path.split(/[/\\]/).at(-1);

/** Offers the folder's other COCO files, while the chosen one lists none of its pictures. */
export function offerOtherFiles({ file, otherFiles, pictures }: Overview): void {
  if (otherFiles.length === 0 || pictures.some(({ listed }) => listed)) return;
  const dialog = byId<HTMLDialogElement>("offer");
  const choices = otherFiles.map((other) => {
    const onclick = () => location.assign(`?${new URLSearchParams({ file: other.file })}`);
    return element(
      "button",
      { className: "primary", onclick },
      `Edit ${nameOf(other.file)}, which lists ${other.pictures} of ${pictures.length}`,
    );
  });
  dialog.append(
    ...choices,
    element("button", { onclick: () => dialog.close() }, `Start afresh in ${nameOf(file)}`),
  );
  dialog.showModal();
}
