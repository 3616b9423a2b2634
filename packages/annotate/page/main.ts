import { createAnnotator } from "./annotator.js";
import { readOverview } from "./api.js";
import { byId } from "./dom.js";
import { keyOf } from "./keys.js";
import { offerOtherFiles, showNotice } from "./notices.js";

const overview = await readOverview()
  .then((found) =>
    found.pictures.length > 0 ? found : Promise.reject(new Error("The folder has no pictures any more.")),
  )
  .catch((error) => {
    showNotice({ text: error.message, actions: { "Start again": () => location.assign("/") } });
    throw error;
  });
const annotator = createAnnotator(overview);

/** Whether a key press belongs to the browser, or to the control that has the focus. */
function isForOthers(event: KeyboardEvent, key: string): boolean {
  const { target, ctrlKey, metaKey, altKey } = event;
  if (target instanceof HTMLInputElement || document.querySelector("dialog[open]")) return true;
  if (key === "enter" && target !== document.body) return true;
  return ctrlKey || metaKey ? !["z", "y"].includes(key) : altKey && !key.startsWith("arrow");
}

addEventListener("keydown", (event) => {
  const key = keyOf(event);
  if (isForOthers(event, key)) return;
  // A held Enter would pass unseen pictures as background.
  if ((event.repeat && key === "enter") || annotator.press(key, event)) event.preventDefault();
});
addEventListener("click", ({ target, detail }) => {
  const button = (target as Element).closest<HTMLElement>("button, summary");
  // After a click with the pointer, Enter must still mean "done".
  if (detail > 0) button?.blur();
  const key = button?.dataset.key;
  if (key && !(key === "enter" && detail > 1)) annotator.press(key);
});
addEventListener("beforeunload", (event) => annotator.hasUnsaved() && event.preventDefault());
byId("copy").onclick = () => navigator.clipboard.writeText(overview.command);
byId("file").textContent = overview.file;

annotator.showFirst();
offerOtherFiles(overview);
