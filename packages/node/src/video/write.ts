import { randomInt } from "node:crypto";
import { appendFile, mkdir, rename, rm } from "node:fs/promises";
import { dirname } from "node:path";
import type { Image } from "@svmface/image";
import { checkImage } from "@svmface/image/internal";
import { drawMarks, type Mark } from "../draw.js";
import { fileError } from "../files.js";
import { extensionOf } from "../images.js";
import { signatureFor } from "../signature.js";
import { fileUrl, inputArguments, startProgram } from "./ffmpeg.js";

const H264 = ["-preset", "veryfast"];
const ENCODING = new Map([
  [".mp4", H264],
  [".mov", H264],
  [".mkv", H264],
  [".webm", ["-deadline", "realtime", "-cpu-used", "8", "-crf", "32", "-b:v", "0"]],
]);

/** Whether `writeVideo` knows the format that a path's extension names. */
export const canWriteVideo = (path: string): boolean => ENCODING.has(extensionOf(path));

export interface MarkedFrame {
  /** If it has a `time` in seconds, frames are repeated or left out so that it is shown then. */
  readonly image: Image & { readonly time?: number };
  readonly boxes?: readonly Mark[];
}

export interface WriteVideoOptions {
  /** Frames a second. */
  readonly frameRate: number;
  /** A file whose sound, if it has any, goes into the video. */
  readonly soundFrom?: string;
}

/** Players want 4:2:0 colour, which needs even sides. */
const PLAYABLE = ["-vf", "pad=ceil(iw/2)*2:ceil(ih/2)*2", "-pix_fmt", "yuv420p"];

/**
 * Writes frames of one size, with their boxes drawn on them, as MP4, MOV, MKV or WebM by the path's extension. The file is
 * written whole or not at all, through the `ffmpeg` on the PATH.
 * @throws Error of one sentence if the extension is another, there is no frame, or the file cannot be written.
 */
export async function writeVideo(
  path: string,
  frames: Iterable<MarkedFrame> | AsyncIterable<MarkedFrame>,
  { frameRate, soundFrom }: WriteVideoOptions,
): Promise<void> {
  const encoding = ENCODING.get(extensionOf(path));
  if (!encoding)
    throw new Error(`Cannot write ${path}: end its name in one of ${[...ENCODING.keys()].join(" ")}.`);
  const draft = `${path}.unfinished-${randomInt(2 ** 32)}${extensionOf(path)}`;
  const sound = soundFrom ? [...inputArguments(soundFrom), "-map", "0:v", "-map", "1:a:0?"] : [];
  const fail = (cause: unknown): never => {
    throw fileError("write", path, cause);
  };

  const start = async (size: string) => {
    await mkdir(dirname(path), { recursive: true });
    const input = [
      "-f",
      "rawvideo",
      "-pix_fmt",
      "rgb24",
      "-s",
      size,
      "-framerate",
      `${frameRate}`,
      "-i",
      "pipe:0",
    ];
    const ffmpeg = await startProgram("ffmpeg", [
      ...input,
      ...sound,
      ...PLAYABLE,
      ...encoding,
      "-n",
      fileUrl(draft),
    ]);
    // If the pipe breaks, ffmpeg's own complaint says why.
    ffmpeg.stdin.on("error", () => {});
    return Object.assign(ffmpeg, { size });
  };

  let ffmpeg: Awaited<ReturnType<typeof start>> | undefined;
  let previous: Buffer | undefined;
  let written = 0;
  try {
    for await (const { image, boxes = [] } of frames) {
      const { width, height } = checkImage(image);
      const size = `${width}x${height}`;
      ffmpeg ??= await start(size).catch(fail);
      if (size !== ffmpeg.size) fail(new Error(`a frame of ${size} follows frames of ${ffmpeg.size}`));
      const pixels = await (await drawMarks(image, boxes))
        .removeAlpha()
        .toColourspace("srgb")
        .raw()
        .toBuffer();
      const slot = image.time === undefined ? written : Math.round(image.time * frameRate);
      const { stdin } = ffmpeg;
      for (; written <= slot && stdin.writable; written++) {
        await new Promise((done) => stdin.write(written < slot ? (previous ?? pixels) : pixels, done));
      }
      if (!stdin.writable) break;
      previous = pixels;
    }
    if (!ffmpeg) return fail(new Error("there are no frames"));
    ffmpeg.stdin.end();
    const { ok, complaint } = await ffmpeg.ended;
    if (!ok) fail(new Error(`ffmpeg failed (${complaint.replace(fileUrl(draft), path)})`));
    await appendFile(draft, signatureFor(path, "drawing")).catch(fail);
    await rename(draft, path).catch(fail);
  } finally {
    ffmpeg?.kill("SIGKILL");
    await ffmpeg?.ended;
    await rm(draft, { force: true }).catch(() => {});
  }
}
