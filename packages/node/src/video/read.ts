import { createInterface } from "node:readline";
import type { Readable } from "node:stream";
import { checkOptions } from "@svmface/checks";
import type { PixelImage, Size } from "@svmface/image";
import { fileError } from "../files.js";
import { inputArguments, keepEveryFrame, startProgram } from "./ffmpeg.js";
import { type ColourTags, NOT_A_VIDEO, probePictures } from "./probe.js";

const VIDEO_NAME =
  /\.(mp4|m[124o]v|qt|mkv|webm|avi|mpe?g|vob|ts|mts|m2ts|wmv|asf|flv|f4v|ogv|3g[p2]|mxf|dv|y4m|ivf|h?26[45]|hevc|mjpe?g)$/i;

/** Whether a path's extension is that of a video. */
export const isVideo = (path: string): boolean => VIDEO_NAME.test(path);

export interface VideoFrame extends PixelImage {
  /** When it is shown, in seconds from the file's start. */
  readonly time: number;
  /** The file's colour tags, which `writeVideo` gives to a copy. */
  readonly colours: ColourTags;
}

/** A video file. Each loop over it decodes it from the start, a few frames at a time, into 8-bit RGB as it is displayed. */
export interface Video extends AsyncIterable<VideoFrame>, Size {
  /** The usual number of frames a second. Where the rate varies, go by each frame's `time`. */
  readonly frameRate: number;
}

export interface VideoOptions {
  /** Decodes up to three times as fast, and about two levels too dark: for searching, and not for copying. Default false. */
  readonly approximate?: boolean;
  /** Told, after the last frame, if parts of the video were damaged or missing. Without it, that is an error. */
  readonly onWarning?: (message: string) => void;
}

/** Where the size changes midway, as in recorded calls, each frame is fitted into the first size, with bars if need be. */
function filtersFor({ width, height }: Size, approximate: boolean): string {
  const flags = approximate ? "bilinear" : "bilinear+accurate_rnd+full_chroma_int";
  const isSameShape = `lt(abs(dar*${height / width}-1),0.02)`;
  const fit = (side: number, fitted: string) => `'if(${isSameShape},${side},min(${side},${fitted}))'`;
  return [
    `scale=${fit(width, `${height}*dar`)}:${fit(height, `${width}/dar`)}:flags=${flags}`,
    `format=rgb24,pad=${width}:${height}:-1:-1`,
    // Prints each frame's time in microseconds to the fourth pipe, before its picture goes out.
    "settb=AVTB,metadata=add:key=seen:value=1,metadata=print:direct=1:file='pipe\\:3'",
  ].join();
}

/** Cuts a stream into pieces of one length. */
async function* split(chunks: AsyncIterable<Buffer>, length: number): AsyncGenerator<Buffer> {
  let [piece, filled] = [Buffer.allocUnsafeSlow(length), 0];
  for await (const chunk of chunks) {
    for (let at = 0; at < chunk.length; ) {
      const copied = chunk.copy(piece, filled, at);
      at += copied;
      filled += copied;
      if (filled < length) continue;
      yield piece;
      [piece, filled] = [Buffer.allocUnsafeSlow(length), 0];
    }
  }
}

/** The next time in ffmpeg's report. Some raw streams have none. */
async function nextTime(lines: AsyncIterator<string>): Promise<number | undefined> {
  for (let line = await lines.next(); !line.done; line = await lines.next()) {
    const stamp = /^frame:\d+ +pts:(\S+)/.exec(line.value)?.[1];
    if (stamp) return stamp === "NOPTS" ? undefined : Number(stamp) / 1e6;
  }
  return undefined;
}

/**
 * Opens a video through the `ffmpeg` and `ffprobe` on the PATH.
 * @throws Error of one sentence, here or while looping, if they are missing or the file cannot be read.
 * @example
 * for await (const frame of await openVideo("talk.mp4")) console.log(frame.time, detectFaces(frame));
 */
export async function openVideo(path: string, options: VideoOptions = {}): Promise<Video> {
  checkOptions(options, ["approximate", "onWarning"]);
  const { approximate = false, onWarning } = options;
  const { size, frameRate, colours } = await probePictures(path).catch((cause) => {
    throw fileError("read", path, cause);
  });

  async function* decode(): AsyncGenerator<VideoFrame> {
    const ffmpeg = await startProgram("ffmpeg", [
      ...[
        "-nostdin",
        ...inputArguments(path),
        "-map",
        "0:V:0",
        "-vf",
        filtersFor(size, approximate),
        ...(await keepEveryFrame()),
      ],
      // Times may repeat or run back, which the output would take for damage.
      ...["-bsf:v", "setts=ts=N", "-f", "rawvideo", "-"],
    ]);
    const lines = createInterface(ffmpeg.stdio[3] as Readable)[Symbol.asyncIterator]();
    let count = 0;
    try {
      for await (const data of split(ffmpeg.stdout, 3 * size.width * size.height)) {
        const time = await nextTime(lines);
        yield { data, ...size, colours, time: time ?? count / frameRate };
        count++;
      }
      const { ok, complaint } = await ffmpeg.ended;
      if (count === 0) throw new Error(NOT_A_VIDEO);
      if (ok && !complaint) return;
      const damage = `it is damaged or cut short, and gave ${count} frames (${complaint || "ffmpeg stopped"})`;
      if (!ok || !onWarning) throw new Error(damage);
      onWarning(`${path}: ${damage}.`);
    } finally {
      ffmpeg.kill("SIGKILL");
    }
  }

  return {
    ...size,
    frameRate,
    async *[Symbol.asyncIterator]() {
      try {
        yield* decode();
      } catch (cause) {
        throw fileError("read", path, cause);
      }
    },
  };
}
