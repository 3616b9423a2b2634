import { readFileSync } from "node:fs";
import { join } from "node:path";
import { detectFaces } from "@svmface/face";
import { readImage } from "@svmface/node";
import { expect, test } from "vitest";
import { ASTRONAUT, folderOf } from "../../node/test/scratch.js";
import { needsShared } from "../../tooling/needs.js";
import { parseLines, svmface } from "./command.js";

test("eval --fit-shape agrees with the reference scorer, and the default does not fit", async (context) => {
  const { score } = await import(needsShared(context, "tools/score.mjs"));
  const data = needsShared(context, "data/fddb");
  const whole = JSON.parse(readFileSync(join(data, "annotations.json"), "utf8"));
  const images = whole.images
    .slice(0, 60)
    .map((image) => ({ ...image, file_name: join(data, image.file_name) }));
  // Boxes of another convention, which only fitting can match, and some regions to ignore.
  const annotations = whole.annotations
    .filter(({ image_id }) => images.some(({ id }) => id === image_id))
    .map(({ bbox: [x, y, width, height], ...rest }, i) => ({
      ...rest,
      bbox: [x + width / 6, y, width, height],
      iscrowd: +(i % 9 === 0),
    }));
  const truth = { ...whole, images, annotations };
  const labels = join(folderOf({ "l.json": JSON.stringify(truth) }), "l.json");

  const found = await svmface([
    "detect",
    ...images.map(({ file_name }) => file_name),
    "--json",
    "--threshold",
    "0",
  ]);
  const detections = parseLines(found.stdout).flatMap(({ file, detections }) =>
    detections.map(({ x, y, width, height, score }) => ({ file, bbox: [x, y, width, height], score })),
  );
  const { faces, recallAt, all } = score(truth, detections);
  const evaluate = async (...options) =>
    JSON.parse((await svmface(["eval", labels, "--json", "--threshold", "0", ...options])).stdout);
  expect(await evaluate("--fit-shape")).toMatchObject({ objects: faces, recallAt, ...all });
  expect((await evaluate()).recall).toBeLessThan(all.recall);
});

test("eval gives the figures and a report in which names stay text", async () => {
  const name = `<img src=x onerror="alert(1)">'&.jpg`;
  const [face] = detectFaces(await readImage(ASTRONAUT));
  const labels = {
    images: [name, "unlabelled.jpg"].map((file_name, id) => ({ id, file_name })),
    annotations: [
      [face.x, face.y, face.width, face.height],
      [-5, -5, 20, 20],
    ].map((bbox) => ({ image_id: 0, bbox })),
  };
  const photo = readFileSync(ASTRONAUT);
  const folder = folderOf({ [name]: photo, "unlabelled.jpg": photo, "<b>.json": JSON.stringify(labels) });
  const { stdout, stderr } = await svmface(
    ["eval", "<b>.json", "--min-size", "30", "--threshold", `${face.score}`, "--report", "r.html"],
    folder,
  );
  expect(stdout).toContain("recall 0.500, precision 0.500, 1 false positives\nAverage precision: 0.250");
  expect(stderr).toContain("under the size searched: 1 of them, down to 20 px; --min-size 20 covers them.");
  const page = readFileSync(join(folder, "r.html"), "utf8");
  expect(page).toMatch(/Misses: 1<.*&#60;img src=x.*False positives: 1<.*unlabelled\.jpg/s);
  expect(page.match(/href="data:image\/jpeg/g)).toHaveLength(2);
  expect(page).not.toMatch(/<img|<b>|<script|NaN/);

  expect((await svmface(["eval", "<b>.json", "--report", "r.html"], folder)).code).toBe(0);
  const refused = await svmface(["eval", "<b>.json", "--report", "<b>.json"], folder);
  expect(refused).toMatchObject({ code: 1, stderr: expect.stringContaining("end a report's name in .html") });
});
