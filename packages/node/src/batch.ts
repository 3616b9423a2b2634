import { randomUUID } from "node:crypto";
import { checkOptions } from "@svmface/checks";
import type { Detection, DetectOptions, Detector, Model, PartModel } from "@svmface/detector";
import { type AnyModel, createMixedDetector, DETECT_OPTIONS } from "@svmface/detector/internal";
import { type ExecutorOptions, inProcess, type Job } from "@svmface/kernel";
import { mapInOrder } from "@svmface/kernel/internal";
import { encodeImage } from "./draw.js";
import { fileError, readAs } from "./files.js";
import { decodeImage } from "./images.js";
import { oncePerBatch } from "./workers/per-batch.js";
import { writeFileSafely } from "./write-file.js";

export interface BatchOptions extends DetectOptions, Omit<ExecutorOptions, "onProgress"> {
  /** For each file, where to write a copy with the boxes drawn on it. */
  readonly outputs?: readonly string[];
}

interface Found {
  readonly width: number;
  readonly height: number;
  readonly detections: Detection[];
}

/** What was found in a file; or why it could not be read or its drawing written, in one sentence. */
export type FileResult = { readonly file: string } & (Found | { readonly error: Error });

/** A file travels as its bytes, so that workers need not share a disk. */
interface Picture {
  readonly file: string;
  readonly bytes: Uint8Array | Error;
  readonly output?: string;
}

interface DetectInput {
  /** The same for all jobs of a batch, so that a worker sets up its detector once. */
  readonly batch: string;
  readonly models: readonly AnyModel[];
  readonly options: DetectOptions;
  readonly pictures: readonly Picture[];
}

type DetectOutput = (Error | (Found & { readonly drawing?: Uint8Array }))[];

/** Each job carries the models, which a few files share the cost of. */
const FILES_PER_JOB = 8;
const BYTES_PER_JOB = 2 ** 20;

const perBatch = /* @__PURE__ */ oncePerBatch<Detector>();

/** The job under `detectFiles`. It is exported so that an executor's workers can import it. */
export const detectJob: Job<DetectInput, DetectOutput> = {
  module: "@svmface/node/internal",
  name: "detectJob",
  async run({ batch, models, options, pictures }, { signal }) {
    const detector = perBatch(batch, () => createMixedDetector(models));
    async function search({ file, bytes, output }: Picture): Promise<DetectOutput[number]> {
      if (!(bytes instanceof Uint8Array)) return bytes;
      const image = await decodeImage(bytes).catch((cause) => fileError("read", file, cause));
      if (image instanceof Error) return image;
      const found = { width: image.width, height: image.height, detections: detector.detect(image, options) };
      if (!output) return found;
      return encodeImage(output, image, found.detections).then((drawing) => ({ ...found, drawing }), asError);
    }
    const results: DetectOutput = [];
    for (const picture of pictures) {
      signal?.throwIfAborted();
      results.push(await search(picture));
    }
    return results;
  },
};

const asError = (error: Error) => error;

async function* readInGroups(
  files: readonly string[],
  outputs: BatchOptions["outputs"],
  size: number,
): AsyncGenerator<Picture[]> {
  let [group, held]: [Picture[], number] = [[], 0];
  for (const [index, file] of files.entries()) {
    const bytes = await readAs(file, (content) => content).catch(asError);
    group.push({ file, bytes, output: outputs?.[index] });
    held += bytes instanceof Error ? 0 : bytes.length;
    if (group.length < size && held < BYTES_PER_JOB && index < files.length - 1) continue;
    yield group;
    [group, held] = [[], 0];
  }
}

async function conclude({ file, output }: Picture, result: DetectOutput[number]): Promise<FileResult> {
  if (!("detections" in result)) return { file, error: result };
  const { drawing, ...found } = result;
  const error = output && drawing && (await writeFileSafely(output, drawing).catch(asError));
  return error ? { file, error } : { file, ...found };
}

/**
 * Runs one or more models on image files, and yields a result for each file in order. Only a few files are in memory at a
 * time. One that cannot be read yields an `error`, and the rest go on.
 * @throws RangeError if an option is out of range.
 * @example
 * for await (const result of detectFiles(faceModel(), await listImages("photos"), { executor: createThreads() }))
 *   console.log(result.file, "error" in result ? result.error.message : result.detections);
 */
export async function* detectFiles(
  model: Model | PartModel | readonly (Model | PartModel)[],
  files: readonly string[],
  batchOptions: BatchOptions = {},
): AsyncGenerator<FileResult> {
  checkOptions(batchOptions, [...DETECT_OPTIONS, "executor", "signal", "outputs"]);
  const { executor = inProcess, signal, outputs, ...options } = batchOptions;
  const shared = { batch: randomUUID(), models: [model].flat(), options };
  const size = Math.min(FILES_PER_JOB, Math.ceil(files.length / executor.concurrency / 2));
  const jobs = mapInOrder(readInGroups(files, outputs, size), executor.concurrency, async (pictures) => {
    const results = await executor.run(detectJob, { ...shared, pictures }, signal);
    return Promise.all(pictures.map((picture, i) => conclude(picture, results[i])));
  });
  for await (const results of jobs) yield* results;
}
