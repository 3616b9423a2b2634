import { availableParallelism } from "node:os";
import { setImmediate as nextTurn } from "node:timers/promises";
import { checkOptions } from "@svmface/checks";
import { inProcess, type Job } from "@svmface/kernel";
import type { Tinypool } from "tinypool";
import { type ClosableExecutor, JOBS_PER_WORKER } from "./jobs.js";
import { checkWorkers, createPool } from "./pool.js";

export interface ThreadOptions {
  /** How many jobs run at the same time. With 1, no thread is started. Default: one for each processor. */
  readonly workers?: number;
  /** Threads start once jobs have been waiting for this many milliseconds, and at once with 0. Default 150. */
  readonly patience?: number;
}

async function startPool(workers: number, { module, name }: Job<never, unknown>): Promise<Tinypool> {
  const pool = await createPool(workers);
  // A job that cannot be imported says so when it is run.
  const ready = Array.from({ length: workers }, () =>
    pool.run({ module, name }, { name: "prepare" }).catch(() => {}),
  );
  await Promise.race(ready);
  return pool;
}

/**
 * An executor on worker threads. Jobs run on the calling thread until there is enough work to pay for threads and these
 * are ready, so a small task loses nothing. Idle threads do not keep the process alive.
 * @throws RangeError if `workers` is no whole number from 1 to 1024.
 * @example
 * const model = await trainDetector(photos, { executor: createThreads() });
 */
export function createThreads(options: ThreadOptions = {}): ClosableExecutor {
  checkOptions(options, ["workers", "patience"]);
  const { workers = availableParallelism(), patience = 150 } = options;
  checkWorkers(workers);
  if (workers === 1) return { ...inProcess, close: async () => {} };

  let starting: Promise<Tinypool> | undefined;
  let pool: Tinypool | undefined;
  let timer: NodeJS.Timeout | undefined;
  /** Whether the calling thread has a job, and what resumes each of those that wait for it or for the pool. */
  let busy = false;
  const waiting: (() => void)[] = [];

  function start(job: Job<never, unknown>): void {
    starting ??= startPool(workers, job).then((started) => {
      pool = started;
      for (const resume of waiting.splice(0)) resume();
      return started;
    });
    // Without threads, the calling thread still does every job.
    starting.catch(() => {});
  }

  function waitForTurn(job: Job<never, unknown>): Promise<void> {
    timer ??= setTimeout(() => {
      timer = undefined;
      if (busy) start(job);
    }, patience).unref();
    return new Promise((resume) => waiting.push(resume));
  }

  return {
    workers,
    concurrency: JOBS_PER_WORKER * workers,
    async run(job, input, signal) {
      if (patience === 0) {
        start(job);
        await starting;
      }
      if (!pool && busy) await waitForTurn(job);
      if (pool) {
        signal?.throwIfAborted();
        const { module, name } = job;
        return pool.run({ module, name, input }, { signal }).catch((error) => {
          signal?.throwIfAborted();
          throw error;
        });
      }
      busy = true;
      try {
        await nextTurn();
        signal?.throwIfAborted();
        return await job.run(input, { signal });
      } finally {
        busy = waiting.length > 0;
        waiting.shift()?.();
      }
    },
    async close() {
      clearTimeout(timer);
      await starting?.then(
        (started) => started.destroy(),
        () => {},
      );
    },
  };
}
