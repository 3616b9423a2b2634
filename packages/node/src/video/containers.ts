// The arguments with which ffmpeg writes each type of file.
import { extensionOf } from "../files.js";
import { describePlanes, matrixOf, type PixelFormat, planarFormatFor, type RawFrame } from "./pixels.js";
import { type ColourTags, probeSound } from "./probe.js";

export interface Container {
  readonly format: string;
  readonly video: string;
  /** The codecs of sound that it holds as they are. Any other is encoded anew. */
  readonly holds: RegExp;
  readonly sound: string;
}

// The next preset takes twice as long, and this one leaves out the smoothing of block edges unless it is asked.
const H264 = { video: "libx264 -preset ultrafast -crf 22 -deblock 0:0 -coder cabac", sound: "aac" };
const CONTAINERS = new Map<string, Container>([
  [".mp4", { ...H264, format: "mp4", holds: /^(aac|mp3|e?ac3|alac)$/ }],
  [".mov", { ...H264, format: "mov", holds: /^(aac|mp3|e?ac3|alac|pcm_s\d+[lb]e)$/ }],
  [
    ".mkv",
    { ...H264, format: "matroska", holds: /^(aac|mp[23]|e?ac3|alac|dts|flac|opus|vorbis|pcm_s\d+le)$/ },
  ],
  [
    ".webm",
    {
      format: "webm",
      video: "libvpx-vp9 -deadline realtime -cpu-used 8 -row-mt 1 -crf 30 -b:v 0",
      holds: /^(opus|vorbis)$/,
      sound: "libopus",
    },
  ],
]);

/** Whether `writeVideo` knows the format that a path's extension names. */
export const canWriteVideo = (path: string): boolean => CONTAINERS.has(extensionOf(path));

export function containerOf(path: string): Container {
  const container = CONTAINERS.get(extensionOf(path));
  if (container) return container;
  throw new Error(`Cannot write ${path}: end its name in one of ${[...CONTAINERS.keys()].join(" ")}.`);
}

/** Frames that come from no video are sRGB. */
const SRGB: ColourTags = { matrix: "bt709", range: "tv", primaries: "bt709", transfer: "iec61966-2-1" };
/** ffprobe and ffmpeg have different names for these curves. */
const TRANSFERS: Record<string, string> = { bt470m: "gamma22", bt470bg: "gamma28" };

/** Brings the frames to the values of the video that they were decoded from, and tags them as that did. */
export function pictureArguments({ video }: Container, first: RawFrame, format: PixelFormat): string[] {
  const { colours = SRGB } = first;
  const { range, primaries, transfer } = colours;
  const scale = `scale=${format === "rgb24" ? "" : `${describePlanes("in", colours)}:`}${describePlanes("out", colours)}`;
  const pixels = video === H264.video ? planarFormatFor(first) : "yuv420p";
  const tags = {
    colorspace: matrixOf(colours),
    color_range: range,
    color_primaries: primaries,
    color_trc: transfer && (TRANSFERS[transfer] ?? transfer),
  };
  return [
    ...`-map 0:v -vf ${scale},format=${pixels},setsar=1 -enc_time_base:v 1:90000 -c:v ${video}`.split(" "),
    ...Object.entries(tags).flatMap(([name, tag]) => (tag ? [`-${name}`, tag] : [])),
  ];
}

/** Both encoders take these, and others are mapped to the nearest. */
const LAYOUTS = "aformat=channel_layouts=mono|stereo|3.0|quad|5.0|5.1|7.1";

/** Takes all the sound of `source`, which is the second input. */
export async function soundArguments({ holds, sound }: Container, source: string): Promise<string[]> {
  return (await probeSound(source)).flatMap(({ index, codec }, i) => [
    ...["-map", `1:${index}`, `-c:a:${i}`],
    ...(holds.test(codec) ? ["copy"] : [sound, `-filter:a:${i}`, LAYOUTS]),
  ]);
}
