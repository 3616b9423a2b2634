import { execFile } from "node:child_process";
import { existsSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, test, vi } from "vitest";
import { startRedis } from "../../node/test/redis.js";
import { ASTRONAUT, folderOf } from "../../node/test/scratch.js";
import { needsShared } from "../../tooling/needs.js";
import { BIN, start, startDoomedPair, svmface } from "./command.js";

let tutorial: Promise<{ cwd: string; stdout: string }> | undefined;

/** Runs the tutorial's commands that name a folder, as they stand. */
function runCommands(cwd, folder) {
  const text = readFileSync(new URL("../../../docs/tutorial.md", import.meta.url), "utf8");
  const blocks = [...text.matchAll(/```sh\n(.*?)```/gs)].map((match) => match[1]);
  const script = `npx() { shift; "$NODE" "$BIN" "$@"; }\n${blocks.filter((block) => block.includes(`${folder}/`)).join("")}`;
  const env = { ...process.env, NODE: process.execPath, BIN };
  return promisify(execFile)("bash", ["-ec", script], { cwd, env });
}

/** Trains on the tutorial's four photos, once. */
function runTutorial(context) {
  const photos = needsShared(context, "data/labels/imglab");
  tutorial ??= (async () => {
    const cwd = folderOf();
    symlinkSync(photos, join(cwd, "faces"));
    return { cwd, ...(await runCommands(cwd, "faces")) };
  })();
  return tutorial;
}

test("four photos give a detector that works, and no estimate", async (context) => {
  const { cwd, stdout } = await runTutorial(context);
  expect(stdout).toContain("too few images to hold any out");
  expect(stdout).toContain("recall 1.000, precision 1.000");
  expect(readdirSync(cwd)).toEqual(["face.svmf", "faces"]);
});

/** The files of some photos of the cells, for a folder. */
function someCells(source, count, folder) {
  const coco = JSON.parse(readFileSync(join(source, "annotations.json"), "utf8"));
  const images = coco.images.slice(0, count);
  const annotations = coco.annotations.filter(({ image_id }) => images.some(({ id }) => id === image_id));
  return Object.fromEntries([
    [`${folder}/annotations.json`, JSON.stringify({ ...coco, images, annotations })],
    ...images.map(({ file_name }) => [`${folder}/${file_name}`, readFileSync(join(source, file_name))]),
  ]);
}

test("the tutorial leads to one model of several labels", async (context) => {
  const cells = needsShared(context, "data/objects/cells");
  const cwd = folderOf({
    ...someCells(join(cells, "train"), 2, "cells/train"),
    ...someCells(join(cells, "test"), 6, "cells/test"),
  });
  const { stdout } = await runCommands(cwd, "cells");
  expect(Number(stdout.match(/^RBC .* (\S+)$/m)[1])).toBeGreaterThan(0.5);
  expect(stdout).toMatch(/Mean average precision: 0\.\d+/);
  expect(stdout).toMatch(/Wrote calibrated.svmf, whose threshold is 0\.\d+\./);
  expect(stdout).toMatch(/\n {2}WBC \d+×\d+/);
  expect(readFileSync(join(cwd, "report.html"), "utf8")).toMatch(/<td>WBC<\/td>.*<h2>Confusions/s);

  const measure = (...more) =>
    svmface(["eval", "cells/test", "--model", "cells.svmf", "--json", ...more], cwd);
  const { labels } = JSON.parse((await measure()).stdout);
  const { objects, recall } = labels.find(({ label }) => label === "WBC");
  expect(JSON.parse((await measure("--label", "WBC")).stdout)).toMatchObject({ objects, recall });
  expect((await measure("--label", "cat")).stderr).toContain("but the label to measure is cat.");

  const strict = ["calibrate", "cells/test", "--model", "cells.svmf", "--false-positives", "0.5", "--out"];
  expect((await svmface([...strict, "cells.svmf"], cwd)).code).toBe(1);
  await svmface([...strict, "strict.svmf"], cwd);
  const after = await svmface(["eval", "cells/test", "--model", "strict.svmf", "--json"], cwd);
  expect(JSON.parse(after.stdout).falsePositives).toBe(3);
}, 300_000);

test("a stopped training resumes to the same model, even on a queue that loses a worker", async (context) => {
  const { cwd } = await runTutorial(context);
  const { url } = await startRedis(context);
  const out = join(folderOf(), "m.svmf");
  const command = ["train", "faces/training.xml", "--label", "face", "--out", out];
  for (const [index, signal] of ["SIGINT", "SIGKILL"].entries()) {
    const training = start([...command, "--jobs", "1"], cwd);
    const saved = () => readdirSync(`${out}.checkpoints`).filter((name) => name.endsWith(".checkpoint"));
    await vi.waitFor(() => expect(saved().length).toBeGreaterThan(index), { timeout: 60_000, interval: 5 });
    training.kill(signal);
    expect((await training.ended).signal).toBe(signal);
    expect(existsSync(out)).toBe(false);
  }
  const [doomed] = await startDoomedPair(context, url);
  expect((await svmface([...command, "--queue", url], cwd)).code).toBe(0);
  expect(doomed.killed).toBe(true);
  expect(readFileSync(out).equals(readFileSync(join(cwd, "face.svmf")))).toBe(true);
  expect(existsSync(`${out}.checkpoints`)).toBe(false);
});

test.for([
  [". --out m --label cat", 'No box has the label "cat"'],
  [
    ". --out a.txt --label 0",
    "Cannot write a.txt: it is already there, and is no detector that svmface wrote",
  ],
  [". --out m --label 0 --backgrounds gone", "Cannot read gone: no such file or directory."],
])("train %s fails before it starts", async ([words, message]) => {
  const folder = folderOf({
    "a.jpg": readFileSync(ASTRONAUT),
    "a.txt": "0 0.5 0.5 0.2 0.2\n1 0.2 0.2 0.2 0.2",
  });
  const { stderr, code } = await svmface(["train", ...words.split(" ")], folder);
  expect(stderr).toContain(message);
  expect(code).toBe(1);
  expect(readdirSync(folder)).toEqual(["a.jpg", "a.txt"]);
});
