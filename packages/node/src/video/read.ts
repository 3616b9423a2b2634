import { checkOptions } from "@svmface/checks";
import type { PixelImage, Size } from "@svmface/image";
import { decodeFrames, type VideoOptions } from "./decode.js";
import { type ColourTags, probeVideo } from "./probe.js";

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

/**
 * Opens a video through the `ffmpeg` and `ffprobe` on the PATH.
 * @throws Error of one sentence, here or while looping, if they are missing or the file cannot be read.
 * @example
 * for await (const frame of await openVideo("talk.mp4")) console.log(frame.time, detectFaces(frame));
 */
export async function openVideo(path: string, options: VideoOptions = {}): Promise<Video> {
  checkOptions(options, ["approximate", "onWarning"]);
  const video = await probeVideo(path);
  return {
    ...video.size,
    frameRate: video.frameRate,
    [Symbol.asyncIterator]: () => decodeFrames(video, "rgb24", options),
  };
}
