import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { iou } from "@svmface/detector";
import { detectFaces } from "@svmface/face";
import { openVideo, readImage } from "@svmface/node";
import { parseLibsvmModel, predict } from "@svmface/smo";
import { expect, test } from "vitest";
import { ASTRONAUT, folderOf } from "../../node/test/scratch.js";
import { needsProgram } from "../needs.js";
import { run } from "../snippets.js";
import { ROOT } from "../workspace.js";

const example = (name, ...args) => run(ROOT, "npm", "run", "example", name, "--", ...args);

test("the list of examples is complete", () => {
  const list = readFileSync(join(ROOT, "examples/README.md"), "utf8");
  const folders = readdirSync(join(ROOT, "examples"), { withFileTypes: true }).filter(
    (each) => each.isDirectory() && each.name !== "node_modules",
  );
  expect(folders.map(({ name }) => name).filter((name) => !list.includes(`](${name}`))).toEqual([]);
});

test("one package learns the spirals", async () => {
  expect(Number(/(\d+) of 450/.exec(await example("one-package"))[1])).toBeGreaterThan(440);
});

test("the custom detector finds the rings", async () => {
  expect(await example("custom-detector")).toMatch(/Found (\d\d) of \1, with 0 false/);
}, 30_000);

test("a shrunk LIBSVM model predicts like the original", async () => {
  await example("shrink-libsvm");
  const [large, small] = ["sample.model", "sample.model.small"].map((name) =>
    parseLibsvmModel(readFileSync(join(ROOT, "out", name))),
  );
  expect(small.vectors.shape[0]).toBe(20);
  const points = Array.from({ length: 300 }, (_, i) => [1, 2, 3].map((k) => 2 * Math.sin(k * i * i)));
  const [before, after] = [large, small].map((model) => predict(model, points));
  expect(new Set(before).size).toBe(2);
  expect(before.filter((label, i) => label !== after[i]).length).toBeLessThan(10);
});

test("a blurred face is found no more, and the originals are safe", async () => {
  const [folder, out] = [folderOf({ "a b.jpg": readFileSync(ASTRONAUT) }), folderOf()];
  await example("blur-faces", folder, out);
  const [face] = detectFaces(await readImage(ASTRONAUT));
  expect(detectFaces(await readImage(join(out, "a b.jpg"))).filter((each) => iou(each, face) > 0.3)).toEqual(
    [],
  );
  await expect(example("blur-faces", folder, folder)).rejects.toThrow("also an input");
});

test("the components' example draws all eight", async () => {
  const out = join(folderOf(), "parts.png");
  expect((await example("components", ASTRONAUT, out)).match(/(left|right)_/g)).toHaveLength(8);
  expect((await readImage(out)).width).toBe((await readImage(ASTRONAUT)).width);
});

test("the tracking example's video can be labelled by the mouth example", async (context) => {
  needsProgram(context, "ffmpeg");
  const out = join(folderOf(), "mouth.mp4");
  expect(await example("tracking")).toContain("3 faces were followed");
  await example("mouth", "out/tracking.mp4", out);
  let frames = 0;
  for await (const _ of await openVideo(out)) frames++;
  expect(frames).toBe(170);
});
