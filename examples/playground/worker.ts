// All detection happens here, so the page stays responsive.
import { createDetector, type DetectOptions, decodeModel, type Model } from "@svmface/detector";
import { createEngine, sizesFor } from "@svmface/detector/engine";
import { faceModel } from "@svmface/face";
import { expose, transfer } from "comlink";
import { traceRejections } from "./rejections.js";

/** A still is timed again and again for this many milliseconds, as the first runs also compile. */
const TIMING_BUDGET = 150;

const prepare = (model: Model) => ({
  model,
  detector: createDetector(model),
  engine: createEngine([model.scan]),
});
let current = prepare(faceModel());

function pixelsOf(picture: ImageBitmap): ImageData {
  const { width, height } = picture;
  const context = new OffscreenCanvas(width, height).getContext("2d", { willReadFrequently: true });
  if (!context) throw new Error("The picture is too large for this browser.");
  context.fillStyle = "white";
  context.fillRect(0, 0, width, height);
  context.drawImage(picture, 0, 0);
  return context.getImageData(0, 0, width, height);
}

const api = {
  loadModel(bytes: ArrayBuffer): void {
    current = prepare(decodeModel(bytes));
  },
  analyse(picture: ImageBitmap, options: DetectOptions, still: boolean) {
    const { model, detector, engine } = current;
    const image = pixelsOf(picture);
    const times: number[] = [];
    function detect() {
      const start = performance.now();
      const found = detector.detect(image, options);
      times.push(performance.now() - start);
      return found;
    }
    const deadline = performance.now() + TIMING_BUDGET;
    const detections = detect();
    while (still && performance.now() < deadline) detect();
    const analysis = {
      picture,
      detections,
      label: model.label,
      milliseconds: times.sort((a, b) => a - b)[(times.length - 1) >> 1],
      threshold: options.threshold ?? model.defaults.threshold,
      minSize: sizesFor(model, image, options).minSize,
      stageSizes: model.scan.cascade.stages.map(({ weights }) => weights.length),
      rejections: traceRejections(engine, model, image, options),
    };
    return transfer(analysis, [picture]);
  },
};

export type Api = typeof api;
export type Analysis = ReturnType<Api["analyse"]>;

expose(api);
