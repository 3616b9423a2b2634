// A video is read twice. The first time finds its faces, so that the second can cover them before they were found.
import type { Face } from "@svmface/edit";
import { coverInPlace, type Findings, holdCovers } from "@svmface/edit/internal";
import type { Size } from "@svmface/image";
import type { Executor, TaskOptions } from "@svmface/kernel";
import { mapInOrder } from "@svmface/kernel/internal";
import { containerOf } from "../video/containers.js";
import { decodeFrames } from "../video/decode.js";
import { encodeFrames } from "../video/encode.js";
import { planarFormatFor, planesOf } from "../video/pixels.js";
import { probeVideo, type VideoFile } from "../video/probe.js";
import { type Batch, searchFrameJob } from "./jobs.js";

export interface Work extends TaskOptions {
  readonly executor: Executor;
  readonly onWarning?: (message: string) => void;
}

/** Frames are large, so fewer wait than of other jobs: but enough that a slow one holds up no worker. */
const FRAMES_PER_WORKER = 4;

async function searchFrames(video: VideoFile, batch: Batch, work: Work): Promise<Findings[]> {
  const { executor, signal, onProgress, onWarning } = work;
  let frame = 0;
  const images = decodeFrames(video, "rgb24", { approximate: true, onWarning });
  const searches = mapInOrder(
    images,
    Math.min(executor.concurrency, FRAMES_PER_WORKER * executor.workers),
    (image) => {
      signal?.throwIfAborted();
      onProgress?.({ step: `Searching ${video.path}`, fraction: Math.min(1, image.time / video.duration) });
      return executor.run(searchFrameJob, { batch, image, frame: frame++ }, signal);
    },
  );
  const frames: Findings[] = [];
  for await (const findings of searches) frames.push(findings);
  return frames;
}

const scaled = ({ x, y, width, height, roll }: Face, scale: number): Face => ({
  ...{ x: x * scale, y: y * scale, width: width * scale, height: height * scale },
  roll,
});

/** Writes a covered copy of a video, and returns what was found in each frame. */
export async function redactVideo(
  file: string,
  output: string,
  batch: Batch,
  work: Work,
): Promise<Size & { frames: Findings[] }> {
  containerOf(output);
  const video = await probeVideo(file);
  const { size, frameRate } = video;
  const frames = await searchFrames(video, batch, work);
  const format = planarFormatFor(size);

  async function* covered() {
    const covers = holdCovers(
      frames.map((frame) => frame.covered),
      { ...size, frameRate },
    );
    const changed = () => new Error(`Cannot read ${file}: it gave other frames the second time.`);
    let count = 0;
    // Any damage was reported the first time.
    for await (const frame of decodeFrames(video, format, { onWarning() {} })) {
      work.signal?.throwIfAborted();
      work.onProgress?.({ step: `Writing ${output}`, fraction: count++ / frames.length });
      const { value: faces, done } = covers.next();
      if (done) throw changed();
      for (const plane of planesOf(frame))
        coverInPlace(
          plane,
          faces.map((face) => scaled(face, plane.scale)),
          batch.options,
          plane.black,
        );
      yield frame;
    }
    if (!covers.next().done) throw changed();
  }

  await encodeFrames(output, covered(), { kind: "redacted copy", format, frameRate, soundFrom: file });
  return { ...size, frames };
}
