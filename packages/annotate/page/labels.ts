// The list of labels. Each keeps its key and its colour through renaming, the removal of others, and a reload.
import type { Renaming } from "../src/protocol.js";
import { byId, element } from "./dom.js";

export interface LabelOptions {
  /** The label file, under whose name the keys are remembered. */
  readonly file: string;
  readonly offered: readonly string[];
  onChoose(name: string): void;
  /** Resolves to whether the file was changed. */
  onRename(renaming: Renaming): Promise<boolean>;
}

export function createLabels({ file, offered, onChoose, onRename }: LabelOptions) {
  const storageKey = `svmface labels of ${file}`;
  /** The label of each key, from 1 on. A removed label leaves null. */
  const slots: (string | null)[] = JSON.parse(localStorage.getItem(storageKey) ?? "[]");
  const first = () => slots.find((name) => name !== null);
  let active = offered[0] ?? first() ?? "object";

  const colourOf = (name = "") => `hsl(${154 + 137.5 * slots.indexOf(name)} 85% 60%)`;

  function rowOf(name: string, slot: number): HTMLElement {
    const key = element("kbd", {}, slot < 9 ? String(slot + 1) : "");
    const button = element(
      "button",
      { ariaPressed: String(name === active), onclick: () => choose(name) },
      key,
      name,
    );
    button.style.color = colourOf(name);
    const tool = (action: string, sign: string, onclick: () => void) =>
      element("button", { className: "tool", title: action, ariaLabel: `${action} ${name}`, onclick }, sign);
    const remover = tool("Remove", "×", () => remove(name));
    remover.disabled = slots.filter((each) => each !== null).length === 1;
    return element(
      "li",
      {},
      button,
      tool("Rename", "✎", () => rename(name)),
      remover,
    );
  }

  /** Gives each new name the first free key. */
  function include(names: readonly string[]): void {
    for (const name of names) {
      if (!slots.includes(name)) slots[slots.includes(null) ? slots.indexOf(null) : slots.length] = name;
    }
    localStorage.setItem(storageKey, JSON.stringify(slots));
    byId("labels").replaceChildren(
      ...slots.flatMap((name, slot) => (name === null ? [] : rowOf(name, slot))),
    );
  }

  function choose(name: string): void {
    active = name;
    include([name]);
    onChoose(name);
  }

  async function apply({ from, to }: Renaming): Promise<void> {
    if (!(await onRename({ from, to }))) return;
    slots[slots.indexOf(from)] = to === undefined || slots.includes(to) ? null : to;
    if (active === from) active = to ?? (first() as string);
    include([]);
  }

  function rename(from: string): void {
    const to = prompt(`Rename “${from}” on every picture to:`, from)?.trim();
    if (!to || to === from) return;
    if (!slots.includes(to) || confirm(`Merge “${from}” into “${to}”? This cannot be undone.`))
      apply({ from, to });
  }

  function remove(from: string): void {
    if (confirm(`Remove “${from}”, and its boxes on every picture? This cannot be undone.`)) apply({ from });
  }

  const input = byId<HTMLInputElement>("new-label");
  input.onchange = () => {
    if (input.value.trim()) choose(input.value.trim());
    input.value = "";
    input.blur();
  };
  include([...offered, active]);

  return {
    colourOf,
    include,
    active: () => active,
    /** Chooses the label of a key from 1 to 9, if it has one. */
    chooseByKey(key: number): void {
      const name = slots[key - 1];
      if (name) choose(name);
    },
  };
}
