// The worker's end of a queue.
import { availableParallelism } from "node:os";
import { deserialize, serialize } from "node:v8";
import { checkOptions, demandPositive } from "@svmface/checks";
import { type Order, OWN_MODULES } from "./jobs.js";
import { checkWorkers, createPool } from "./pool.js";
import { ignore, keysOf, LIFETIME, openRedis, QUEUE_NAME, type Result, renewKeys } from "./redis.js";

export interface ServeOptions {
  /** How many jobs run at the same time, each on a thread. Default: one for each processor. */
  readonly workers?: number;
  /** Modules whose jobs it may run, besides svmface's own. */
  readonly modules?: readonly string[];
  /** If a worker is silent for this many seconds, its jobs go to another. Default 15. */
  readonly timeout?: number;
  /** Told the name of each job that it starts. */
  readonly onJob?: (name: string) => void;
}

/** So many workers may die on one job before it fails. */
const MAX_STALLS = 3;

/**
 * Runs the jobs that `connectQueue` sends, until it is closed. Closing waits for those under way.
 * @throws As `connectQueue` does.
 * @example
 * const worker = await serveQueue("redis://localhost:6379");
 * process.once("SIGTERM", () => worker.close());
 */
export async function serveQueue(
  url: string,
  options: ServeOptions = {},
): Promise<{ close(): Promise<void> }> {
  checkOptions(options, ["workers", "modules", "timeout", "onJob"]);
  const { workers = availableParallelism(), modules = [], timeout = 15, onJob } = options;
  checkWorkers(workers);
  demandPositive("timeout", timeout);
  const { bullmq, redis } = await openRedis(url, true);
  // No job runs on this thread, which must stay free to renew their locks.
  const pool = await createPool(workers);

  async function carryOut(order: Order): Promise<Result<unknown>> {
    if (!OWN_MODULES.has(order.module) && !modules.includes(order.module))
      throw new Error(`The worker was not told that it may run jobs from ${order.module}.`);
    onJob?.(order.name);
    return { output: await pool.run(order) };
  }

  const worker = new bullmq.Worker(
    QUEUE_NAME,
    async ({ id = "" }) => {
      const keys = keysOf(id);
      const order = await redis.getBuffer(keys.order);
      if (!order) return;
      const result = await carryOut(deserialize(order)).catch((error) => ({ error }));
      await redis.set(keys.result, serialize(result), "EX", LIFETIME);
    },
    {
      connection: redis,
      // One more than it can run, so that the next is at hand; any more would be kept from idle workers.
      concurrency: workers > 1 ? workers + 1 : 1,
      lockDuration: 1000 * timeout,
      stalledInterval: 250 * timeout,
      maxStalledCount: MAX_STALLS,
      removeOnComplete: { count: 0 },
      removeOnFail: { count: 0 },
    },
  ).on("error", ignore);
  // Each of these may make one of the queue's keys anew.
  for (const event of ["active", "completed", "failed", "stalled"] as const)
    worker.on(event, () => renewKeys(redis));
  await worker.waitUntilReady();
  return {
    async close() {
      await worker.close(redis.status !== "ready");
      redis.disconnect();
      await pool.destroy();
    },
  };
}
