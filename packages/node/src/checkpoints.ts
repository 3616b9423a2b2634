import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Checkpoints } from "@svmface/train";
import { readAs, writeFileSafely } from "./files.js";

/** Keeps a training's checkpoints as files in a folder, which is made when the first is saved. */
export function checkpointsIn(folder: string): Checkpoints {
  const pathOf = (key: string) => join(folder, `${key}.svmf`);
  return {
    load: async (key) => (existsSync(pathOf(key)) ? readAs(pathOf(key), (bytes) => bytes) : undefined),
    save: (key, bytes) => writeFileSafely(pathOf(key), bytes),
  };
}
