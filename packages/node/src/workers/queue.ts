import { randomUUID } from "node:crypto";
import { setMaxListeners } from "node:events";
import { deserialize, serialize } from "node:v8";
import { type Executor, inProcess } from "@svmface/kernel";
import { type ClosableExecutor, importJob, JOBS_PER_WORKER, type Order, OWN_MODULES } from "./jobs.js";
import { keysOf, LIFETIME, openRedis, QUEUE_NAME, serverOf } from "./redis.js";

export interface QueueOptions {
  /** How many jobs the workers can run at the same time, all together. Default 16. */
  readonly workers?: number;
  /** Told, in a sentence, if no worker is listening yet. */
  readonly onWarning?: (message: string) => void;
}

export interface ServeOptions {
  /** Where this worker runs its jobs. Default: on the calling thread. */
  readonly executor?: Executor;
  /** Modules whose jobs it may run, besides svmface's own. */
  readonly modules?: readonly string[];
  /** If a worker is silent for this many seconds, its jobs go to another. Default 15. */
  readonly timeout?: number;
  /** Told the name of each job that it starts. */
  readonly onJob?: (name: string) => void;
}

type Result<Output> = { readonly output: Output } | { readonly error: unknown };

/** So many workers may die on one job before it fails. */
const MAX_STALLS = 3;

/** A lost connection is dealt with where it is opened, but an "error" event that nobody hears ends the process. */
const ignore = () => {};

/**
 * An executor whose jobs go through Redis to `serveQueue` or `svmface worker`. It keeps the process alive until it is closed.
 * @throws Error of one sentence if bullmq or ioredis is not installed, or the server cannot be reached.
 */
export async function connectQueue(
  url: string,
  { workers = 16, onWarning }: QueueOptions = {},
): Promise<ClosableExecutor> {
  const { bullmq, redis } = await openRedis(url, false);
  const queue = new bullmq.Queue(QUEUE_NAME, { connection: redis }).on("error", ignore);
  // From the start of the stream, so that no event can slip in before the first read.
  const events = new bullmq.QueueEvents(QUEUE_NAME, { connection: redis, lastEventId: "0" }).on(
    "error",
    ignore,
  );
  setMaxListeners(0, queue);
  if ((await queue.getWorkersCount()) === 0)
    onWarning?.(`No worker is listening at ${serverOf(url)} yet: start svmface worker.`);

  /** For each job under way, what makes it fail. */
  const pending = new Map<string, (reason: unknown) => void>();
  const lost = () => new Error(`The connection to Redis at ${serverOf(url)} was lost.`);
  redis.on("end", () => {
    for (const fail of pending.values()) fail(lost());
  });

  async function send<Output>(id: string, order: Order): Promise<Output> {
    const keys = keysOf(id);
    const expiry = { age: LIFETIME };
    const [, job] = await Promise.all([
      redis.set(keys.order, serialize(order), "EX", LIFETIME),
      queue.add(order.name, {}, { jobId: id, removeOnComplete: expiry, removeOnFail: expiry }),
    ]);
    await job.waitUntilFinished(events);
    const bytes = await redis.getBuffer(keys.result);
    if (!bytes)
      throw new Error("Redis has dropped a job's data: give it more memory, and do not let it evict keys.");
    const result: Result<Output> = deserialize(bytes);
    if ("error" in result) throw result.error;
    return result.output;
  }

  const forget = (id: string) => Promise.allSettled([redis.del(Object.values(keysOf(id))), queue.remove(id)]);

  return {
    workers,
    concurrency: JOBS_PER_WORKER * workers,
    async run<Output>({ module, name }: Omit<Order, "input">, input: unknown, signal?: AbortSignal) {
      signal?.throwIfAborted();
      const id = randomUUID();
      const abort = () => pending.get(id)?.(signal?.reason);
      signal?.addEventListener("abort", abort);
      try {
        return await new Promise<Output>((resolve, reject) => {
          pending.set(id, reject);
          send<Output>(id, { module, name, input }).then(resolve, (error) =>
            reject(redis.status === "ready" ? error : lost()),
          );
        });
      } finally {
        signal?.removeEventListener("abort", abort);
        pending.delete(id);
        await forget(id);
      }
    },
    async close() {
      await Promise.all([...pending.keys()].map(forget));
      await Promise.allSettled([events.close(), queue.close()]);
      redis.disconnect();
    },
  };
}

/**
 * Runs the jobs that `connectQueue` sends, until it is closed. Closing waits for those under way.
 * @throws As `connectQueue` does.
 */
export async function serveQueue(
  url: string,
  options: ServeOptions = {},
): Promise<{ close(): Promise<void> }> {
  const { executor = inProcess, modules = [], timeout = 15, onJob } = options;
  const { bullmq, redis } = await openRedis(url, true);

  async function carryOut(order: Order): Promise<Result<unknown>> {
    if (!OWN_MODULES.has(order.module) && !modules.includes(order.module))
      throw new Error(`The worker was not told that it may run jobs from ${order.module}.`);
    onJob?.(order.name);
    return { output: await executor.run(await importJob(order), order.input) };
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
      concurrency: executor.workers > 1 ? executor.workers + 1 : 1,
      lockDuration: 1000 * timeout,
      stalledInterval: 250 * timeout,
      maxStalledCount: MAX_STALLS,
    },
  ).on("error", ignore);
  await worker.waitUntilReady();
  return {
    async close() {
      await worker.close(redis.status !== "ready");
      redis.disconnect();
    },
  };
}
