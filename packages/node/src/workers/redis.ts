import type { Redis } from "ioredis";

export const QUEUE_NAME = "svmface";
/** Seconds for which Redis keeps what a client left behind when it was killed. */
export const LIFETIME = 24 * 3600;

/** BullMQ carries only a job's id. Its order and its result are binary and large, so they lie under these keys. */
export const keysOf = (id: string) => ({
  order: `${QUEUE_NAME}:order:${id}`,
  result: `${QUEUE_NAME}:result:${id}`,
});

export type Result<Output> = { readonly output: Output } | { readonly error: unknown };

/** A lost connection is dealt with where it is opened, but an "error" event that nobody hears ends the process. */
export const ignore = (): void => {};

/** What BullMQ keeps for the whole queue, beside a key for each job. It lets none of these expire. */
const QUEUE_KEYS = ["wait", "active", "stalled", "marker", "events", "meta", "id"];

/** Gives the queue's keys, and those of some jobs, a whole `LIFETIME` from now. */
export async function renewKeys(redis: Redis, ids: readonly string[] = []): Promise<void> {
  const keys = [
    ...[...QUEUE_KEYS, ...ids].map((name) => `bull:${QUEUE_NAME}:${name}`),
    ...ids.map((id) => keysOf(id).order),
  ];
  await redis
    .pipeline(keys.map((key) => ["expire", key, LIFETIME]))
    .exec()
    .catch(ignore);
}

/** The server's address, without its password. */
export function serverOf(url: string): string {
  if (/^rediss?:\/\//.test(url) && URL.canParse(url)) return new URL(url).host;
  throw new Error("A queue is named like redis://host:6379 or rediss://user:password@host.");
}

/**
 * Loads BullMQ, and connects to Redis.
 * @param persistent Whether to reconnect for ever once a first connection was made.
 */
export async function openRedis(
  url: string,
  persistent: boolean,
): Promise<{ bullmq: typeof import("bullmq"); redis: Redis }> {
  const server = serverOf(url);
  const [bullmq, { Redis }] = await Promise.all([import("bullmq"), import("ioredis")]).catch((cause) => {
    throw new Error("A queue needs two more packages: npm install bullmq ioredis.", { cause });
  });
  let connected = false;
  let cause: Error | undefined;
  const redis = new Redis(url, {
    lazyConnect: true,
    maxRetriesPerRequest: null,
    retryStrategy: () => (persistent && connected ? 1000 : null),
  });
  redis.on("error", (error) => {
    cause = error;
  });
  await redis
    .connect()
    .then(() => redis.ping())
    .catch((error) => {
      redis.disconnect();
      const { code, message } = (cause ?? error) as NodeJS.ErrnoException;
      throw new Error(`Cannot reach Redis at ${server}: ${code ?? message.replace(/\.$/, "")}.`, { cause });
    });
  connected = true;
  return { bullmq, redis };
}
