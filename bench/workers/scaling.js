// Two workers against one, for mining and for batch detection. Two separate processes show what the hardware allows.
import { fork } from "node:child_process";
import { once } from "node:events";
import { fileURLToPath } from "node:url";
import { faceModel } from "@svmface/face";
import { mapJob } from "@svmface/kernel";
import { createThreads, detectFiles, listImages, readLabels } from "@svmface/node";
import { trainDetector } from "@svmface/train";
import { miningJob } from "@svmface/train/internal";
import { shared } from "../../packages/tooling/needs.js";

const ROUNDS = 3;
const MINING_JOBS = 100;

async function drain(results) {
  for await (const result of results) if (result.error) throw result.error;
}

/** The mining jobs of a real training, up to `MINING_JOBS`. */
async function recordMining(labels) {
  const inputs = [];
  const enough = new AbortController();
  const run = async (job, input) => {
    if (job === miningJob) inputs.push(input);
    if (inputs.length === MINING_JOBS) enough.abort();
    return job.run(input, {});
  };
  await trainDetector(await readLabels(shared(labels)), {
    signal: enough.signal,
    executor: { workers: 1, concurrency: 1, run },
  }).catch((error) => {
    if (!enough.signal.aborted) throw error;
  });
  return inputs;
}

const mining = (labels) => ({
  inputs: () => recordMining(labels),
  run: (inputs, executor) => drain(mapJob(miningJob, inputs, { executor })),
});

const TASKS = {
  mining: mining("data/scenes/annotations.json"),
  "small mining": mining("data/labels/imglab/training.xml"),
  detection: {
    inputs: () => listImages(shared("data/fddb")),
    run: (files, executor) => drain(detectFiles(faceModel(), files, { executor })),
  },
};

/** A process that does the task whenever it is asked. It has done it once, so that its threads are running and warm. */
async function startProcess(task) {
  const child = fork(fileURLToPath(import.meta.url), { serialization: "advanced" });
  const ask = (message = "again") => {
    child.send(message);
    return once(child, "message");
  };
  await ask(task);
  return { ask, stop: () => child.disconnect() };
}

async function secondsOf(processes) {
  const start = performance.now();
  await Promise.all(processes.map(({ ask }) => ask()));
  return (performance.now() - start) / 1000;
}

async function compare(name) {
  const inputs = await TASKS[name].inputs();
  const all = await Promise.all([1, 1, 2].map((workers) => startProcess({ name, inputs, workers })));
  const [first, second, threaded] = all;
  const times = [[], [], []];
  for (let round = 0; round < ROUNDS; round++)
    for (const [i, processes] of [[first], [threaded], [first, second]].entries())
      times[i].push(await secondsOf(processes));
  for (const { stop } of all) stop();
  const [one, two, pair] = times.map((list) => Math.min(...list));
  console.log(
    `${name}, ${inputs.length} items: one worker ${one.toFixed(2)} s, two ${two.toFixed(2)} s (${(one / two).toFixed(2)}×); two processes reach ${((2 * one) / pair).toFixed(2)}×`,
  );
}

/** A message's arrays are views of one buffer, and every job would copy all of it. In a training, each has its own. */
function separate(value) {
  if (ArrayBuffer.isView(value)) return value.slice();
  if (Array.isArray(value)) return value.map(separate);
  if (typeof value !== "object" || !value) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, separate(item)]));
}

if (process.send) {
  let task;
  process.on("message", async (message) => {
    task ??= { ...separate(message), executor: createThreads(message) };
    await TASKS[task.name].run(task.inputs, task.executor);
    process.send("done");
  });
} else
  for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(TASKS))
    await compare(name);
