import { pictureUrl, readBoxes, readOverview } from "./api.js";
import { clamp, createBoard } from "./board.js";
import { editByKey } from "./keys.js";
import { Sheet } from "./sheet.js";

const byId = <Kind extends Element = HTMLElement>(id: string) => document.querySelector(`#${id}`) as Kind;
const [menu, newLabel] = [byId<HTMLSelectElement>("pictures"), byId<HTMLInputElement>("new-label")];

function showError(error: Error): void {
  byId("error").textContent = error.message;
}

const overview = await readOverview().catch((error) => {
  showError(error);
  throw error;
});
const names = overview.pictures.map(({ name }) => name);
const done = new Set(overview.pictures.filter(({ listed }) => listed).map(({ name }) => name));
const labels = [...overview.labels];
let label = labels[0];
let index = 0;
let sheet: Sheet | undefined;

const colourOf = (name = "") => `hsl(${154 + 137.5 * labels.indexOf(name)} 85% 60%)`;
const titleOf = (name: string) => (done.has(name) ? `✓ ${name}` : name);
const drawBoxes = createBoard({ sheet: () => sheet, label: () => label, colourOf, onChange: save });

function statusOf({ confirmed, unsaved, boxes }: Sheet): string {
  if (confirmed) return unsaved ? "Not saved yet" : "Saved";
  return boxes.length > 0 ? `${boxes.length} suggested` : "Not labelled";
}

function render(): void {
  if (sheet?.confirmed && !sheet.unsaved) done.add(sheet.name);
  menu.selectedIndex = index;
  menu.options[index].text = titleOf(names[index]);
  byId("count").textContent = `${done.size} of ${names.length} done`;
  byId("status").textContent = sheet ? statusOf(sheet) : "";
  drawBoxes();
}

function renderLabels(): void {
  const buttons = labels.map((name, i) => {
    const button = document.createElement("button");
    const key = Object.assign(document.createElement("kbd"), { textContent: i < 9 ? i + 1 : "" });
    button.append(key, name);
    button.ariaPressed = String(name === label);
    button.style.color = colourOf(name);
    button.onclick = () => chooseLabel(name);
    return button;
  });
  byId("labels").replaceChildren(...buttons);
}

/** Resolves to whether all is saved. */
async function save(): Promise<boolean> {
  render();
  try {
    await sheet?.save();
    if (sheet) byId("error").textContent = "";
    return true;
  } catch (error) {
    showError(error as Error);
    return false;
  } finally {
    render();
  }
}

function chooseLabel(name: string): void {
  label = name;
  if (!labels.includes(name)) labels.push(name);
  const box = sheet?.boxes[sheet.selected];
  if (box && box.label !== name) sheet?.put(sheet.selected, { ...box, label });
  renderLabels();
  save();
}

let visits = 0;

/** Shows another picture, unless this one has changes that cannot be saved. */
async function show(wanted: number): Promise<void> {
  if (!(await save())) return;
  const visit = ++visits;
  index = clamp(wanted, 0, names.length - 1);
  const name = names[index];
  sheet = undefined;
  byId("error").textContent = "";
  byId("picture").removeAttribute("href");
  render();
  const picture = Object.assign(new Image(), { src: pictureUrl(name) });
  try {
    const known = await readBoxes(name);
    // No box may be vouched for before the picture can be seen.
    await picture
      .decode()
      .catch(() => Promise.reject(new Error(`${name} cannot be shown: it may be damaged.`)));
    if (visit !== visits) return;
    sheet = new Sheet(name, known);
    byId("board").setAttribute("viewBox", `0 0 ${known.width} ${known.height}`);
    byId("picture").setAttribute("href", picture.src);
    render();
    if (index + 1 < names.length) new Image().src = pictureUrl(names[index + 1]);
  } catch (error) {
    if (visit === visits) showError(error as Error);
  }
}

/** Returns whether the key means anything. */
function press(key: string, modifiers = {}): boolean {
  if (key === "enter" && sheet) sheet.confirmed = true;
  if (key === "a") show(index - 1);
  else if (key === "d" || key === "enter") show(index + 1);
  else if (/^[1-9]$/.test(key) && Number(key) <= labels.length) chooseLabel(labels[Number(key) - 1]);
  else if (sheet && editByKey(sheet, key, label, modifiers)) save();
  else return false;
  return true;
}

addEventListener("keydown", (event) => {
  const key = event.key.toLowerCase();
  const { target, ctrlKey, metaKey, repeat } = event;
  const forControl = target === newLabel || target === menu || (key === "enter" && target !== document.body);
  // A held Enter would pass unseen pictures as background.
  if (forControl || ((ctrlKey || metaKey) && key !== "z") || (repeat && key === "enter")) return;
  if (press(key, event)) event.preventDefault();
});
addEventListener("beforeunload", (event) => sheet?.unsaved && event.preventDefault());
for (const button of document.querySelectorAll<HTMLElement>("[data-key]"))
  button.onclick = ({ detail }) => {
    // After a click with the pointer, Enter must still mean "done".
    if (detail > 0) button.blur();
    press(button.dataset.key as string);
  };
menu.onchange = () => {
  menu.blur();
  show(menu.selectedIndex);
};
newLabel.onchange = () => {
  if (newLabel.value.trim()) chooseLabel(newLabel.value.trim());
  newLabel.value = "";
  newLabel.blur();
};

for (const name of names) menu.add(new Option(titleOf(name)));
renderLabels();
show(names.findIndex((name) => !done.has(name)));
