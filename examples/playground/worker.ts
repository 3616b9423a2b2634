// All detection happens here, so the page stays responsive.
import {
  createDetector,
  createPartDetector,
  type Detection,
  type DetectOptions,
  decodeModel,
  type Model,
  type PartModel,
} from "@svmface/detector";
import { createEngine, sizesFor } from "@svmface/detector/engine";
import { type CoverStyle, createRedactor, cropFace, type EditedImage } from "@svmface/edit";
import { expose, transfer } from "comlink";
import { BUILT_IN_MODELS } from "./models.js";
import { traceRejections } from "./rejections.js";
import type { Settings } from "./settings.js";

export type Job = "find" | "crop" | CoverStyle;

interface Request {
  /** The name of a built-in model, or what `addModel` gave. */
  readonly model: string;
  readonly job: Job;
  readonly options: DetectOptions;
  /** Whether it is a photo, and not a camera's frame. */
  readonly still: boolean;
}

/** A still is timed again and again for this many milliseconds, as the first runs also compile. */
const TIMING_BUDGET = 150;
const CROPS = { size: 256, most: 60 };

const prepare = (model: Model | PartModel) => ({
  model,
  detector: "voting" in model ? createPartDetector(model) : createDetector(model),
  engine: createEngine([model.scan]),
});
type Prepared = ReturnType<typeof prepare>;
const prepared = new Map<string, Prepared>();

function pixelsOf(picture: ImageBitmap): ImageData {
  const { width, height } = picture;
  const context = new OffscreenCanvas(width, height).getContext("2d", { willReadFrequently: true });
  if (!context) throw new Error("The picture is too large for this browser.");
  context.fillStyle = "white";
  context.fillRect(0, 0, width, height);
  context.drawImage(picture, 0, 0);
  return context.getImageData(0, 0, width, height);
}

const toImageData = ({ data, width }: EditedImage) => new ImageData(data, width);

/** The result of `work`, and the median time of as many runs as fit in the budget. */
function timed<Result>(budget: number, work: () => Result): [result: Result, milliseconds: number] {
  const deadline = performance.now() + budget;
  const times: number[] = [];
  for (;;) {
    const start = performance.now();
    const result = work();
    times.push(performance.now() - start);
    if (performance.now() >= deadline) return [result, times.sort((a, b) => a - b)[(times.length - 1) >> 1]];
  }
}

interface Outcome {
  readonly detections: Detection[];
  readonly milliseconds: number;
  /** The settings that the search used, where each was one number. */
  readonly used: Settings;
  readonly crops?: ImageData[];
  readonly hidden?: ImageData;
}

function find({ model, detector }: Prepared, image: ImageData, { job, options, still }: Request): Outcome {
  const [detections, milliseconds] = timed(still ? TIMING_BUDGET : 0, () => detector.detect(image, options));
  const { minSize } = sizesFor(model, image, options);
  const crop = (face: Detection) => toImageData(cropFace(image, face, { size: CROPS.size, align: true }));
  return {
    detections,
    milliseconds,
    used: { threshold: model.defaults.threshold, maxRoll: 25, ...options, minSize },
    crops: job === "crop" ? detections.slice(0, CROPS.most).map(crop) : [],
  };
}

function hide({ model }: Prepared, image: ImageData, style: CoverStyle, options: DetectOptions): Outcome {
  const redactor = createRedactor(model, { ...options, style });
  const [redaction, milliseconds] = timed(0, () => redactor.redact(image));
  return { detections: redaction.covered, milliseconds, used: options, hidden: toImageData(redaction.image) };
}

const api = {
  /** Returns the name by which to ask for the model. */
  addModel(bytes: ArrayBuffer): string {
    const name = `file ${prepared.size}`;
    prepared.set(name, prepare(decodeModel(bytes)));
    return name;
  },
  async analyse(source: ImageBitmap, request: Request) {
    const { model: name, job, options } = request;
    const current = prepared.get(name) ?? prepare(await BUILT_IN_MODELS[name]());
    prepared.set(name, current);
    const { model, engine } = current;
    const image = pixelsOf(source);
    const { hidden, ...outcome } =
      job === "find" || job === "crop" ? find(current, image, request) : hide(current, image, job, options);
    const picture = hidden ? await createImageBitmap(hidden) : source;
    if (hidden) source.close();
    const analysis = {
      ...outcome,
      picture,
      hidden: Boolean(hidden),
      label: model.label,
      stageSizes: model.scan.cascade.stages.map(({ weights }) => weights.length),
      rejections: traceRejections(engine, model, image, options),
    };
    return transfer(analysis, [picture]);
  },
};

export type Api = typeof api;
export type Analysis = Awaited<ReturnType<Api["analyse"]>>;

expose(api);
