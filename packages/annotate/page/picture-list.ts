// The searchable list of pictures, and the counts above the board.
import type { Overview } from "../src/protocol.js";
import { byId, element } from "./dom.js";

const plain = (text: string) => text.normalize().toLowerCase();

export function createPictureList(pictures: Overview["pictures"], onOpen: (index: number) => void) {
  const names = pictures.map(({ name }) => name);
  const listed = pictures.map((picture) => picture.listed);
  const search = byId<HTMLInputElement>("search");
  const rows = names.map((name, index) =>
    element("button", { title: name, tabIndex: -1, onclick: () => onOpen(index) }, name),
  );
  const doneCount = () => listed.filter(Boolean).length;

  function setListed(index: number, value: boolean): void {
    listed[index] = value;
    rows[index].classList.toggle("listed", value);
    byId("count").textContent = `${doneCount()} of ${names.length} done`;
  }

  function filter(): void {
    for (const [index, row] of rows.entries())
      row.hidden = !plain(names[index]).includes(plain(search.value.trim()));
  }

  search.oninput = filter;
  search.onkeydown = ({ key, isComposing }) => {
    const exact = names.findIndex((name) =>
      [name, name.replace(/\.\w+$/, "")].map(plain).includes(plain(search.value.trim())),
    );
    const match = exact >= 0 ? exact : rows.findIndex((row) => !row.hidden);
    const opens = key === "Enter" && !isComposing && search.value !== "" && match >= 0;
    if (!opens && key !== "Escape") return;
    search.value = "";
    search.blur();
    filter();
    if (opens) onOpen(match);
  };
  for (const [index, row] of rows.entries()) {
    row.classList.toggle("listed", listed[index]);
    byId("pictures").append(row);
  }
  setListed(0, listed[0]);

  return {
    names,
    setListed,
    doneCount,
    isListed: (index: number) => listed[index],
    /** The first picture that is not in the file, or −1. */
    firstUnlabelled: () => listed.indexOf(false),
    markCurrent(index: number): void {
      byId("pictures").querySelector("[aria-current]")?.removeAttribute("aria-current");
      rows[index].setAttribute("aria-current", "true");
      // Unlike scrollIntoView, this leaves the labels above the list in sight.
      byId("pictures").scrollTop = rows[index].offsetTop - byId("pictures").clientHeight / 2;
      byId("place").textContent = `${index + 1} of ${names.length}`;
      byId("name").textContent = names[index];
    },
  };
}
