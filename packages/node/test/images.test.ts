import { readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { iou } from "@svmface/detector";
import { detectFaces } from "@svmface/face";
import sharp from "sharp";
import { expect, test } from "vitest";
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
