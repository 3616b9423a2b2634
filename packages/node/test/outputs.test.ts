import { existsSync, linkSync, readFileSync, renameSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { encodeModel } from "@svmface/detector";
import { faceModel } from "@svmface/face";
import { encodeSvm, formatLibsvmModel, trainSvm } from "@svmface/smo";
import sharp from "sharp";
import { expect, test } from "vitest";
import { checkOutputs, readImage, writeFileSafely, writeImage } from "../src/index.js";
import { hasMarkedTime, signText } from "../src/signature.js";
import { ASTRONAUT, folderOf } from "./scratch.js";

const svm = await trainSvm({ vectors: [[0], [1]], labels: [1, -1] });
const KINDS = ["drawing", "crop", "report", "detector", "SVM", "list of predictions"];

async function kindsThatReplace(path, options = {}) {
  const results = await Promise.allSettled(KINDS.map((kind) => checkOutputs([path], { kind, ...options })));
  return KINDS.filter((_, i) => results[i].status === "fulfilled");
}

test.for([
  ["a detector", encodeModel(faceModel()), ["detector"]],
  ["an SVM", encodeSvm(svm), ["SVM"]],
  ["a LIBSVM model", signText(formatLibsvmModel(svm)), ["SVM"]],
  ["a model that LIBSVM wrote", formatLibsvmModel(svm), []],
  ["predictions", "1\n-1\n0.25\n1e-7\nbig cat\n".repeat(9000), ["list of predictions"]],
  ["probabilities", "labels 1 -1\n1 0.75 0.25\n", ["list of predictions"]],
  ["an empty file", "", KINDS],
  ["a test set", "1 1:0.5\n-1 1:0.25\n", []],
  ["a table", "1,2\n3,4\n", []],
  ["notes", "precious\n", []],
  ["a page", "<!doctype html>\n<title>Mine</title>", []],
  ["a photo", readFileSync(ASTRONAUT), []],
])("%s is replaced only by its own kind, or by force", async ([, content, kinds]) => {
  const path = join(folderOf(), "file");
  await writeFileSafely(path, content);
  expect(await kindsThatReplace(path, { classes: ["big cat"] })).toEqual(kinds);
  expect(await kindsThatReplace(path, { force: true })).toEqual(KINDS);
});

test("predictions are ours after a move, but not once another program writes the same bytes", async () => {
  const [path, kind] = [join(folderOf(), "file"), "list of predictions"];
  await writeFileSafely(path, "1\n-1\n");
  renameSync(path, `${path}.moved`);
  await checkOutputs([`${path}.moved`], { kind });
  writeFileSync(`${path}.moved`, "1\n-1\n");
  await expect(checkOutputs([`${path}.moved`], { kind })).rejects.toThrow("--force");
});

test("a write that falls on a marked time is no mark", () => {
  const mtimeNs = 1_700_000_000_007_919_000n;
  expect([mtimeNs, mtimeNs + 1n].map((ctimeNs) => hasMarkedTime({ mtimeNs, ctimeNs }))).toEqual([
    false,
    true,
  ]);
});

test.for([
  ["SVM", formatLibsvmModel(svm)],
  ["range file", "x\n-1 1\n1 0 5\n"],
])("a %s is ours by its last blanks, whatever its time", async ([kind, content]) => {
  const folder = folderOf({ copy: signText(content) });
  await checkOutputs([join(folder, "copy")], { kind });
  await writeFileSafely(join(folder, "plain"), content);
  await expect(checkOutputs([join(folder, "plain")], { kind })).rejects.toThrow("--force");
});

test.for(["jpg", "png", "webp", "gif", "tif", "avif"])(
  "a drawing in %s is ours until another program saves it",
  async (extension) => {
    const path = join(folderOf(), `a.${extension}`);
    await writeImage(path, { data: new Uint8Array(64), width: 8, height: 8 });
    expect(await readImage(path)).toMatchObject({ width: 8, height: 8 });
    expect(await kindsThatReplace(path)).toEqual(["drawing"]);
    await writeFileSafely(path, await sharp(readFileSync(path)).keepMetadata().toBuffer());
    expect(await kindsThatReplace(path)).toEqual([]);
  },
);

test("an input is never replaced, under any name", async () => {
  const folder = folderOf({ "in/a.jpg": "photo", "in/deep/b": "" });
  const input = join(folder, "in/a.jpg");
  symlinkSync(input, join(folder, "soft"));
  symlinkSync(join(folder, "in/deep"), join(folder, "door"));
  linkSync(input, join(folder, "hard"));
  for (const name of ["in/a.jpg", "soft", "hard", "nope/../in/a.jpg", "door/../a.jpg", "x/y/../../soft"])
    await expect(
      checkOutputs([`${folder}/${name}`], { kind: "drawing", inputs: [input], force: true }),
    ).rejects.toThrow("it is also an input.");
  await writeFileSafely(`${folder}/nope/../new`, "text");
  expect([existsSync(join(folder, "new")), existsSync(join(folder, "nope"))]).toEqual([true, false]);
});
