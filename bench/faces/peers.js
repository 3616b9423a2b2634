// Each peer, on one thread, as a function from a photo to boxes. A photo holds its pixels as `grey`, `rgb` and `half`, so
// that none of them pays for a conversion that its users would not. They keep weak detections too, for the scorer.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { shared } from "../../packages/tooling/needs.js";

const require = createRequire(import.meta.url);
const inPackage = (name, path) => join(import.meta.dirname, "node_modules", name, path);

async function haar() {
  const cv = require("@techstark/opencv-js");
  await new Promise((resolve) => {
    cv.onRuntimeInitialized = resolve;
  });
  const xml = readFileSync("/usr/share/opencv4/haarcascades/haarcascade_frontalface_default.xml");
  cv.FS_createDataFile("/", "haar.xml", xml, true, false, false);
  const classifier = new cv.CascadeClassifier("haar.xml");
  return ({ grey, width, height }) => {
    const [image, boxes, neighbours] = [
      new cv.Mat(height, width, cv.CV_8UC1),
      new cv.RectVector(),
      new cv.IntVector(),
    ];
    image.data.set(grey);
    classifier.detectMultiScale2(image, boxes, neighbours, 1.1, 3, 0, new cv.Size(24, 24), new cv.Size(0, 0));
    const found = Array.from({ length: boxes.size() }, (_, i) => ({
      ...boxes.get(i),
      score: neighbours.get(i),
    }));
    for (const owned of [image, boxes, neighbours]) owned.delete();
    return found;
  };
}

async function yunet(shrink) {
  const detect = await (await import("./yunet.js")).loadYunet(shared("peers/yunet.onnx"));
  return ({ rgb, half, width, height }) => detect(shrink === 1 ? { data: rgb, width, height } : half, shrink);
}

async function startTensorflow() {
  const tf = require("@tensorflow/tfjs");
  require("@tensorflow/tfjs-backend-wasm");
  await tf.setBackend("wasm");
  return { tf, wasmPath: `${dirname(require.resolve("@tensorflow/tfjs-backend-wasm"))}/` };
}

async function blazeface() {
  const { tf, wasmPath } = await startTensorflow();
  // Human fetches its models, and Node's fetch does not read files.
  tf.io.registerLoadRouter((url) => {
    if (!url.startsWith("file://")) return null;
    const json = JSON.parse(readFileSync(new URL(url)));
    const readWeights = async ([{ weights, paths }]) => [
      weights,
      new Uint8Array(readFileSync(new URL(paths[0], url))).buffer,
    ];
    return { load: () => tf.io.getModelArtifactsForJSON(json, readWeights) };
  });
  const { Human } = require(inPackage("@vladmandic/human", "dist/human.node-wasm.js"));
  const off = { enabled: false };
  const detector = { maxDetected: 100, minConfidence: 0.1, rotation: false, return: false };
  const human = new Human({
    backend: "wasm",
    wasmPath,
    modelBasePath: `file://${inPackage("@vladmandic/human", "models/")}`,
    cacheSensitivity: 0,
    face: { enabled: true, detector, mesh: off, iris: off, emotion: off, description: off },
    ...{ filter: off, body: off, hand: off, gesture: off },
  });
  await human.load();
  return async ({ rgb, width, height }) => {
    const image = tf.tensor4d(new Float32Array(rgb), [1, height, width, 3]);
    const { face } = await human.detect(image);
    image.dispose();
    return face.map(({ box, boxScore }) => ({
      x: box[0],
      y: box[1],
      width: box[2],
      height: box[3],
      score: boxScore,
    }));
  };
}

async function tiny() {
  const { tf } = await startTensorflow();
  const faceapi = require(inPackage("@vladmandic/face-api", "dist/face-api.node-wasm.js"));
  await faceapi.nets.tinyFaceDetector.loadFromDisk(inPackage("@vladmandic/face-api", "model"));
  const options = new faceapi.TinyFaceDetectorOptions({ scoreThreshold: 0.1 });
  return async ({ rgb, width, height }) => {
    const image = tf.tensor3d(new Float32Array(rgb), [height, width, 3]);
    const faces = await faceapi.detectAllFaces(image, options);
    image.dispose();
    return faces.map(({ box, score }) => ({
      x: box.x,
      y: box.y,
      width: box.width,
      height: box.height,
      score,
    }));
  };
}

/** With no option but the threshold, on the photo in colour. */
const ours = (name) => async () => {
  const { detectFaces } = await import(name);
  return ({ rgb, width, height }) => detectFaces({ data: rgb, width, height }, { threshold: 0 });
};

export const PEERS = {
  svmface: ours("@svmface/face"),
  "svmface-open": ours("@svmface/face-open"),
  yunet: () => yunet(1),
  "yunet-half": () => yunet(2),
  haar,
  blazeface,
  tiny,
};
