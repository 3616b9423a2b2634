import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { encodeModel, encodePartModel } from "@svmface/detector";
import { detectFaces, faceModel } from "@svmface/face";
import { componentModel, detectFacesByComponents } from "@svmface/face/components";
import { classifyMouth } from "@svmface/face/mouth";
import { readImage } from "@svmface/node";
import { expect, test } from "vitest";
import { startRedis } from "../../node/test/redis.js";
import { ASTRONAUT, folderOf } from "../../node/test/scratch.js";
import { parseLines, startDoomedPair, svmface } from "./command.js";

const PHOTO = readFileSync(ASTRONAUT);
const MODEL = encodeModel({ ...faceModel(), label: "head" });

test("detect prints what the library finds", async () => {
  const image = await readImage(ASTRONAUT);
  const detections = detectFaces(image, { threshold: 0, minSize: 30 });
  expect(detections.length).toBeGreaterThan(0);
  const { stdout, code } = await svmface([
    "detect",
    ASTRONAUT,
    "--json",
    "--threshold",
    "0",
    "--min-size",
    "30",
  ]);
  expect(code).toBe(0);
  expect(stdout).toBe(
    `${JSON.stringify({ file: ASTRONAUT, width: image.width, height: image.height, detections })}\n`,
  );
});

test("with several models, each detection carries its model's label", async () => {
  const { stdout } = await svmface(
    ["detect", ASTRONAUT, "--json", "--model", "face", "--model", "m"],
    folderOf({ m: MODEL }),
  );
  const [first, second] = JSON.parse(stdout).detections;
  expect(first.label).toBe("face");
  expect(second).toEqual({ ...first, label: "head" });
});

test("an unreadable file is reported, and the rest are searched and drawn", async () => {
  const folder = folderOf({ "in/a é.JPG": PHOTO, "in/b.jpg": "text", "in/c.jfif": PHOTO });
  const { stdout, stderr, code } = await svmface(
    ["detect", "in", "gone.png", "--json", "--out", "out"],
    folder,
  );
  expect(parseLines(stdout).map(({ file }) => file)).toEqual(["in/a é.JPG", "in/c.jfif"]);
  expect(stderr).toBe(
    "svmface: Cannot read in/b.jpg: it is not an image, or it is damaged.\nsvmface: Cannot read gone.png: no such file or directory.\n",
  );
  expect(code).toBe(1);
  expect(readdirSync(join(folder, "out"))).toEqual(["a é.JPG", "c.jfif.png"]);
});

test.for([
  ["a.jpg --model cut", "Cannot read cut: the model is damaged"],
  ["a.jpg --model a.jpg", "Cannot read a.jpg: "],
  ["a.jpg --out .", "it is also an input"],
  ["a.jpg --out b.pdf", "end its name in one of"],
  ["a.jpg --min-size 50 --max-size 40", "maxSize must be"],
  ["a.jpg --jobs 1.5", "whole number"],
])("detect %s fails in one sentence", async ([words, message]) => {
  const folder = folderOf({ "a.jpg": PHOTO, cut: MODEL.subarray(0, 5000) });
  const { stderr, code } = await svmface(["detect", ...words.split(" ")], folder);
  expect(stderr).toContain(message);
  expect(stderr).toMatch(/^.*\.\n$/);
  expect(code).toBe(1);
  expect(readFileSync(join(folder, "a.jpg")).equals(PHOTO)).toBe(true);
});

test("a batch gives the same output on threads, and on a queue whose worker is killed halfway", async (context) => {
  const { url } = await startRedis(context);
  const [doomed, survivor] = await startDoomedPair(context, url);
  const photos = Array.from({ length: 96 }, (_, i) => [`${i}.jpg`, i === 50 ? "text" : PHOTO]);
  const folder = folderOf(Object.fromEntries(photos));
  const detect = (...options) => svmface(["detect", ".", "--json", ...options], folder);
  const local = await detect("--jobs", "1");
  expect(parseLines(local.stdout)).toHaveLength(95);
  expect(await detect("--jobs", "3")).toEqual(local);
  expect(await detect("--queue", url, "--jobs", "2")).toEqual(local);
  expect((await doomed.ended).signal).toBe("SIGKILL");
  survivor.kill("SIGINT");
  expect((await survivor.ended).code).toBe(0);
});

test("--recursive keeps the folders' layout and leaves out its own output, and without it they are named", async () => {
  const folder = folderOf({ "a.jpg": PHOTO, "x/a.jpg": PHOTO });
  expect((await svmface(["detect", "."], folder)).stderr).toContain("The folder x is passed over");
  for (const _ of ["first", "again"])
    expect(await svmface("detect . --recursive --out out".split(" "), folder)).toMatchObject({
      code: 0,
      stderr: "",
    });
  expect(readdirSync(join(folder, "out"), { recursive: true }).sort()).toEqual(["a.jpg", "x", "x/a.jpg"]);
});

test("the component and mouth models give what their functions do", async () => {
  const image = await readImage(ASTRONAUT);
  const folder = folderOf({ parts: encodePartModel(componentModel()) });
  const detect = async (model) =>
    JSON.parse((await svmface(["detect", ASTRONAUT, "--json", "--model", model], folder)).stdout).detections;
  for (const model of ["components", "parts"])
    expect(await detect(model)).toEqual(detectFacesByComponents(image));
  const [face] = detectFaces(image);
  expect(await detect("mouth")).toEqual([{ ...face, mouth: classifyMouth(image, face) }]);
});

test("the mouth model is refused where no model places a mouth", async () => {
  const detect = (...models) =>
    svmface(["detect", ASTRONAUT, ...models.flatMap((name) => ["--model", name])]);
  expect(await detect("components", "mouth")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("add --model face"),
  });
  expect((await detect("components", "face", "mouth")).stdout).toContain("mouth open");
});
