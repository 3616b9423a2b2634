// Goes from picture to picture, and keeps the page in step with what is shown and saved.
import type { Overview, Renaming } from "../src/protocol.js";
import { pictureUrl, readPicture, removePicture, renameLabel } from "./api.js";
import { createBoard } from "./board.js";
import { byId } from "./dom.js";
import { editFor, type Modifiers } from "./edits.js";
import { createLabels } from "./labels.js";
import { type Notice, noticeOfObstacle, showNotice } from "./notices.js";
import { createPictureList } from "./picture-list.js";
import { Saver } from "./saver.js";

/** Milliseconds between attempts to save after a failure. */
const RETRY_PERIOD = 1500;
/** A "done" this many milliseconds after the press that led here, with no edit between, is the rest of a double press. */
const DOUBLE_PRESS = 500;

function statusOf({ sheet, unsaved }: Saver): string {
  const { listed, boxes } = sheet.labelling;
  const suggested = sheet.boxes.length - boxes.length;
  if (unsaved) return "Not saved yet";
  if (!listed) return suggested > 0 ? `${suggested} suggested` : "Not labelled";
  if (suggested > 0) return `${boxes.length} saved, ${suggested} only suggested`;
  return boxes.length > 0 ? "Saved" : "Saved as background";
}

/** Resolves to the picture's address once the browser can show it. No box may be vouched for before that. */
async function loadPixels({ name, stamp }: Saver): Promise<string> {
  const image = Object.assign(new Image(), { src: pictureUrl(name, stamp) });
  await image.decode().catch(() => Promise.reject(new Error(`${name} cannot be shown.`)));
  return image.src;
}

export function createAnnotator(overview: Overview) {
  /** Every picture that has been shown, so that its history and its unsaved boxes outlast a move to another. */
  const savers = new Map<string, Saver>();
  let index = 0;
  let shown: Saver | undefined;
  let notice: Notice | undefined;
  let visits = 0;
  let pressedAt = -Infinity;

  const list = createPictureList(overview.pictures, (wanted) => {
    pressedAt = performance.now();
    show(wanted);
  });
  const labels = createLabels({
    file: overview.file,
    offered: overview.labels,
    onChoose: relabel,
    onRename: rename,
  });
  const { view, draw } = createBoard({
    sheet: () => shown?.sheet,
    label: labels.active,
    colourOf: labels.colourOf,
    onChange: edited,
  });
  const unsaved = () => [...savers.values()].filter((saver) => saver.unsaved);

  function render(): void {
    const blocked = [shown, ...unsaved()].find((saver) => saver?.obstacle);
    showNotice(blocked ? noticeOfObstacle(blocked, saveAll, () => discard(blocked)) : notice);
    byId("status").textContent = shown ? statusOf(shown) : "";
    draw();
  }

  async function save(saver: Saver): Promise<void> {
    await saver.save();
    list.setListed(list.names.indexOf(saver.name), saver.stored.listed);
    render();
  }

  async function saveAll(): Promise<void> {
    render();
    await Promise.all(unsaved().map(save));
  }

  function edited(): void {
    pressedAt = -Infinity;
    saveAll();
  }

  function discard({ name }: Saver): void {
    savers.delete(name);
    show(index);
  }

  function relabel(label: string): void {
    const sheet = shown?.sheet;
    const box = sheet?.boxes[sheet.selected];
    if (box && box.label !== label) sheet.replace(sheet.selected, { ...box, label });
    edited();
  }

  function report({ message }: Error, actions: Notice["actions"] = {}): void {
    notice = { text: message, actions };
    render();
  }

  async function rename(renaming: Renaming): Promise<boolean> {
    await saveAll();
    if (unsaved().length > 0) return false;
    if (!(await renameLabel(renaming).catch(report))) return false;
    savers.clear();
    show(index);
    return true;
  }

  /** The picture's saver: the old one if it has unsaved changes or is still true, so that undo goes on working. */
  async function open(name: string): Promise<Saver> {
    const old = savers.get(name);
    if (old?.unsaved) return old;
    const picture = await readPicture(name);
    return old?.isFor(picture) ? old : new Saver(name, picture);
  }

  async function show(wanted: number): Promise<void> {
    const visit = ++visits;
    const name = list.names[wanted];
    [index, shown, notice] = [wanted, undefined, undefined];
    history.replaceState(null, "", `#${new URLSearchParams({ picture: name })}`);
    list.markCurrent(index);
    byId("picture").removeAttribute("href");
    await saveAll();
    try {
      const saver = await open(name);
      const pixels = await loadPixels(saver);
      if (visit !== visits) return;
      shown = saver;
      saver.sheet.selected = -1;
      savers.set(name, saver);
      list.setListed(index, saver.stored.listed);
      labels.include(saver.sheet.boxes.flatMap(({ label }) => label ?? []));
      byId("picture").setAttribute("href", pixels);
      view.fit(saver.sheet);
      render();
      // This has the server decode the next one.
      if (index + 1 < list.names.length) readPicture(list.names[index + 1]).catch(() => {});
    } catch (error) {
      if (visit !== visits) return;
      const takeOut = () => removePicture(name).then(() => show(wanted), report);
      const listed = list.isListed(wanted);
      report(error as Error, {
        "Try again": () => show(wanted),
        ...(listed && { "Take it out of the file": takeOut }),
      });
    }
  }

  async function showEnd(): Promise<void> {
    await saveAll();
    if (unsaved().length > 0) return;
    const next = list.firstUnlabelled();
    byId("summary").textContent = `${list.doneCount()} of ${list.names.length} pictures are labelled.`;
    byId("command").textContent = overview.command;
    byId("go-on").hidden = next < 0;
    byId("go-on").onclick = () => show(next);
    byId<HTMLDialogElement>("end").showModal();
  }

  const showNext = () => (index + 1 < list.names.length ? show(index + 1) : showEnd());

  /** Vouches for the picture on show, unless it can hardly have been seen. One that cannot be shown is passed over. */
  function finish(): void {
    if (performance.now() - pressedAt < DOUBLE_PRESS || !(shown || notice)) return;
    pressedAt = performance.now();
    shown?.sheet.finish();
    showNext();
  }

  setInterval(() => {
    for (const saver of unsaved()) if (saver.obstacle?.kind === "failure") save(saver);
  }, RETRY_PERIOD);

  return {
    hasUnsaved: () => unsaved().length > 0,
    /** Shows the picture that the address names, or else the first that is not labelled. */
    showFirst(): void {
      const named = list.names.indexOf(new URLSearchParams(location.hash.slice(1)).get("picture") ?? "");
      show(named >= 0 ? named : Math.max(0, list.firstUnlabelled()));
    },
    /** Returns whether the key means anything. */
    press(key: string, modifiers: Modifiers = {}): boolean {
      const edit = shown && editFor(key, modifiers, shown.sheet, view, labels.active());
      if (key === "enter") finish();
      else if (key === "a") show(Math.max(0, index - 1));
      else if (key === "d") showNext();
      else if (key === "f") byId("search").focus();
      else if (/^[1-9]$/.test(key)) labels.chooseByKey(Number(key));
      else if (!edit) return false;
      else {
        edit();
        edited();
      }
      return true;
    },
  };
}
