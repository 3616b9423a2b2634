// What ffprobe says of a file.
import { open } from "node:fs/promises";
import { json } from "node:stream/consumers";
import type { Size } from "@svmface/image";
import { checkSize } from "@svmface/image/internal";
import { fileError } from "../files.js";
import { inputArguments, startProgram } from "./ffmpeg.js";

/** How a video's values stand for colours, in ffmpeg's words. What the file does not state is left out. */
export interface ColourTags {
  readonly matrix?: string;
  readonly range?: string;
  readonly primaries?: string;
  readonly transfer?: string;
}

/** A file's first video stream that is no cover picture. */
export interface VideoFile {
  readonly path: string;
  readonly size: Size;
  readonly frameRate: number;
  readonly colours: ColourTags;
  /** In seconds. Infinity if the file does not say. */
  readonly duration: number;
}

interface Stream extends Size {
  readonly index: number;
  readonly codec_name?: string;
  readonly sample_aspect_ratio?: string;
  readonly avg_frame_rate: string;
  readonly r_frame_rate: string;
  readonly color_space?: string;
  readonly color_range?: string;
  readonly color_primaries?: string;
  readonly color_transfer?: string;
  readonly side_data_list?: readonly { rotation?: number }[];
}

interface Answer {
  readonly streams?: Stream[];
  readonly format?: { duration?: string };
  readonly packets?: { pts_time?: string }[];
}

export const NOT_A_VIDEO = "it is not a video, or it is damaged";

async function probe(path: string, words: string): Promise<Answer> {
  await (await open(path)).close();
  const ffprobe = await startProgram("ffprobe", [
    ...inputArguments(path),
    ...words.split(" "),
    "-of",
    "json",
  ]);
  const answer = await json(ffprobe.stdout).catch(() => ({}));
  if (!(await ffprobe.ended).ok) throw new Error(NOT_A_VIDEO);
  return answer as Answer;
}

function ratioOf(text = ""): number | undefined {
  const [above, below] = text.split(/[/:]/).map(Number);
  return above > 0 && below > 0 ? above / below : undefined;
}

/** A stated rate may count a long pause, or be the ticks of a browser's clock. It holds if the first frames bear it out. */
function frameRateOf(stream: Stream, packets: Answer["packets"] = []): number | undefined {
  const stated = [ratioOf(stream.avg_frame_rate), ratioOf(stream.r_frame_rate)].filter(
    (rate) => rate !== undefined,
  );
  const times = packets
    .map(({ pts_time }) => Number(pts_time))
    .filter(Number.isFinite)
    .sort((a, b) => a - b);
  const gaps = times
    .slice(1)
    .map((time, i) => time - times[i])
    .sort((a, b) => a - b);
  const usual = gaps[gaps.length >> 1];
  return usual > 0 ? (stated.find((rate) => Math.abs(rate * usual - 1) < 0.1) ?? 1 / usual) : stated[0];
}

/** With square pixels, and turned by the rotation tag. */
function displayedSizeOf({ width, height, sample_aspect_ratio, side_data_list = [] }: Stream): Size {
  const stretch = ratioOf(sample_aspect_ratio) ?? 1;
  const across = stretch === 1 ? width : 2 * Math.round((width * stretch) / 2);
  const turned = side_data_list.some(({ rotation = 0 }) => Math.abs(Math.round(rotation)) % 180 === 90);
  return turned ? { width: height, height: across } : { width: across, height };
}

const stated = (tag?: string) => (tag === "unknown" || tag === "reserved" ? undefined : tag);

async function describeVideo(path: string): Promise<VideoFile> {
  const {
    streams: [stream] = [],
    packets,
    format,
  } = await probe(
    path,
    "-select_streams V:0 -show_streams -show_entries packet=pts_time:format=duration -read_intervals %+#50",
  );
  if (!stream) throw new Error("it has no pictures");
  const frameRate = frameRateOf(stream, packets);
  if (!frameRate || !stream.width) throw new Error(NOT_A_VIDEO);
  const size = displayedSizeOf(stream);
  checkSize(size);
  const colours = {
    matrix: stated(stream.color_space),
    range: stated(stream.color_range),
    primaries: stated(stream.color_primaries),
    transfer: stated(stream.color_transfer),
  };
  return { path, size, frameRate, colours, duration: Number(format?.duration) || Infinity };
}

/** @throws Error of one sentence that names the file. */
export const probeVideo = (path: string): Promise<VideoFile> =>
  describeVideo(path).catch((cause) => {
    throw fileError("read", path, cause);
  });

/** The sound tracks of a codec that ffmpeg knows. A phone may add one of its own beside the usual one. */
export async function probeSound(path: string): Promise<{ index: number; codec: string }[]> {
  const { streams = [] } = await probe(path, "-select_streams a -show_streams");
  return streams.flatMap(({ index, codec_name }) =>
    stated(codec_name) ? { index, codec: codec_name as string } : [],
  );
}
