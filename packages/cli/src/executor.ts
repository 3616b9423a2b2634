import type { Executor } from "@svmface/kernel";
import { connectQueue, createThreads } from "@svmface/node";
import { type Command, Option } from "commander";
import { wholeNumberIn } from "./arguments.js";
import { warn } from "./terminal.js";

export interface ExecutorArguments {
  readonly jobs?: number;
  readonly queue?: string;
}

export const jobsOption = (): Option =>
  new Option(
    "--jobs <count>",
    "how many jobs run at the same time (default: one for each processor)",
  ).argParser(wholeNumberIn(1, 1024));

/** Adds the options that say where the work is done. */
export const withExecutorOptions = (command: Command): Command =>
  command
    .addOption(jobsOption())
    .option("--queue <url>", "send the work to svmface workers, through redis://…");

/** Runs `work` with the executor that the arguments name. */
export async function withExecutor<Result>(
  { jobs, queue }: ExecutorArguments,
  work: (executor: Executor) => Promise<Result>,
): Promise<Result> {
  const executor =
    queue === undefined
      ? createThreads({ workers: jobs })
      : await connectQueue(queue, { workers: jobs, onWarning: warn });
  try {
    return await work(executor);
  } finally {
    await executor.close();
  }
}
