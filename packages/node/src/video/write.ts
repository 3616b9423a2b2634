import { checkOptions, demandPositive } from "@svmface/checks";
import type { Image } from "@svmface/image";
import { checkImage } from "@svmface/image/internal";
import { drawMarks, type Mark } from "../draw.js";
import { encodeFrames, type WriteVideoOptions } from "./encode.js";
import type { RawFrame } from "./pixels.js";
import type { VideoFrame } from "./read.js";

export interface MarkedFrame {
  /** A frame of `openVideo` keeps its time and its colours. Any other image follows the last at `frameRate`. */
  readonly image: Image & Partial<Pick<VideoFrame, "time" | "colours">>;
  readonly boxes?: readonly Mark[];
}

type Frames = Iterable<MarkedFrame> | AsyncIterable<MarkedFrame>;

async function* drawFrames(frames: Frames): AsyncGenerator<RawFrame> {
  for await (const { image, boxes = [] } of frames) {
    const { data, width, height, channels } = checkImage(image);
    const draw = async () =>
      (await drawMarks(image, boxes)).removeAlpha().toColourspace("srgb").raw().toBuffer();
    const isReady = channels === 3 && boxes.length === 0;
    yield { data: isReady ? data : await draw(), width, height, time: image.time, colours: image.colours };
  }
}

/**
 * Writes frames of one size, with their boxes drawn on them, by the path's extension: H.264 in MP4, MOV or MKV, or VP9 in
 * WebM. The file is written whole or not at all, through the `ffmpeg` on the PATH.
 * @throws Error of one sentence if the extension is another, there is no frame, or the file cannot be written.
 * @example
 * const video = await openVideo("talk.mp4");
 * async function* marked() {
 *   for await (const image of video) yield { image, boxes: detectFaces(image) };
 * }
 * await writeVideo("drawn.mp4", marked(), { frameRate: video.frameRate, soundFrom: "talk.mp4" });
 */
export async function writeVideo(path: string, frames: Frames, options: WriteVideoOptions): Promise<void> {
  checkOptions(options, ["frameRate", "soundFrom"]);
  demandPositive("frameRate", options.frameRate);
  await encodeFrames(path, drawFrames(frames), { ...options, format: "rgb24", kind: "drawing" });
}
