import { once } from "node:events";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { serveQueue } from "@svmface/node";
import { Command } from "commander";
import { numberIn, repeated } from "./arguments.js";
import { jobsOption } from "./executor.js";
import { note } from "./terminal.js";

interface WorkerArguments {
  readonly queue: string;
  readonly jobs?: number;
  readonly module?: string[];
  readonly timeout?: number;
}

const toSpecifier = (name: string) => (/^[./]/.test(name) ? pathToFileURL(resolve(name)).href : name);

async function work({ queue, jobs, module = [], timeout }: WorkerArguments): Promise<void> {
  const onJob = (name: string) => note(`Running ${name}`);
  const worker = await serveQueue(queue, { workers: jobs, modules: module.map(toSpecifier), timeout, onJob });
  note("Waiting for jobs.");
  // The first signal lets the jobs under way finish. Nothing listens for a second, which ends the process.
  const listening = new AbortController();
  await Promise.race(["SIGINT", "SIGTERM"].map((name) => once(process, name, listening)));
  listening.abort();
  await worker.close();
}

export const workerCommand = (): Command =>
  new Command("worker")
    .description("do the work that other svmface commands send with --queue")
    .requiredOption("--queue <url>", "the Redis server, as redis://…")
    .addOption(jobsOption())
    .option("--module <name>", "also run jobs from this package or file of yours", repeated)
    .option(
      "--timeout <seconds>",
      "pass on the jobs of a worker that is silent this long (default: 15)",
      numberIn(0.5, 3600),
    )
    .action(work);
