import { setTimeout } from "node:timers/promises";
import { threadId } from "node:worker_threads";

/** Waits, then fails or says where it ran. */
export const probeJob = {
  module: import.meta.url,
  name: "probeJob",
  async run({ block = 0, wait = 0, fail }) {
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, block);
    await setTimeout(wait);
    if (fail) throw new RangeError(fail);
    return threadId;
  },
};
