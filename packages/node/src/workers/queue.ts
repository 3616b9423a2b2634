// The sender's end of a queue.
import { randomUUID } from "node:crypto";
import { deserialize, serialize } from "node:v8";
import { checkOptions } from "@svmface/checks";
import { type ClosableExecutor, JOBS_PER_WORKER, type Order } from "./jobs.js";
import { checkWorkers } from "./pool.js";
import {
  ignore,
  keysOf,
  LIFETIME,
  openRedis,
  QUEUE_NAME,
  type Result,
  renewKeys,
  serverOf,
} from "./redis.js";

export interface QueueOptions {
  /** How many jobs the workers can run at the same time, all together. Default 16. */
  readonly workers?: number;
  /** Told, in a sentence, if no worker is listening yet. */
  readonly onWarning?: (message: string) => void;
}

/**
 * An executor whose jobs go through Redis to `serveQueue` or `svmface worker`. It keeps the process alive until it is closed.
 * @throws Error of one sentence if bullmq or ioredis is not installed, or the server cannot be reached.
 * @example
 * const executor = await connectQueue("redis://localhost:6379", { workers: 32 });
 * const model = await trainDetector(photos, { executor }).finally(executor.close);
 */
export async function connectQueue(url: string, options: QueueOptions = {}): Promise<ClosableExecutor> {
  checkOptions(options, ["workers", "onWarning"]);
  const { workers = 16, onWarning } = options;
  checkWorkers(workers);
  const { bullmq, redis } = await openRedis(url, false);
  const queue = new bullmq.Queue(QUEUE_NAME, { connection: redis }).on("error", ignore);
  // From the start of the stream, so that no event can slip in before the first read.
  const events = new bullmq.QueueEvents(QUEUE_NAME, { connection: redis, lastEventId: "0" }).on(
    "error",
    ignore,
  );
  await queue.waitUntilReady();
  await renewKeys(redis);
  if ((await queue.getWorkersCount()) === 0)
    onWarning?.(`No worker is listening at ${serverOf(url)} yet: start svmface worker.`);

  /** For each job under way, what ends the wait for it. */
  const pending = new Map<string, { finish(): void; fail(reason: unknown): void }>();
  const lost = () => new Error(`The connection to Redis at ${serverOf(url)} was lost.`);
  events.on("completed", ({ jobId }) => pending.get(jobId)?.finish());
  events.on("failed", ({ jobId, failedReason }) =>
    pending.get(jobId)?.fail(new Error(`A job failed: ${failedReason}.`)),
  );
  redis.on("end", () => {
    for (const { fail } of pending.values()) fail(lost());
  });
  // Only the keys of a sender that was killed are to expire.
  const renewal = setInterval(() => renewKeys(redis, [...pending.keys()]), (1000 * LIFETIME) / 4).unref();

  const failOrLose = (error: unknown): never => {
    throw redis.status === "ready" ? error : lost();
  };

  async function send(id: string, order: Order): Promise<void> {
    await Promise.all([
      redis.set(keysOf(id).order, serialize(order), "EX", LIFETIME),
      queue.add(order.name, {}, { jobId: id, removeOnComplete: true, removeOnFail: true }),
    ]);
    await renewKeys(redis, [id]);
  }

  async function receive<Output>(id: string): Promise<Output> {
    const bytes = await redis.getBuffer(keysOf(id).result).catch(failOrLose);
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
      const abort = () => pending.get(id)?.fail(signal?.reason);
      signal?.addEventListener("abort", abort);
      try {
        await new Promise<void>((finish, fail) => {
          pending.set(id, { finish, fail });
          send(id, { module, name, input }).catch(failOrLose).catch(fail);
        });
        return await receive<Output>(id);
      } finally {
        signal?.removeEventListener("abort", abort);
        pending.delete(id);
        await forget(id);
      }
    },
    async close() {
      clearInterval(renewal);
      await Promise.all([...pending.keys()].map(forget));
      await Promise.allSettled([events.close(), queue.close()]);
      redis.disconnect();
    },
  };
}
