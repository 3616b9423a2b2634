import { appendFile, chmod } from "node:fs/promises";
import { fileError } from "../files.js";
import { type MediaKind, signatureFor } from "../signature.js";
import { streamAt, writeThroughDraft } from "../write-file.js";
import { containerOf, pictureArguments, soundArguments } from "./containers.js";
import { fileUrl, inputArguments, keepEveryFrame, startProgram } from "./ffmpeg.js";
import { frameHeader, streamHeader } from "./matroska.js";
import type { PixelFormat, RawFrame } from "./pixels.js";

export interface WriteVideoOptions {
  /** Frames a second, for those that have no time. */
  readonly frameRate: number;
  /** A file whose sound, if it has any, goes into the video. */
  readonly soundFrom?: string;
}

interface Encoding extends WriteVideoOptions {
  readonly format: PixelFormat;
  readonly kind: MediaKind;
}

/** Matroska counts milliseconds, and two frames cannot share one. */
const SHORTEST_FRAME = 0.001;
const NO_METADATA = "-map_metadata -1 -map_chapters -1 -fflags +bitexact".split(" ");

async function startEncoder(
  path: string,
  draft: string,
  first: RawFrame,
  { format, frameRate, soundFrom }: Encoding,
) {
  const container = containerOf(path);
  const startTime = Math.max(0, first.time ?? 0);
  const ffmpeg = await startProgram("ffmpeg", [
    ...["-itsoffset", startTime.toFixed(6), "-f", "matroska", "-i", "pipe:0"],
    ...(soundFrom ? inputArguments(soundFrom) : []),
    ...pictureArguments(container, first, format),
    ...(soundFrom ? await soundArguments(container, soundFrom) : []),
    ...(await keepEveryFrame()),
    ...[...NO_METADATA, "-f", container.format, "-n", fileUrl(draft)],
  ]);
  // If the pipe breaks, ffmpeg's own complaint says why.
  ffmpeg.stdin.on("error", () => {}).write(streamHeader(first, format, frameRate));
  return Object.assign(ffmpeg, { size: `${first.width}x${first.height}`, startTime });
}

async function encodeDraft(path: string, draft: string, frames: AsyncIterable<RawFrame>, encoding: Encoding) {
  const fail = (cause: unknown): never => {
    throw fileError("write", path, cause);
  };
  let ffmpeg: Awaited<ReturnType<typeof startEncoder>> | undefined;
  let time: number | undefined;
  try {
    for await (const frame of frames) {
      ffmpeg ??= await startEncoder(path, draft, frame, encoding).catch(fail);
      const { stdin, size, startTime } = ffmpeg;
      const { data, width, height } = frame;
      if (`${width}x${height}` !== size)
        fail(new Error(`a frame of ${width}x${height} follows frames of ${size}`));
      time =
        time === undefined
          ? startTime
          : Math.max(frame.time ?? time + 1 / encoding.frameRate, time + SHORTEST_FRAME);
      stdin.write(frameHeader(time - startTime, data.length));
      await new Promise((done) => stdin.write(Buffer.from(data.buffer, data.byteOffset, data.length), done));
      if (!stdin.writable) break;
    }
    if (!ffmpeg) return fail(new Error("there are no frames"));
    ffmpeg.stdin.end();
    const { ok, complaint } = await ffmpeg.ended;
    if (!ok) fail(new Error(`ffmpeg failed (${complaint.replace(fileUrl(draft), path)})`));
    await appendFile(draft, signatureFor(path, encoding.kind)).catch(fail);
  } finally {
    ffmpeg?.kill("SIGKILL");
    await ffmpeg?.ended;
  }
}

/** Writes a video whole or not at all. @throws Error of one sentence that names the file. */
export async function encodeFrames(
  path: string,
  frames: AsyncIterable<RawFrame>,
  encoding: Encoding,
): Promise<void> {
  containerOf(path);
  if (await streamAt(path)) throw new Error(`Cannot write ${path}: a video needs a file of its own.`);
  await writeThroughDraft(path, async (draft, mode) => {
    await encodeDraft(path, draft, frames, encoding);
    if (mode !== undefined) await chmod(draft, mode);
  });
}
