import { appendFile, chmod } from "node:fs/promises";
import { checkOptions, demandPositive } from "@svmface/checks";
import type { Image } from "@svmface/image";
import { checkImage } from "@svmface/image/internal";
import { drawMarks, type Mark } from "../draw.js";
import { fileError } from "../files.js";
import { type MediaKind, signatureFor } from "../signature.js";
import { streamAt, writeThroughDraft } from "../write-file.js";
import { containerOf, pictureArguments, soundArguments } from "./encoding.js";
import { fileUrl, inputArguments, keepEveryFrame, startProgram } from "./ffmpeg.js";
import { frameHeader, streamHeader } from "./matroska.js";
import type { VideoFrame } from "./read.js";

export interface MarkedFrame {
  /** A frame of `openVideo` keeps its time and its colours. Any other image follows the last at `frameRate`. */
  readonly image: Image & Partial<Pick<VideoFrame, "time" | "colours">>;
  readonly boxes?: readonly Mark[];
}

export interface WriteVideoOptions {
  /** Frames a second, for those that have no time. */
  readonly frameRate: number;
  /** A file whose sound, if it has any, goes into the video. */
  readonly soundFrom?: string;
}

type Frames = Iterable<MarkedFrame> | AsyncIterable<MarkedFrame>;

/** Matroska counts milliseconds, and two frames cannot share one. */
const SHORTEST_FRAME = 0.001;
const NO_METADATA = "-map_metadata -1 -map_chapters -1 -fflags +bitexact".split(" ");

async function rgbOf({ image, boxes = [] }: MarkedFrame): Promise<Uint8Array | Uint8ClampedArray> {
  const { data, channels } = checkImage(image);
  if (channels === 3 && boxes.length === 0) return data;
  return (await drawMarks(image, boxes)).removeAlpha().toColourspace("srgb").raw().toBuffer();
}

async function encode(
  path: string,
  draft: string,
  frames: Frames,
  { frameRate, soundFrom }: WriteVideoOptions,
) {
  const container = containerOf(path);
  const fail = (cause: unknown): never => {
    throw fileError("write", path, cause);
  };

  async function start({ image }: MarkedFrame) {
    const { width, height } = checkImage(image);
    const startTime = Math.max(0, image.time ?? 0);
    const ffmpeg = await startProgram("ffmpeg", [
      ...["-itsoffset", startTime.toFixed(6), "-f", "matroska", "-i", "pipe:0"],
      ...(soundFrom ? inputArguments(soundFrom) : []),
      ...pictureArguments(container, { width, height }, image.colours),
      ...(soundFrom ? await soundArguments(container, soundFrom) : []),
      ...(await keepEveryFrame()),
      ...[...NO_METADATA, "-f", container.format, "-n", fileUrl(draft)],
    ]);
    // If the pipe breaks, ffmpeg's own complaint says why.
    ffmpeg.stdin.on("error", () => {}).write(streamHeader({ width, height }, frameRate));
    return Object.assign(ffmpeg, { size: `${width}x${height}`, startTime });
  }

  let ffmpeg: Awaited<ReturnType<typeof start>> | undefined;
  let previous: number | undefined;
  try {
    for await (const frame of frames) {
      const { width, height } = checkImage(frame.image);
      ffmpeg ??= await start(frame).catch(fail);
      const { stdin, size, startTime } = ffmpeg;
      if (`${width}x${height}` !== size)
        fail(new Error(`a frame of ${width}x${height} follows frames of ${size}`));
      const time =
        previous === undefined
          ? startTime
          : Math.max(frame.image.time ?? previous + 1 / frameRate, previous + SHORTEST_FRAME);
      const pixels = await rgbOf(frame);
      stdin.write(frameHeader(time - startTime, pixels.length));
      await new Promise((done) =>
        stdin.write(Buffer.from(pixels.buffer, pixels.byteOffset, pixels.length), done),
      );
      if (!stdin.writable) break;
      previous = time;
    }
    if (!ffmpeg) return fail(new Error("there are no frames"));
    ffmpeg.stdin.end();
    const { ok, complaint } = await ffmpeg.ended;
    if (!ok) fail(new Error(`ffmpeg failed (${complaint.replace(fileUrl(draft), path)})`));
  } finally {
    ffmpeg?.kill("SIGKILL");
    await ffmpeg?.ended;
  }
}

/** As `writeVideo`, signed as the given kind of output. */
export async function writeVideoAs(
  kind: MediaKind,
  path: string,
  frames: Frames,
  options: WriteVideoOptions,
): Promise<void> {
  checkOptions(options, ["frameRate", "soundFrom"]);
  demandPositive("frameRate", options.frameRate);
  containerOf(path);
  if (await streamAt(path)) throw new Error(`Cannot write ${path}: a video needs a file of its own.`);
  await writeThroughDraft(path, async (draft, mode) => {
    await encode(path, draft, frames, options);
    await appendFile(draft, signatureFor(path, kind));
    if (mode !== undefined) await chmod(draft, mode);
  });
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
export const writeVideo = (path: string, frames: Frames, options: WriteVideoOptions): Promise<void> =>
  writeVideoAs("drawing", path, frames, options);
