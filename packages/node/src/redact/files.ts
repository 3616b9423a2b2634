import { randomUUID } from "node:crypto";
import { checkOptions, demand } from "@svmface/checks";
import type { Model, PartModel } from "@svmface/detector";
import { DETECT_OPTIONS } from "@svmface/detector/internal";
import type { RedactOptions } from "@svmface/edit";
import { COVER_OPTIONS, checkCoverOptions, type Findings } from "@svmface/edit/internal";
import type { Size } from "@svmface/image";
import { type ExecutorOptions, inProcess } from "@svmface/kernel";
import { mapInOrder } from "@svmface/kernel/internal";
import { readAs } from "../files.js";
import { checkOutputs } from "../outputs.js";
import { isVideo, splitAtVideos } from "../video/names.js";
import { writeFileSafely } from "../write-file.js";
import { type Batch, redactPictureJob, searchFor } from "./jobs.js";
import { redactVideo, type Work } from "./video.js";

export interface RedactFilesOptions extends RedactOptions, ExecutorOptions {
  /** For each file, where to write its copy. */
  readonly outputs: readonly string[];
  /** Whether to replace files that are not earlier redacted copies. An input is never replaced. Default false. */
  readonly force?: boolean;
  /** Told if parts of a video are damaged or missing, and the rest is copied. Without it, that is an error. */
  readonly onWarning?: (message: string) => void;
}

export interface RedactedFile extends Size {
  readonly file: string;
  readonly output: string;
  /** What was found in each frame. A photo has one. */
  readonly frames: readonly Findings[];
}

/** A copy that was written; or why none was, in one sentence. */
export type RedactResult = RedactedFile | { readonly file: string; readonly error: Error };

async function redactPicture(file: string, output: string, batch: Batch, { executor, signal }: Work) {
  const bytes = await readAs(file, (content) => content);
  const { width, height, copy, ...findings } = await executor.run(
    redactPictureJob,
    { batch, file, bytes, output },
    signal,
  );
  await writeFileSafely(output, copy);
  return { width, height, frames: [findings] };
}

/**
 * Writes copies of photos and videos in which the faces are hidden and there is no metadata, and yields a result for each
 * in order. One that fails yields an `error` and gets no copy, and the rest go on. Some faces are missed: see docs/redact.md.
 * @throws Error, before anything is written, if an option is wrong or an output may not be replaced.
 * @example
 * const options = { outputs: ["public/talk.mp4"], executor: createThreads() };
 * for await (const result of redactFiles(faceModel(), ["talk.mp4"], options)) if ("error" in result) throw result.error;
 */
export async function* redactFiles(
  model: Model | PartModel | readonly (Model | PartModel)[],
  files: readonly string[],
  filesOptions: RedactFilesOptions,
): AsyncGenerator<RedactResult> {
  checkOptions(filesOptions, [
    ...DETECT_OPTIONS,
    ...COVER_OPTIONS,
    "outputs",
    "force",
    "executor",
    "signal",
    "onProgress",
    "onWarning",
  ]);
  const { outputs, force, executor = inProcess, signal, onProgress, onWarning, ...options } = filesOptions;
  demand(
    Array.isArray(outputs) && outputs.length === files.length,
    "outputs",
    outputs,
    "a path for each file",
  );
  checkCoverOptions(options);
  const batch = { id: randomUUID(), models: [model].flat(), options };
  searchFor(batch);
  await checkOutputs(outputs, { kind: "redacted copy", inputs: files, force });

  async function redact(index: number): Promise<RedactResult> {
    const [file, output] = [files[index], outputs[index]];
    const redactOne = isVideo(file) ? redactVideo : redactPicture;
    try {
      return {
        file,
        output,
        ...(await redactOne(file, output, batch, { executor, signal, onProgress, onWarning })),
      };
    } catch (error) {
      signal?.throwIfAborted();
      return { file, error: error as Error };
    }
  }
  for (const indices of splitAtVideos(files)) yield* mapInOrder(indices, executor.concurrency, redact);
}
