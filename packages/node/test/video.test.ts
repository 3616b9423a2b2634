import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { detectFaces } from "@svmface/face";
import { beforeEach, expect, test, vi } from "vitest";
import { needsProgram, needsShared } from "../../tooling/needs.js";
import { openVideo, writeVideo } from "../src/index.js";
import { folderOf } from "./scratch.js";

beforeEach((context) => needsProgram(context, "ffmpeg"));

const ffmpeg = (folder, words) =>
  execFileSync("ffmpeg", ["-v", "error", ...words.split(" ")], { cwd: folder });
const grey = (level, width = 63, height = 48) => ({
  width,
  height,
  data: new Uint8Array(width * height).fill(level),
});

async function framesOf(path, options) {
  const frames = [];
  for await (const frame of await openVideo(path, options)) frames.push(frame);
  return frames;
}

test.for(["-a: %d é.mp4", "b.webm"])("%s is written and read back, frame for frame", async (name) => {
  const folder = folderOf();
  const levels = [30, 80, 130, 180, 230];
  const boxes = [{ x: 4, y: 20, width: 10, height: 10, caption: "<&" }];
  await writeVideo(
    join(folder, name),
    levels.map((level) => ({ image: grey(level), boxes })),
    { frameRate: 12.5 },
  );
  expect(readdirSync(folder)).toEqual([name]);
  expect((await openVideo(join(folder, name))).frameRate).toBe(12.5);
  const frames = await framesOf(join(folder, name));
  expect(frames.map(({ width, height }) => [width, height])).toEqual(levels.map(() => [63, 48]));
  expect(frames.map(({ data }) => data[3 * (40 * 63 + 45)])).toEqual(
    levels.map((level) => expect.closeTo(level, -1)),
  );
});

test("frames are as displayed: turned by their tag, with square pixels", async () => {
  const folder = folderOf();
  ffmpeg(folder, "-f lavfi -i testsrc=s=64x48:d=0.2 -vf setsar=2 wide.mp4");
  expect((await framesOf(join(folder, "wide.mp4")))[0]).toMatchObject({ width: 128, height: 48 });
  // ffmpeg's versions differ in how they set the tag, so this writes a quarter turn into the track header's matrix.
  ffmpeg(folder, "-f lavfi -i testsrc=s=64x48:d=0.2 phone.mp4");
  const bytes = readFileSync(join(folder, "phone.mp4"));
  for (const [i, value] of [0, 1, 0, -1, 0].entries())
    bytes.writeInt32BE(value << 16, bytes.indexOf("tkhd") + 44 + 4 * i);
  writeFileSync(join(folder, "phone.mp4"), bytes);
  expect((await framesOf(join(folder, "phone.mp4")))[0]).toMatchObject({ width: 48, height: 64 });
});

test("a video of varying rate gives each frame once with its time, and so does its copy", async () => {
  const folder = folderOf();
  ffmpeg(folder, "-f lavfi -i testsrc=s=64x48:d=0.6:r=10 -vf select=lt(mod(n\\,4)\\,2) gaps.mkv");
  const frames = await framesOf(join(folder, "gaps.mkv"));
  expect(frames.map(({ time }) => time)).toEqual([0, 0.1, 0.4, 0.5]);
  await writeVideo(
    join(folder, "copy.mp4"),
    frames.map(({ time }, i) => ({ image: { ...grey(60 * i), time } })),
    { frameRate: 10 },
  );
  const copies = await framesOf(join(folder, "copy.mp4"));
  expect(copies.map(({ data }) => Math.round(data[0] / 60))).toEqual([0, 1, 2, 3]);
  expect(copies.map(({ time }) => time)).toEqual([0, 0.1, 0.4, 0.5]);
});

test("a video whose size changes keeps every frame, at the first size", async () => {
  const folder = folderOf();
  for (const size of ["64x48", "96x72"])
    ffmpeg(folder, `-f lavfi -i color=white:s=${size}:d=0.2 -bf 0 -f h264 ${size}`);
  ffmpeg(folder, "-i concat:64x48|96x72 -c copy both.mp4");
  const frames = await framesOf(join(folder, "both.mp4"));
  expect(frames.map(({ width, data }) => [width, data.at(-1) > 250])).toEqual(Array(10).fill([64, true]));
});

test("a video that is cut short gives its frames, and says so", async () => {
  const folder = folderOf();
  ffmpeg(folder, "-f lavfi -i testsrc=s=64x48:d=2 -c:v mjpeg whole.mkv");
  const path = join(folder, "cut.mkv");
  writeFileSync(path, readFileSync(join(folder, "whole.mkv")).subarray(0, 30000));
  await expect(framesOf(path)).rejects.toThrow("damaged or cut short");
  const onWarning = vi.fn();
  const { length } = await framesOf(path, { onWarning });
  expect(onWarning.mock.calls).toEqual([[expect.stringContaining(`gave ${length} frames`)]]);
});

test("what cannot be read is named in one sentence", async () => {
  const folder = folderOf({ "text.mp4": "text" });
  ffmpeg(folder, "-f lavfi -i sine=d=0.1 sound.mp4");
  await expect(openVideo(join(folder, "gone.mp4"))).rejects.toThrow(/gone.mp4: no such file or directory\.$/);
  await expect(openVideo(join(folder, "text.mp4"))).rejects.toThrow(/it is not a video, or it is damaged\.$/);
  await expect(openVideo(join(folder, "sound.mp4"))).rejects.toThrow(/it has no pictures\.$/);
  vi.stubEnv("PATH", folder);
  await expect(openVideo(join(folder, "text.mp4")).finally(vi.unstubAllEnvs)).rejects.toThrow(
    "video needs ffmpeg",
  );
});

test("a write that fails leaves the old file as it was", async () => {
  const folder = folderOf({ "a.mp4": "old" });
  const write = (frames, frameRate = 25) =>
    writeVideo(
      join(folder, "a.mp4"),
      frames.map((image) => ({ image })),
      { frameRate },
    );
  await expect(write([grey(0), grey(0, 20, 20)])).rejects.toThrow("20x20 follows frames of 63x48");
  await expect(write([grey(0)], -1)).rejects.toThrow("frameRate is -1");
  await expect(write([grey(0, 20000, 2)])).rejects.toThrow("ffmpeg failed");
  await expect(write([])).rejects.toThrow("no frames");
  expect(readdirSync(folder)).toEqual(["a.mp4"]);
  expect(readFileSync(join(folder, "a.mp4"), "utf8")).toBe("old");
});

const probe = (path, entries, streams = "v") =>
  execFileSync(
    "ffprobe",
    ["-v", "error", "-select_streams", streams, "-show_entries", entries, "-of", "csv=p=0", path],
    {
      encoding: "utf8",
    },
  ).trim();

async function copyOf(source, extension) {
  const path = join(folderOf(), `copy.${extension}`);
  const video = await openVideo(source);
  const frames = await framesOf(source);
  await writeVideo(
    path,
    frames.map((image) => ({ image })),
    { frameRate: video.frameRate, soundFrom: source },
  );
  return { path, frames };
}

test.for([
  ["browser-recording.webm", "webm", 84, "vp9", ""],
  ["browser-recording.webm", "mp4", 84, "h264", ""],
  ["long-pause.mp4", "mp4", 75, "h264", ""],
  ["surround.mkv", "webm", 75, "vp9", "opus,6"],
  ["surround.mkv", "mkv", 75, "h264", "ac3,6"],
  ["hlg.mov", "mov", 60, "h264", "aac,1"],
  ["camera.h264", "mp4", 60, "h264", ""],
])(
  "%s, copied to %s, keeps its frames, times, tags and sound",
  async ([name, extension, count, codec, sound], context) => {
    const source = needsShared(context, `cases/video/${name}`);
    const { path, frames } = await copyOf(source, extension);
    expect(frames).toHaveLength(count);
    const copies = await framesOf(path);
    // A new sound track may start a few milliseconds early.
    expect(copies.map(({ time }) => time)).toEqual(
      frames.map(({ time }) => expect.closeTo(time, sound ? 1.4 : 3)),
    );
    expect(copies[0].colours).toMatchObject(JSON.parse(JSON.stringify(frames[0].colours)));
    expect(probe(path, "stream=codec_name")).toBe(codec);
    expect(probe(path, "stream=codec_name,channels", "a")).toBe(sound);
    expect(Number(probe(path, "format=duration"))).toBeCloseTo(frames.at(-1).time + 0.04, 1);
  },
);

test.for([
  ["-pix_fmt yuv420p"],
  ["-pix_fmt yuv420p -colorspace bt709 -color_primaries bt709 -color_trc bt709"],
  ["-pix_fmt yuvj420p -colorspace bt470bg -color_trc gamma28"],
  ["-pix_fmt yuv420p10le -colorspace bt2020nc -color_primaries bt2020 -color_trc smpte2084"],
])("a copy of %s keeps the values of its colours", async ([tags]) => {
  const folder = folderOf();
  ffmpeg(folder, `-f lavfi -i color=0xb06040:s=64x48:d=0.1 ${tags} a.mp4`);
  const { path } = await copyOf(join(folder, "a.mp4"), "mp4");
  const [before, after] = ["a.mp4", path].map((file) => [
    ...ffmpeg(folder, `-i ${file} -vf scale=2:2 -frames 1 -pix_fmt yuv420p -f rawvideo -`),
  ]);
  after.forEach((value, i) => void expect(Math.abs(value - before[i])).toBeLessThanOrEqual(1));
  const entries = "stream=color_space,color_transfer,color_primaries";
  expect(probe(path, entries)).toBe(probe(join(folder, "a.mp4"), entries));
});

test("a copy keeps every sound track, and a picture that starts late", async () => {
  const folder = folderOf();
  const inputs = "-f lavfi -i sine=d=1 -itsoffset 0.48 -f lavfi -i testsrc=s=64x48:d=0.2";
  ffmpeg(folder, `${inputs} -map 1 -map 0 -map 0 -c:a:0 flac -c:a:1 pcm_s16le a.mkv`);
  const { path } = await copyOf(join(folder, "a.mkv"), "mp4");
  expect(probe(path, "stream=codec_name", "a")).toBe("aac\naac");
  expect((await framesOf(path)).map(({ time }) => time)).toEqual(
    [0.48, 0.52, 0.56, 0.6, 0.64].map((time) => expect.closeTo(time)),
  );
});

test("a turned video that grows midway keeps its face in place", async (context) => {
  const frames = await framesOf(needsShared(context, "cases/video/turned-and-growing.mp4"));
  expect(frames).toHaveLength(40);
  for (const frame of [frames[0], frames[39]]) {
    const [{ x, y, width }] = detectFaces(frame);
    expect(Math.hypot(x - 90, y - 29, width - 45)).toBeLessThan(7);
  }
});

test("frames of another shape are fitted between bars, and not stretched", async () => {
  const folder = folderOf();
  for (const size of ["64x48", "48x96"])
    ffmpeg(folder, `-f lavfi -i color=white:s=${size}:d=2.4 -bf 0 -f h264 ${size}`);
  ffmpeg(folder, "-i concat:64x48|48x96 -c copy both.mp4");
  const { data } = (await framesOf(join(folder, "both.mp4"))).at(-1);
  expect([10, 32, 54].map((x) => data[3 * x] > 128)).toEqual([false, true, false]);
});
