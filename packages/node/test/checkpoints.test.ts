import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { checkpointsIn } from "../src/index.js";
import { folderOf } from "./scratch.js";

test.for([
  ["emptied", () => ""],
  ["cut short", (bytes) => bytes.subarray(0, -1)],
  ["changed in one bit", (bytes) => bytes.fill(bytes[1] ^ 1, 1, 2)],
])("a checkpoint that is %s counts as missing", async ([, damage]) => {
  const folder = folderOf();
  const checkpoints = checkpointsIn(folder);
  await checkpoints.save("step", Uint8Array.of(1, 2, 3));
  expect([...(await checkpoints.load("step"))]).toEqual([1, 2, 3]);
  const path = join(folder, "step.checkpoint");
  writeFileSync(path, damage(readFileSync(path)));
  expect(await checkpoints.load("step")).toBeUndefined();
});
