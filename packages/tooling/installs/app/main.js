import { detectFaces } from "@svmface/face";

const picture = await createImageBitmap(await (await fetch(new URL("photo.jpg", import.meta.url))).blob());
const context = new OffscreenCanvas(picture.width, picture.height).getContext("2d");
context.drawImage(picture, 0, 0);
const image = context.getImageData(0, 0, picture.width, picture.height);

const worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
worker.onmessage = ({ data }) => {
  globalThis.found = { inWorker: data, onPage: detectFaces(image) };
};
worker.postMessage(image);
