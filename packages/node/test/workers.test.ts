// Threads import the built packages, so this needs `npm run build`.
import { execFileSync } from "node:child_process";
import { threadId } from "node:worker_threads";
import { trainReduction } from "@svmface/approx-train";
import { inProcess } from "@svmface/kernel";
import { createSolver, crossValidate, gridSearch } from "@svmface/smo";
import { Redis } from "ioredis";
import { expect, test, vi } from "vitest";
import { clouds } from "../../smo/test/data.js";
import { connectQueue, createThreads, serveQueue } from "../src/index.js";
import { probeJob } from "./jobs.js";
import { startRedis } from "./redis.js";

function closing(context, executor) {
  context.onTestFinished(() => executor.close());
  return executor;
}

const OPENERS = {
  threads: (context) => closing(context, createThreads({ workers: 2, patience: 0 })),
  async queue(context) {
    const { url } = await startRedis(context);
    closing(context, await serveQueue(url, { workers: 1, modules: [probeJob.module] }));
    return closing(context, await connectQueue(url, { workers: 3 }));
  },
};

async function resultsOn(executor) {
  const solver = createSolver({ kernel: { type: "gaussian", gamma: 0.3 }, C: 5 });
  const { decisions } = await crossValidate(clouds(300, [3, 1, 2]), { executor });
  const { weights, bias } = await trainReduction(clouds(1500, [1, -1]), {
    solver,
    bufferSize: 600,
    chunkSize: 150,
    executor,
  });
  return {
    decisions: decisions.data,
    grid: await gridSearch(clouds(200, [1, -1]), { C: [1, 10, 100], executor }),
    weights,
    bias,
  };
}

test.for(Object.keys(OPENERS))(
  "on %s, results are the local ones, and errors and aborts come through",
  async (kind, context) => {
    const executor = await OPENERS[kind](context);
    const names = new Set();
    const watched = { ...executor, run: (job, ...rest) => names.add(job.name) && executor.run(job, ...rest) };
    expect(await resultsOn(watched)).toEqual(await resultsOn(inProcess));
    expect(names).toEqual(new Set(["foldsJob", "machinesJob"]));

    await expect(executor.run(probeJob, { fail: "Too big." })).rejects.toEqual(new RangeError("Too big."));
    await expect(executor.run({ ...probeJob, name: "other" }, {})).rejects.toThrow(
      "exports no job called other",
    );
    await expect(executor.run(probeJob, { wait: 300 }, AbortSignal.timeout(20))).rejects.toMatchObject({
      name: "TimeoutError",
    });
    await executor.run(probeJob, {});
  },
);

test("threads start only for work that waits", async (context) => {
  const executor = closing(context, createThreads({ workers: 2, patience: 50 }));
  expect(await executor.run(probeJob, { wait: 100 })).toBe(threadId);
  const places = new Set();
  while (places.size < 3)
    for (const place of await Promise.all([0, 1, 2].map(() => executor.run(probeJob, { wait: 60 }))))
      places.add(place);
  expect(places).toContain(threadId);
});

test("idle threads let the process end", () => {
  const [built, jobs] = ["../dist/index.js", "jobs.js"].map((path) =>
    JSON.stringify(new URL(path, import.meta.url)),
  );
  const script = `Promise.all([import(${built}), import(${jobs})]).then(async ([{ createThreads }, { probeJob }]) =>
    console.log(await createThreads({ workers: 2, patience: 0 }).run(probeJob, {})))`;
  expect(execFileSync(process.execPath, ["-e", script], { encoding: "utf8", timeout: 30_000 })).toMatch(
    /[12]/,
  );
});

test("a queue says what is wrong: no worker, a module that is not allowed, a lost server and no server", async (context) => {
  const { url, stop } = await startRedis(context);
  const warnings = [];
  const executor = closing(context, await connectQueue(url, { onWarning: (text) => warnings.push(text) }));
  expect(warnings).toEqual([expect.stringContaining("No worker is listening")]);
  const worker = await serveQueue(url, { workers: 1 });
  await expect(executor.run(probeJob, {})).rejects.toThrow("was not told that it may run jobs from");
  await worker.close();

  const waiting = expect(executor.run(probeJob, {})).rejects.toThrow(/connection to Redis at .* was lost/);
  await stop();
  await waiting;
  await expect(connectQueue(url.replace("//", "//me:secret@"))).rejects.toThrow(
    /^Cannot reach Redis at 127\.0\.0\.1:\d+: ECONNREFUSED\.$/,
  );
  await expect(connectQueue("localhost")).rejects.toThrow("is named like redis://");
});

test("a job that computes for longer than the timeout keeps its lock", async (context) => {
  const { url } = await startRedis(context);
  const onJob = vi.fn();
  closing(context, await serveQueue(url, { workers: 1, timeout: 1, modules: [probeJob.module], onJob }));
  await closing(context, await connectQueue(url)).run(probeJob, { block: 2000 });
  expect(onJob).toHaveBeenCalledTimes(1);
});

test("every key expires, whether its job waits, runs or is done", async (context) => {
  const { url } = await startRedis(context);
  const redis = new Redis(url);
  context.onTestFinished(() => redis.disconnect());
  const executor = closing(context, await connectQueue(url));
  const allExpire = () =>
    vi.waitFor(async () => {
      const keys = await redis.keys("*");
      expect(keys.filter((key) => key.includes(":order:")).length).toBeGreaterThan(0);
      for (const key of keys) expect(await redis.ttl(key), key).not.toBe(-1);
    });
  const jobs = [0, 500, 0].map((wait) => executor.run(probeJob, { wait }));
  await allExpire();
  closing(context, await serveQueue(url, { workers: 1, modules: [probeJob.module] }));
  await jobs[0];
  await allExpire();
  await Promise.all(jobs);
});
