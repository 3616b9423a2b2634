import { createHash } from "node:crypto";
import { readFile, rm, rmdir } from "node:fs/promises";
import { join } from "node:path";
import type { Checkpoints } from "@svmface/train";
import { listFiles } from "./files.js";
import { writeFileSafely } from "./write-file.js";

const DIGEST_BYTES = 32;
/** Of the key too, so that one step's file cannot pass for another's. */
const digestOf = (key: string, bytes: Uint8Array) => createHash("sha256").update(key).update(bytes).digest();

/**
 * Keeps a training's checkpoints as files in a folder, which is made when the first is saved. One that is damaged counts
 * as missing, so its step is done again. `clear` removes them, and the folder if nothing else is in it.
 */
export function checkpointsIn(folder: string): Checkpoints & { clear(): Promise<void> } {
  const pathOf = (key: string) => join(folder, `${key}.checkpoint`);
  return {
    async load(key) {
      const file = await readFile(pathOf(key)).catch(() => Buffer.alloc(0));
      const bytes = file.subarray(0, -DIGEST_BYTES);
      return digestOf(key, bytes).equals(file.subarray(-DIGEST_BYTES)) ? bytes : undefined;
    },
    save: (key, bytes) => writeFileSafely(pathOf(key), Buffer.concat([bytes, digestOf(key, bytes)])),
    async clear() {
      // A kill may have left an unfinished one.
      for (const file of await listFiles(folder).catch(() => []))
        if (/\.checkpoint(\.unfinished-\d+)?$/.test(file)) await rm(file);
      await rmdir(folder).catch(() => {});
    },
  };
}
