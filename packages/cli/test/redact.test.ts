import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { detectFaces } from "@svmface/face";
import { openVideo, readImage } from "@svmface/node";
import sharp from "sharp";
import { expect, test } from "vitest";
import { ASTRONAUT, blank, folderOf, storedAs } from "../../node/test/scratch.js";
import { needsProgram } from "../../tooling/needs.js";
import { svmface } from "./command.js";

const PHOTO = readFileSync(ASTRONAUT);
const ORIGINAL = await readImage(ASTRONAUT);
const [FACE] = detectFaces(ORIGINAL);
const run = (words, folder) => svmface(words.split(" "), folder);

function pixelAt({ data, width }, x, y) {
  const start = 3 * (Math.round(y) * width + Math.round(x));
  return [...data.subarray(start, start + 3)];
}

/** The brightest value at the face's centre and near its corners. */
const brightestOfFace = (image) =>
  Math.max(
    ...[
      [0.5, 0.5],
      [0.1, 0.1],
      [0.9, 0.1],
      [0.1, 0.9],
      [0.9, 0.9],
    ].flatMap(([across, down]) => pixelAt(image, FACE.x + across * FACE.width, FACE.y + down * FACE.height)),
  );

test("copies are covered and free of metadata, what fails is not copied, and the report shows both", async () => {
  const frames = await Promise.all(["red", "blue"].map((colour) => blank(8, 8, colour).png().toBuffer()));
  const folder = folderOf({
    "in/<b>.jpg": await sharp(PHOTO)
      .withExif({ IFD0: { Artist: "secret" }, IFD3: { GPSLatitudeRef: "N" } })
      .toBuffer(),
    "in/turned.png": await storedAs(PHOTO, 6),
    "in/clear.png": await sharp(PHOTO).ensureAlpha(0.5).png().toBuffer(),
    "in/cut.jpg": PHOTO.subarray(0, 5000),
    "in/moving.gif": await sharp(frames, { join: { animated: true } })
      .gif()
      .toBuffer(),
  });
  const { stderr, code } = await run("redact in --out out --style fill --report r.html", folder);
  expect(stderr).toMatch(/cut.jpg: it is not an image.*\n.*moving.gif: it has several frames/);
  expect(code).toBe(1);
  expect(readdirSync(join(folder, "out"))).toEqual(["<b>.jpg", "clear.png", "turned.png"]);
  for (const name of readdirSync(join(folder, "out"))) {
    const path = join(folder, "out", name);
    expect(brightestOfFace(await readImage(path)), name).toBeLessThan(16);
    const { exif, xmp, width, hasAlpha } = await sharp(path).metadata();
    expect([exif, xmp, width, hasAlpha]).toEqual([
      undefined,
      undefined,
      ORIGINAL.width,
      name === "clear.png",
    ]);
  }
  expect(pixelAt(await readImage(join(folder, "out/turned.png")), 10, 240)).toEqual(
    pixelAt(ORIGINAL, 10, 240),
  );
  const page = readFileSync(join(folder, "r.html"), "utf8");
  expect(page).toMatch(/Not copied.*cut\.jpg.*out\/&#60;b&#62;\.jpg.*data:image\/jpeg/s);
  expect(page).not.toMatch(/<b>|<script/);
  expect((await run("detect in/turned.png --out out", folder)).stderr).toContain(
    "is no drawing that svmface wrote",
  );
});

test.for([
  ["mp4", "null"],
  ["webm", "crop=255:255:0:0,format=yuv444p"],
])(
  "a video's face stays covered through a gap, and its %s copy keeps all but the metadata",
  async ([type, filter], context) => {
    needsProgram(context, "ffmpeg");
    const folder = folderOf({ "a.jpg": PHOTO });
    const call = (program, words) =>
      execFileSync(program, ["-v", "error", ...words.split(" ")], { cwd: folder, encoding: "utf8" });
    const hide = "drawbox=90:20:100:110:white:fill:enable='lt(n,4)+between(n,8,27)+gt(n,31)'";
    const tags = "-metadata location=+48.8+002.3/ -metadata title=secret -metadata:s:a title=secret";
    call(
      "ffmpeg",
      `-loop 1 -i a.jpg -f lavfi -i sine -t 1.44 -vf format=yuv444p,${hide},${filter} ${tags} -c:a aac a.mkv`,
    );
    expect((await run(`redact a.mkv --out b.${type} --style fill --report r.html`, folder)).code).toBe(0);
    const [before, after] = [[], []];
    for await (const frame of await openVideo(join(folder, "a.mkv"))) before.push(frame);
    for await (const frame of await openVideo(join(folder, `b.${type}`))) after.push(frame);
    expect(after.map(({ width }) => width)).toEqual(Array(36).fill(before[0].width));
    expect(Math.max(...after.map(brightestOfFace))).toBeLessThan(24);
    expect(pixelAt(after[9], 215, 10)).toEqual(
      pixelAt(before[9], 215, 10).map((value) => expect.closeTo(value, -1.1)),
    );
    const description = call("ffprobe", `-show_streams -show_format b.${type}`);
    expect(description).toContain("codec_type=audio");
    expect(description).not.toMatch(/secret|\+48\.8/);
    expect(readFileSync(join(folder, "r.html"), "utf8").match(/At \d\.\d\d s/g)).toHaveLength(12);
  },
);

test("crop writes each face in colour, and replaces only its own crops", async () => {
  const pair = await sharp([PHOTO, PHOTO], { join: { across: 2 } })
    .png()
    .toBuffer();
  const folder = folderOf({ "a.png": pair, "mine/a-2.png": PHOTO });
  for (const _ of ["first", "again"])
    expect((await run("crop a.png --out out --size 96 --align", folder)).code).toBe(0);
  expect(readdirSync(join(folder, "out"))).toEqual(["a-1.png", "a-2.png"]);
  const crop = await readImage(join(folder, "out/a-2.png"));
  expect([crop.width, crop.height, detectFaces(crop).length]).toEqual([96, 96, 1]);
  const [red, , blue] = pixelAt(crop, 48, 48);
  expect(red - blue).toBeGreaterThan(20);
  expect((await run("crop a.png --out mine", folder)).stderr).toContain("--force");
  expect(readdirSync(join(folder, "mine"))).toEqual(["a-2.png"]);
});
