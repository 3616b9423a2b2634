// Two workers against one, for mining and for batch detection. Two separate processes show what the hardware allows.
import { fork } from "node:child_process";
import { once } from "node:events";
import { fileURLToPath } from "node:url";
import { faceModel } from "@svmface/face";
import { mapJob } from "@svmface/kernel";
import { createThreads, detectFiles, listImages, readLabels } from "@svmface/node";
import { harvestJob, trainDetector } from "@svmface/train";
import { shared } from "../../packages/tooling/needs.js";

const ROUNDS = 3;

async function drain(results) {
  for await (const result of results) if (result.error) throw result.error;
}

/** The mining jobs of a real training. */
async function recordMining() {
  const inputs = [];
  const run = async (job, input) => {
    if (job === harvestJob) inputs.push(input);
    return job.run(input, {});
  };
  await trainDetector(await readLabels(shared("data/labels/imglab/training.xml")), {
    executor: { workers: 1, concurrency: 1, run },
  });
  return inputs;
}

const TASKS = {
  mining: {
    inputs: recordMining,
    run: (inputs, executor) => drain(mapJob(harvestJob, inputs, { executor })),
  },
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

if (process.send) {
  let task;
  process.on("message", async (message) => {
    task ??= { ...message, executor: createThreads(message) };
    await TASKS[task.name].run(task.inputs, task.executor);
    process.send("done");
  });
} else
  for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(TASKS))
    await compare(name);
