import { existsSync } from "node:fs";
import { rm, rmdir } from "node:fs/promises";
import { join } from "node:path";
import type { Checkpoints } from "@svmface/train";
import { listFiles, readAs } from "./files.js";
import { writeFileSafely } from "./write-file.js";

/**
 * Keeps a training's checkpoints as files in a folder, which is made when the first is saved. `clear` removes them, and
 * the folder if nothing else is in it.
 */
export function checkpointsIn(folder: string): Checkpoints & { clear(): Promise<void> } {
  const pathOf = (key: string) => join(folder, `${key}.checkpoint`);
  return {
    load: async (key) => (existsSync(pathOf(key)) ? readAs(pathOf(key), (bytes) => bytes) : undefined),
    save: (key, bytes) => writeFileSafely(pathOf(key), bytes),
    async clear() {
      if (!existsSync(folder)) return;
      // A kill may have left an unfinished one.
      for (const file of await listFiles(folder))
        if (/\.checkpoint(\.unfinished-\d+)?$/.test(file)) await rm(file);
      await rmdir(folder).catch(() => {});
    },
  };
}
