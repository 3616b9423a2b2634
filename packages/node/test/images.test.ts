import { once } from "node:events";
import { readdirSync, readFileSync, symlinkSync } from "node:fs";
import { createServer } from "node:http";
import { basename, join, relative } from "node:path";
import { pathToFileURL } from "node:url";
import { iou } from "@svmface/detector";
import { detectFaces } from "@svmface/face";
import sharp from "sharp";
import { expect, test, vi } from "vitest";
import { needsShared } from "../../tooling/needs.js";
import { listImages, readImage, writeImage } from "../src/index.js";
import { ASTRONAUT, blank, folderOf, ORIENTATIONS, storedAs } from "./scratch.js";

const read = (name, content) => readImage(join(folderOf({ [name]: content }), name));
const meanDifference = (a, b) =>
  a.data.reduce((sum, value, i) => sum + Math.abs(value - b.data[i]), 0) / a.data.length;

test("every form of one photo gives the same face", async (context) => {
  const folder = needsShared(context, "data/formats");
  const [expected] = detectFaces(await readImage(join(folder, "hopper.png")));
  const names = readdirSync(folder).filter((name) => /^(hopper|made)/.test(name));
  expect(names.length).toBeGreaterThan(15);
  for (const name of names) {
    const [face] = detectFaces(await readImage(join(folder, name)));
    expect(iou(face, expected), name).toBeGreaterThan(0.85);
  }
});

test("every sample file is read as 8-bit RGB", async (context) => {
  const folder = needsShared(context, "data/formats");
  const paths = await listImages(folder);
  expect(paths).toHaveLength(readdirSync(folder).length - 1);
  for (const path of paths) {
    const { data, width, height } = await readImage(path);
    expect(data.length, path).toBe(3 * width * height);
    expect(new Set(data).size, path).toBeGreaterThan(1);
  }
});

test.for(ORIENTATIONS)("EXIF orientation %i is undone", async (orientation) => {
  const upright = await sharp(ASTRONAUT).resize(40, 30).png().toBuffer();
  const image = await read("a.png", await storedAs(upright, orientation));
  expect([image.width, image.height]).toEqual([40, 30]);
  expect(meanDifference(image, await read("a.png", upright))).toBe(0);
});

test.for([
  ["16 bits.PNG", (image) => image.toColourspace("rgb16").png(), 0.5],
  ["palette.png", (image) => image.png({ palette: true, effort: 1 }), 6],
  ["opaque é.png", (image) => image.ensureAlpha().png(), 0],
  ["cmyk.JPG", (image) => image.withIccProfile("cmyk").jpeg({ quality: 95 }), 12],
  ["progressive.jpeg", (image) => image.jpeg({ progressive: true, quality: 95 }), 3],
  ["really a png.jpg", (image) => image.png(), 0],
  ["no extension", (image) => image.png(), 0],
])("%s is read like a clean copy", async ([name, encode, tolerance]) => {
  const image = await read(name, await encode(sharp(ASTRONAUT)).toBuffer());
  expect(meanDifference(image, await readImage(ASTRONAUT))).toBeLessThanOrEqual(tolerance);
});

test("what is transparent becomes white", async () => {
  const { data } = await read("a.png", await blank(2, 2).ensureAlpha(0).png().toBuffer());
  expect([...data]).toEqual(Array(12).fill(255));
});

/** A small JPEG whose header claims another size. */
async function claiming(width, height) {
  const bytes = await blank(8, 8).jpeg().toBuffer();
  const frame = bytes.indexOf(Buffer.from([0xff, 0xc0]));
  bytes.writeUInt16BE(height, frame + 5);
  bytes.writeUInt16BE(width, frame + 7);
  return bytes;
}

test.for([
  ["text.jpg", () => "hello", "it is not an image, or it is damaged"],
  ["text.bmp", () => "hello", "it is not an image, or it is damaged"],
  ["empty.png", () => "", "it is not an image, or it is damaged"],
  ["cut.jpg", () => readFileSync(ASTRONAUT).subarray(0, 5000), "it is not an image, or it is damaged"],
  ["cut.pgm", () => "P5 100 100 255\nabc", "it is not an image, or it is damaged"],
  ["huge.jpg", () => claiming(30000, 30000), "an image of 30000×30000 is past the limit"],
  ["huge.pgm", () => `P5 70000 1 255\n${"a".repeat(70000)}`, "an image of 70000×1 is past the limit"],
])("%s is refused in one sentence", async ([name, make, cause]) => {
  await expect(read(name, await make())).rejects.toThrow(
    new RegExp(`^Cannot read .*${name}: ${cause}[^\\n]*\\.$`),
  );
});

test("a missing file and a folder are named", async () => {
  const folder = folderOf();
  await expect(readImage(join(folder, "a.jpg"))).rejects.toThrow("a.jpg: no such file or directory.");
  await expect(readImage(folder)).rejects.toThrow("it is a folder.");
});

test("a folder's images leave out hidden files, other files and other folders", async () => {
  const folder = folderOf({ "b.JPG": "", "a.png": "", "._a.png": "", "notes.txt": "", "c.png/d.png": "" });
  expect((await listImages(folder)).map((path) => basename(path))).toEqual(["a.png", "b.JPG"]);
});

test("a box is drawn on its outline only", async () => {
  const path = join(folderOf(), "new/a.png");
  await writeImage(path, { data: new Uint8Array(400), width: 20, height: 20 }, [
    { x: 5, y: 5, width: 10, height: 10 },
  ]);
  const { data } = await readImage(path);
  const greenAt = (x, y) => data[3 * (20 * y + x) + 1];
  expect(greenAt(10, 5)).toBeGreaterThan(100);
  expect([greenAt(10, 10), greenAt(1, 1)]).toEqual([0, 0]);
});

test.for(["heic-named.jpg", "no-end-marker.jpg", "animated.avif", "ten-bits-in-sixteen.png"])(
  "%s shows its face",
  async (name, context) => {
    const bytes = readFileSync(needsShared(context, `cases/images/${name}`));
    expect(detectFaces(await read(name, bytes))).toHaveLength(1);
  },
);

test.for([
  ["a JPEG with no end marker", (image) => image.jpeg(), 2],
  ["a progressive JPEG with no end marker", (image) => image.jpeg({ progressive: true }), 2],
  ["a PNG with no end chunk", (image) => image.png(), 12],
  ["a GIF with no trailer", (image) => image.gif({ effort: 1 }), 1],
])("%s has all its pixels", async ([, encode, missing]) => {
  const whole = await encode(sharp(ASTRONAUT)).toBuffer();
  expect(meanDifference(await readImage(whole.subarray(0, -missing)), await readImage(whole))).toBe(0);
});

test.for([8, 10, 12, 14, 16])("%i bits that are stored in 16 reach from black to white", async (bits) => {
  const values = Uint16Array.from([0, 0.25, 0.5, 1], (share) => share * (2 ** bits - 1));
  const raw = sharp(values, { raw: { width: 4, height: 1, channels: 1 } });
  const files = [
    await raw.clone().toColourspace("grey16").png().toBuffer(),
    await raw.clone().toColourspace("grey16").tiff({ compression: "lzw" }).toBuffer(),
    Buffer.concat([Buffer.from("P5\n# camera\n4 1\n65535\n"), Buffer.from(values.slice().buffer).swap16()]),
  ];
  for (const file of files) {
    const greys = [...(await readImage(file)).data].filter((_, i) => i % 3 === 0);
    expect(greys).toEqual([0, 64, 128, 255].map((level) => expect.closeTo(level, -0.8)));
  }
});

test("bytes, blobs and URLs are read like the file", async (context) => {
  const bytes = readFileSync(ASTRONAUT);
  const server = createServer(({ url }, response) => response.writeHead(url === "/a" ? 200 : 404).end(bytes));
  context.onTestFinished(() => server.close().closeAllConnections());
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = (path) => new URL(path, `http://127.0.0.1:${server.address().port}`);
  const padded = Uint8Array.from([0, ...bytes]);
  const expected = await readImage(ASTRONAUT);
  for (const source of [
    padded.subarray(1),
    padded.slice(1).buffer,
    new Blob([bytes]),
    pathToFileURL(ASTRONAUT),
    url("a"),
  ])
    expect(meanDifference(await readImage(source), expected)).toBe(0);
  await expect(readImage(url("b?key=secret"))).rejects.toThrow(/\/b: the server answered 404 Not Found\.$/);
  await expect(readImage(url("a").href)).rejects.toThrow("no such file");
  await expect(readImage(7)).rejects.toThrow("takes a path, a URL or a file's bytes, but got 7.");
});

test("maxPixels refuses a picture in either library", async () => {
  for (const file of [await blank(4, 3).png().toBuffer(), Buffer.from("P5 4 3 255\nabcdefghijkl")]) {
    await expect(readImage(file, { maxPixels: 11 })).rejects.toThrow("4×3 is past maxPixels, which is 11.");
    expect(await readImage(file, { maxPixels: 12 })).toMatchObject({ width: 4 });
  }
});

test("a library that cannot be loaded is named as the cause", async (context) => {
  vi.resetModules();
  vi.doMock("@imagemagick/magick-wasm", () => ({
    initializeImageMagick: () => Promise.reject(new Error("no wasm")),
  }));
  context.onTestFinished(() => vi.doUnmock("@imagemagick/magick-wasm"));
  const fresh = await import("../src/images.js");
  await expect(fresh.readImage(Buffer.from("P5 1 1 255\na"))).rejects.toThrow(
    "the image library @imagemagick/magick-wasm cannot be loaded (no wasm).",
  );
});

test("a listing finds uploads by content, and goes below only if asked", async () => {
  const folder = folderOf({ upload: readFileSync(ASTRONAUT), LICENSE: "text", "a/b/c.png": "" });
  symlinkSync(folder, join(folder, "a/loop"));
  const onWarning = vi.fn();
  const list = async (recursive) =>
    (await listImages(folder, { recursive, onWarning })).map((path) => relative(folder, path));
  expect([await list(false), await list(true)]).toEqual([["upload"], ["a/b/c.png", "upload"]]);
  expect(onWarning.mock.calls).toEqual([[expect.stringContaining("passed over: --recursive")]]);
});
