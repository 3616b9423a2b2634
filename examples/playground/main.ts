import { transfer } from "comlink";
import { createCamera } from "./camera.js";
import { download } from "./download.js";
import { drawCrops, drawDetections, drawLegend, drawRejections } from "./draw.js";
import { BUILT_IN_MODELS } from "./models.js";
import { byId, connect, createRunner, showError } from "./page.js";
import { createSettings } from "./settings.js";
import type { Analysis, Api, Job } from "./worker.js";

const worker = connect<Api>(new Worker(new URL("./worker.ts", import.meta.url), { type: "module" }));
const [models, jobs] = [byId<HTMLSelectElement>("models"), byId<HTMLSelectElement>("job")];
const runner = createRunner(analyse, show);
const settings = createSettings(runner.change);
const camera = createCamera({
  onFrame: runner.repeat,
  onError: showError,
  onState(state) {
    byId("camera").textContent = { off: "Camera", starting: "Starting the camera…", on: "Stop the camera" }[
      state
    ];
    byId("camera").ariaPressed = String(state !== "off");
    // A count for every frame would be read out without end.
    byId("summary").ariaLive = state === "on" ? "off" : "polite";
    if (state === "starting") return;
    settings.reset(["minSize"]);
    runner.change();
  },
});

let photo: ImageBitmap | undefined;
let shown: Analysis | undefined;
/** How often a picture and a model have been chosen. A choice that is slow to load gives way to any later one. */
const choices = { picture: 0, model: 0 };

async function analyse(): Promise<Analysis | undefined> {
  const source = camera.source() ?? photo;
  if (!source) return undefined;
  const request = {
    model: models.value,
    job: jobs.value as Job,
    options: { ...settings.chosen },
    still: source === photo,
  };
  const picture = await createImageBitmap(source);
  return worker.analyse(transfer(picture, [picture]), request);
}

function drawPictures(analysis: Analysis): void {
  drawDetections(byId("picture"), analysis);
  drawRejections(byId("stages"), analysis);
}

/** How many there are of each label, the commonest first. */
function summaryOf({ detections, label, hidden }: Analysis): string {
  const counts = new Map<string, number>(detections.length > 0 ? [] : [[label, 0]]);
  for (const each of detections) counts.set(each.label, (counts.get(each.label) ?? 0) + 1);
  const parts = [...counts].sort(([, a], [, b]) => b - a).map(([name, count]) => `${name}: ${count}`);
  return `${parts.join(", ")} ${hidden ? "hidden" : "found"}`;
}

function show(analysis?: Analysis): void {
  if (!analysis) return;
  shown?.picture.close();
  shown = analysis;
  const { picture, hidden, milliseconds, used, rejections } = analysis;
  byId("summary").textContent = summaryOf(analysis);
  byId("time").textContent = `${milliseconds.toFixed(1)} ms for ${picture.width}×${picture.height}`;
  byId("windows").textContent = `${rejections.counts.reduce((a, b) => a + b).toLocaleString("en")} windows`;
  byId("hiding").hidden = !hidden;
  settings.show(used);
  drawPictures(analysis);
  drawCrops(byId("crops"), analysis);
  drawLegend(byId("legend"), analysis);
}

/** Starts a choice, and returns a function that says whether it is still the latest. */
function choose(kind: keyof typeof choices): () => boolean {
  const choice = ++choices[kind];
  showError();
  return () => choice === choices[kind];
}

async function openPhoto(name: string, file: Blob | Promise<Blob>): Promise<void> {
  const isLatest = choose("picture");
  const picture = await Promise.resolve(file)
    .then((blob) => createImageBitmap(blob))
    .catch(() => undefined);
  // Even an overtaken photo is better than none to go back to when the camera stops.
  photo ??= picture;
  if (!isLatest()) return;
  if (!picture) return showError(`${name} is not an image that this browser can read.`);
  photo = picture;
  camera.stop();
  // A size in pixels suits only the photo that it was chosen for.
  settings.reset(["minSize"]);
  runner.change();
}

function useModel(): void {
  settings.reset();
  runner.change();
}

async function openModel(file: File): Promise<void> {
  const isLatest = choose("model");
  try {
    const id = await worker.addModel(await file.arrayBuffer());
    models.add(new Option(file.name, id));
    if (!isLatest()) return;
    models.value = id;
    useModel();
  } catch (error) {
    if (isLatest()) showError(`Cannot load ${file.name}. ${(error as Error).message}`);
  }
}

for (const [id, open] of Object.entries({
  photo: (file: File) => openPhoto(file.name, file),
  model: openModel,
})) {
  const input = byId<HTMLInputElement>(id);
  input.onchange = () => {
    if (input.files?.[0]) open(input.files[0]);
    input.value = "";
  };
}
addEventListener("resize", () => shown && drawPictures(shown));
addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", (event) => {
  event.preventDefault();
  for (const file of event.dataTransfer?.files ?? []) {
    if (/\.svmf$/i.test(file.name)) openModel(file);
    else openPhoto(file.name, file);
  }
});
byId("camera").onclick = () => {
  choose("picture");
  camera.toggle();
};
models.onchange = () => {
  choose("model");
  useModel();
};
jobs.onchange = runner.change;
byId("download").onclick = () => shown && download("hidden.jpg", shown.picture);

for (const name of Object.keys(BUILT_IN_MODELS)) models.add(new Option(name));
const sample = fetch(new URL("../demo/astronaut.jpg", import.meta.url)).then((response) => response.blob());
openPhoto("The sample photo", sample);
