import { open } from "node:fs/promises";
import { createInterface } from "node:readline";
import type { Readable } from "node:stream";
import { json } from "node:stream/consumers";
import type { PixelImage, Size } from "@svmface/image";
import { checkSize } from "@svmface/image/internal";
import { fileError } from "../files.js";
import { extensionOf } from "../images.js";
import { inputArguments, startProgram } from "./ffmpeg.js";

const EXTENSIONS =
  ".mp4 .m4v .mov .mkv .webm .avi .mpg .mpeg .ts .mts .m2ts .wmv .flv .ogv .3gp .mxf .y4m".split(" ");

/** Whether a path's extension is that of a video. */
export const isVideo = (path: string): boolean => EXTENSIONS.includes(extensionOf(path));

export interface VideoFrame extends PixelImage {
  /** When it is shown, in seconds from the file's start. */
  readonly time: number;
}

/** A video file. Each loop over it decodes it from the start, a few frames at a time, into 8-bit RGB as it is displayed. */
export interface Video extends AsyncIterable<VideoFrame> {
  /** Frames a second, as the file states it. Where the rate varies, go by each frame's `time`. */
  readonly frameRate: number;
}

export interface VideoOptions {
  /** Told, after the last frame, if parts of the video were damaged or missing. Without it, that is an error. */
  readonly onWarning?: (message: string) => void;
}

const NOT_A_VIDEO = "it is not a video, or it is damaged";
/** Where the size changes midway, as in recorded calls, the filters go on and scale to the first size. */
const DECODING = ["-nostdin", "-reinit_filter", "0"];
const FILTERS = [
  // Stretches pixels that are not square.
  "scale=round(iw*sar):ih",
  // Prints each frame's time in microseconds to the fourth pipe, before its picture goes out.
  "settb=AVTB,metadata=add:key=seen:value=1,metadata=print:direct=1:file='pipe\\:3'",
  // At exactly one frame a second in and out, no version of ffmpeg repeats or drops any.
  "setpts=N/TB",
].join();
const OUTPUT = [
  "-map",
  "0:V:0",
  "-vf",
  FILTERS,
  "-r",
  "1",
  "-pix_fmt",
  "rgb24",
  "-c:v",
  "ppm",
  "-f",
  "image2pipe",
  "-",
];
const PPM_HEADER = /^P6\n(\d+) (\d+)\n255\n/;

/** The frame rate of the first video stream that is no cover picture. */
async function probeRate(path: string): Promise<number> {
  await (await open(path)).close();
  const entries = [
    "-select_streams",
    "V:0",
    "-show_entries",
    "stream=avg_frame_rate,r_frame_rate",
    "-of",
    "json",
  ];
  const probe = await startProgram("ffprobe", [...inputArguments(path), ...entries]);
  const { streams = [] } = (await json(probe.stdout).catch(() => ({}))) as {
    streams?: Record<string, string>[];
  };
  if (!(await probe.ended).ok) throw new Error(NOT_A_VIDEO);
  if (streams.length === 0) throw new Error("it has no pictures");
  const rates = [streams[0].avg_frame_rate, streams[0].r_frame_rate].map((rate) =>
    rate.split("/").map(Number),
  );
  const rate = rates.find(([frames, seconds]) => frames > 0 && seconds > 0);
  if (!rate) throw new Error(NOT_A_VIDEO);
  return rate[0] / rate[1];
}

/** Cuts a stream of PPM pictures of one size into frames. */
async function* splitFrames(chunks: AsyncIterable<Buffer>): AsyncGenerator<PixelImage> {
  let layout: (Size & { header: number }) | undefined;
  let [picture, filled] = [Buffer.alloc(32), 0];
  for await (const chunk of chunks) {
    for (let at = 0; at < chunk.length; ) {
      const copied = chunk.copy(picture, filled, at);
      at += copied;
      filled += copied;
      if (filled < picture.length) continue;
      if (layout) {
        yield { data: picture.subarray(layout.header), width: layout.width, height: layout.height };
        [picture, filled] = [Buffer.allocUnsafeSlow(picture.length), 0];
      } else {
        const [header = "", width, height] = PPM_HEADER.exec(picture.toString("latin1")) ?? [];
        layout = { header: header.length, width: Number(width), height: Number(height) };
        checkSize(layout);
        picture = Buffer.concat([picture], layout.header + 3 * layout.width * layout.height);
      }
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
 */
export async function openVideo(path: string, { onWarning }: VideoOptions = {}): Promise<Video> {
  const frameRate = await probeRate(path).catch((cause) => {
    throw fileError("read", path, cause);
  });

  async function* decode(): AsyncGenerator<VideoFrame> {
    const ffmpeg = await startProgram("ffmpeg", [...DECODING, ...inputArguments(path), ...OUTPUT]);
    const lines = createInterface(ffmpeg.stdio[3] as Readable)[Symbol.asyncIterator]();
    let count = 0;
    try {
      for await (const frame of splitFrames(ffmpeg.stdout)) {
        const time = await nextTime(lines);
        yield { ...frame, time: time ?? count / frameRate };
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
