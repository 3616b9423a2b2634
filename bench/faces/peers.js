// Each peer, on one thread, as a function from a photo to boxes. A photo holds its pixels as `grey` and `rgb`, so
// that none of them pays for a conversion that its users would not. They keep weak detections too, for the scorer.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { detectFaces } from "@svmface/face";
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

function suppress(boxes, iou) {
  const kept = [];
  for (const box of boxes.sort((a, b) => b.score - a.score))
    if (kept.every((other) => iou(other, box) < 0.3)) kept.push(box);
  return kept;
}

async function yunet() {
  const ort = await import("onnxruntime-web");
  const { iou } = await import("@svmface/detector");
  ort.env.wasm.numThreads = 1;
  const session = await ort.InferenceSession.create(readFileSync(shared("peers/yunet.onnx")));
  return async ({ rgb, width, height }) => {
    const [across, down] = [width, height].map((side) => Math.ceil(side / 32) * 32);
    const planes = new Float32Array(3 * across * down);
    for (let plane = 0; plane < 3; plane++) {
      for (let y = 0; y < height; y++) {
        for (let x = 0; x < width; x++)
          planes[(plane * down + y) * across + x] = rgb[(y * width + x) * 3 + 2 - plane];
      }
    }
    const outputs = await session.run({ input: new ort.Tensor("float32", planes, [1, 3, down, across]) });
    const boxes = [];
    for (const step of [8, 16, 32]) {
      const [classes, objects, shapes] = ["cls", "obj", "bbox"].map(
        (name) => outputs[`${name}_${step}`].data,
      );
      for (let i = 0; i < classes.length; i++) {
        const score = Math.sqrt(classes[i] * objects[i]);
        if (score < 0.3) continue;
        const [w, h] = [Math.exp(shapes[4 * i + 2]) * step, Math.exp(shapes[4 * i + 3]) * step];
        const [column, row] = [i % (across / step), Math.floor(i / (across / step))];
        boxes.push({
          x: (column + shapes[4 * i]) * step - w / 2,
          y: (row + shapes[4 * i + 1]) * step - h / 2,
          width: w,
          height: h,
          score,
        });
      }
    }
    return suppress(boxes, iou);
  };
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

const svmface =
  async () =>
  ({ grey, width, height }) =>
    detectFaces({ data: grey, width, height }, { minSize: 24, threshold: 0 });

export const PEERS = { svmface, haar, yunet, blazeface, tiny };
