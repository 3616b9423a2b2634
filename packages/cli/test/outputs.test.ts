import { execFile } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { ASTRONAUT, folderOf } from "../../node/test/scratch.js";
import { BIN, start, svmface } from "./command.js";

const PHOTO = readFileSync(ASTRONAUT);

test("detect replaces its own drawings, and other photos only by force", async () => {
  const folder = folderOf({ "a/1.jpg": PHOTO, "a/2.jpg": PHOTO, "b/2.jpg": PHOTO });
  const detect = (words) => svmface(["detect", ...words.split(" ")], folder);
  for (const words of ["--out a/1.jpg a/2.jpg", "a --out b"])
    expect(await detect(words)).toMatchObject({ code: 1, stderr: expect.stringContaining("--force") });
  expect(readdirSync(join(folder, "b"))).toEqual(["2.jpg"]);
  for (const name of ["a/1.jpg", "b/2.jpg"])
    expect(readFileSync(join(folder, name)).equals(PHOTO)).toBe(true);
  for (const words of ["a --out b --force", "a --out b"]) expect((await detect(words)).code).toBe(0);
});

test("the files are finished when nobody reads stdout or stderr", async () => {
  const photos = Array.from({ length: 20 }, (_, i) => [`${i}.jpg`, i % 10 === 0 ? "text" : PHOTO]);
  const folder = folderOf(Object.fromEntries(photos));
  const command = start(["detect", ".", "--out", "out", "--jobs", "1"], folder);
  command.stdout.destroy();
  command.stderr.destroy();
  expect((await command.ended).code).toBe(1);
  expect(readdirSync(join(folder, "out"))).toHaveLength(18);
});

test("writing to /dev/stdout appends", async () => {
  const cwd = folderOf({ data: "1 1:1\n-1 1:-1\n", log: "earlier\n" });
  const script = '"$0" "$1" svm train -q data model && "$0" "$1" svm predict data model /dev/stdout >> log';
  await promisify(execFile)("sh", ["-c", script, process.execPath, BIN], { cwd });
  expect(readFileSync(join(cwd, "log"), "utf8")).toMatch(/^earlier\n1\n-1\n/);
});

test("control characters in names are escaped, and JSON keeps its value", async () => {
  const name = "a\x1b[2J\n\x9b.jpg";
  const folder = folderOf({ [name]: PHOTO });
  const { stdout, stderr } = await svmface(["detect", name, `no${name}`], folder);
  for (const text of [stdout, stderr]) expect(text).toContain("a\\u001b[2J\\u000a\\u009b.jpg");
  const json = (await svmface(["detect", name, "--json"], folder)).stdout;
  expect(json).not.toContain("\x9b");
  expect(JSON.parse(json).file).toBe(name);
  expect((await svmface(["detect", name, "--\x1b"], folder)).stderr).toContain("--\\u001b");
});
