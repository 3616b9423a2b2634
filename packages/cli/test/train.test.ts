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

/** Runs the commands of the tutorial once, as they stand, in a folder with its photos. */
function runTutorial(context) {
  const photos = needsShared(context, "data/labels/imglab");
  tutorial ??= (async () => {
    const cwd = folderOf();
    symlinkSync(photos, join(cwd, "faces"));
    const text = readFileSync(new URL("../../../docs/tutorial.md", import.meta.url), "utf8");
    const blocks = [...text.matchAll(/```sh\n(.*?)```/gs)].map((match) => match[1]);
    const script = `npx() { shift; "$NODE" "$BIN" "$@"; }\n${blocks.join("")}`;
    const env = { ...process.env, NODE: process.execPath, BIN };
    return { cwd, ...(await promisify(execFile)("bash", ["-ec", script], { cwd, env })) };
  })();
  return tutorial;
}

test("the tutorial leads to a detector that works", async (context) => {
  const { cwd, stdout } = await runTutorial(context);
  expect(Number(stdout.match(/Average precision: (.*)/)[1])).toBeGreaterThan(0.9);
  expect(stdout).toMatch(/found\n {2}face \d+×\d+/);
  expect(readdirSync(cwd)).toEqual(["drawn", "face.svmf", "faces", "report.html"]);
});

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
  [". --out m", "choose one of: 0, 1."],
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
