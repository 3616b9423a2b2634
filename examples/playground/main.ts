import { transfer, wrap } from "comlink";
import { drawDetections, drawLegend, drawRejections } from "./draw.js";
import type { Analysis, Api } from "./worker.js";

const byId = <Kind extends HTMLElement>(id: string) => document.getElementById(id) as Kind;
const worker = wrap<Api>(new Worker(new URL("./worker.ts", import.meta.url), { type: "module" }));
const video = Object.assign(document.createElement("video"), { muted: true, playsInline: true });

let photo: ImageBitmap | undefined;
let camera: MediaStream | undefined;
/** Only what the user has set; the rest follows the model and the picture. */
let options: Record<string, number> = {};
let [running, wanted] = [false, false];

/** Runs an action, and puts any failure on the page. */
async function attempt(action: () => Promise<unknown>, describe = (reason: string) => reason): Promise<void> {
  byId("error").textContent = "";
  await action().catch((error: Error) => {
    byId("error").textContent = describe(error.message);
  });
}

function showSetting(id: string, value: number, text: string): void {
  if (!(id in options)) byId<HTMLInputElement>(id).valueAsNumber = value;
  (byId(id).nextElementSibling as HTMLOutputElement).value = text;
}

function show(analysis: Analysis): void {
  const { picture, detections, label, milliseconds, threshold, minSize, rejections } = analysis;
  const { maxRoll = 25 } = options;
  byId("found").textContent = `${label}: ${detections.length} found`;
  byId("time").textContent = `${milliseconds.toFixed(1)} ms for ${picture.width}×${picture.height}`;
  byId("windows").textContent = `${rejections.counts.reduce((a, b) => a + b).toLocaleString("en")} windows`;
  showSetting("threshold", threshold, threshold.toFixed(2));
  showSetting("minSize", minSize, `${Math.round(minSize)} px`);
  showSetting("maxRoll", maxRoll, `±${maxRoll}°`);
  drawDetections(byId("picture"), analysis);
  drawRejections(byId("stages"), analysis);
  drawLegend(byId("legend"), analysis);
  picture.close();
}

/** Analyses the photo, or the camera's frames. One picture is with the worker at a time, and it is always the latest. */
async function refresh(): Promise<void> {
  wanted = true;
  if (running) return;
  running = true;
  try {
    while (wanted) {
      wanted = false;
      const source = camera ? video : photo;
      if (!source) return;
      const picture = await createImageBitmap(source);
      show(await worker.analyse(transfer(picture, [picture]), options, source === photo));
    }
  } catch (error) {
    byId("error").textContent = (error as Error).message;
  } finally {
    running = false;
  }
}

function useCamera(stream?: MediaStream): void {
  for (const track of camera?.getTracks() ?? []) track.stop();
  camera = stream;
  byId("camera").ariaPressed = String(Boolean(stream));
  refresh();
}

async function startCamera(): Promise<void> {
  const stream = await navigator.mediaDevices.getUserMedia({ video: true });
  video.srcObject = stream;
  await video.play();
  useCamera(stream);
  video.requestVideoFrameCallback(function onFrame() {
    if (camera !== stream) return;
    refresh();
    video.requestVideoFrameCallback(onFrame);
  });
}

async function usePhoto(file: Blob): Promise<void> {
  photo = await createImageBitmap(file);
  useCamera(undefined);
}

const openPhoto = (file: File) =>
  attempt(
    () => usePhoto(file),
    () => `${file.name} is not an image that this browser can read.`,
  );

const openModel = (file: File) =>
  attempt(
    async () => {
      await worker.loadModel(await file.arrayBuffer());
      options = {};
      refresh();
    },
    (reason) => `Cannot load ${file.name}. ${reason}`,
  );

for (const [id, open] of Object.entries({ photo: openPhoto, model: openModel })) {
  const input = byId<HTMLInputElement>(id);
  input.onchange = () => {
    if (input.files?.[0]) open(input.files[0]);
    input.value = "";
  };
}
byId("camera").onclick = () =>
  camera ? useCamera(undefined) : attempt(startCamera, (reason) => `Cannot use the camera: ${reason}`);
byId("options").oninput = ({ target }) => {
  const { id, valueAsNumber } = target as HTMLInputElement;
  options[id] = id === "maxRoll" ? Math.min(180, valueAsNumber) : valueAsNumber;
  refresh();
};
addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", (event) => {
  event.preventDefault();
  for (const file of event.dataTransfer?.files ?? [])
    (/\.svmf$/i.test(file.name) ? openModel : openPhoto)(file);
});

attempt(async () => {
  const sample = await (await fetch(new URL("../demo/astronaut.jpg", import.meta.url))).blob();
  if (!photo && !camera) await usePhoto(sample);
});
