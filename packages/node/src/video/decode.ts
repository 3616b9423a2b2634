import { createInterface } from "node:readline";
import type { Readable } from "node:stream";
import { fileError } from "../files.js";
import { inputArguments, keepEveryFrame, startProgram } from "./ffmpeg.js";
import { describePlanes, frameLength, type PixelFormat, type RawFrame } from "./pixels.js";
import { NOT_A_VIDEO, type VideoFile } from "./probe.js";

export interface VideoOptions {
  /** Decodes up to three times as fast, and about two levels too dark: for searching, and not for copying. Default false. */
  readonly approximate?: boolean;
  /** Told, after the last frame, if parts of the video were damaged or missing. Without it, that is an error. */
  readonly onWarning?: (message: string) => void;
}

/** Where the size changes midway, as in recorded calls, each frame is fitted into the first size, with bars if need be. */
function filtersFor(
  { size: { width, height }, colours }: VideoFile,
  format: PixelFormat,
  approximate = false,
): string {
  const isSameShape = `lt(abs(dar*${height / width}-1),0.02)`;
  const fit = (side: number, fitted: string) => `'if(${isSameShape},${side},min(${side},${fitted}))'`;
  const flags = approximate ? "bilinear" : "bilinear+accurate_rnd+full_chroma_int";
  const planes = format === "rgb24" ? "" : `:${describePlanes("out", colours)}`;
  return [
    `scale=${fit(width, `${height}*dar`)}:${fit(height, `${width}/dar`)}:flags=${flags}${planes}`,
    `format=${format},pad=${width}:${height}:-1:-1`,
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

/** Yields every frame of a video, as it is displayed. @throws Error of one sentence that names the file. */
export async function* decodeFrames(
  video: VideoFile,
  format: PixelFormat,
  { approximate, onWarning }: VideoOptions,
): AsyncGenerator<Required<RawFrame>> {
  const { path, size, frameRate, colours } = video;
  const ffmpeg = await startProgram("ffmpeg", [
    ...["-nostdin", ...inputArguments(path), "-map", "0:V:0", "-vf", filtersFor(video, format, approximate)],
    ...(await keepEveryFrame()),
    // Times may repeat or run back, which the output would take for damage.
    ...["-bsf:v", "setts=ts=N", "-f", "rawvideo", "-"],
  ]).catch((cause) => {
    throw fileError("read", path, cause);
  });
  const lines = createInterface(ffmpeg.stdio[3] as Readable)[Symbol.asyncIterator]();
  let count = 0;
  try {
    for await (const data of split(ffmpeg.stdout, frameLength(size, format))) {
      yield { data, ...size, colours, time: (await nextTime(lines)) ?? count / frameRate };
      count++;
    }
    const { ok, complaint } = await ffmpeg.ended;
    if (count === 0) throw new Error(NOT_A_VIDEO);
    if (ok && !complaint) return;
    const damage = `it is damaged or cut short, and gave ${count} frames (${complaint || "ffmpeg stopped"})`;
    if (!ok || !onWarning) throw new Error(damage);
    onWarning(`${path}: ${damage}.`);
  } catch (cause) {
    throw fileError("read", path, cause);
  } finally {
    ffmpeg.kill("SIGKILL");
  }
}
