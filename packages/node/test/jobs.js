import { setTimeout } from "node:timers/promises";
import { threadId } from "node:worker_threads";

/** Waits, then fails or says where it ran. */
export const probeJob = {
  module: import.meta.url,
  name: "probeJob",
  async run({ wait = 0, fail }) {
    await setTimeout(wait);
    if (fail) throw new RangeError(fail);
    return threadId;
  },
};
