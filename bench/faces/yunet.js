// YuNet on onnxruntime-web, on one thread. It is a peer in the benchmark, and it labels the recipe's photos that have no boxes.
import { readFileSync } from "node:fs";
import { iou } from "@svmface/detector";
import * as ort from "onnxruntime-web";

const LOWEST_SCORE = 0.3;
/** As a label, a box with a lower score is neither a face nor background. */
export const SURE = 0.7;

export const round = (value) => Math.round(value * 100) / 100;

/** A face's `points` as a COCO file has them. */
export const keypointsOf = (points) => points.flatMap((at, i) => (i % 2 ? [round(at), 2] : [round(at)]));

/** The boxes, best first, that do not overlap a better one. */
export function suppress(boxes) {
  const kept = [];
  for (const box of boxes.sort((a, b) => b.score - a.score))
    if (kept.every((other) => iou(other, box) < 0.3)) kept.push(box);
  return kept;
}

function toTensor({ data, width, height }) {
  const [across, down] = [width, height].map((side) => Math.ceil(side / 32) * 32);
  const planes = new Float32Array(3 * across * down);
  for (let plane = 0; plane < 3; plane++) {
    for (let y = 0; y < height; y++) {
      for (let x = 0; x < width; x++)
        planes[(plane * down + y) * across + x] = data[(y * width + x) * 3 + 2 - plane];
    }
  }
  return new ort.Tensor("float32", planes, [1, 3, down, across]);
}

/** A function from an RGB image to its faces. `scale` multiplies their coordinates, and `points` holds x, y five times. */
export async function loadYunet(path) {
  ort.env.wasm.numThreads = 1;
  const session = await ort.InferenceSession.create(readFileSync(path));
  return async (image, scale = 1) => {
    const input = toTensor(image);
    const outputs = await session.run({ input });
    const boxes = [];
    for (const stride of [8, 16, 32]) {
      const [classes, objects, shapes, points] = ["cls", "obj", "bbox", "kps"].map(
        (name) => outputs[`${name}_${stride}`].data,
      );
      const [columns, step] = [input.dims[3] / stride, stride * scale];
      for (let i = 0; i < classes.length; i++) {
        const score = Math.sqrt(classes[i] * objects[i]);
        if (score < LOWEST_SCORE) continue;
        const [width, height] = [Math.exp(shapes[4 * i + 2]) * step, Math.exp(shapes[4 * i + 3]) * step];
        const cell = [i % columns, Math.floor(i / columns)];
        boxes.push({
          x: (cell[0] + shapes[4 * i]) * step - width / 2,
          y: (cell[1] + shapes[4 * i + 1]) * step - height / 2,
          width,
          height,
          score,
          points: Array.from(points.subarray(10 * i, 10 * i + 10), (at, k) => (cell[k % 2] + at) * step),
        });
      }
    }
    return suppress(boxes);
  };
}
