import { checkOptions } from "@svmface/checks";
import type { TaskOptions } from "./task.js";

/** Work that another thread or machine can do: a pure function of plain data, and where to import it from. */
export interface Job<Input, Output> {
  /** The URL or package name of a module that exports this job under `name`. */
  readonly module: string;
  readonly name: string;
  run(input: Input, options: TaskOptions): Output | Promise<Output>;
}

/** Where jobs run. */
export interface Executor {
  /** How many jobs run at the same time. */
  readonly workers: number;
  /** How many jobs it takes to keep it busy. */
  readonly concurrency: number;
  run<Input, Output>(job: Job<Input, Output>, input: Input, signal?: AbortSignal): Promise<Output>;
}

export interface ExecutorOptions extends TaskOptions {
  /** Where the work is done. The result does not depend on it. Default: `inProcess`. */
  readonly executor?: Executor;
}

/** Runs jobs on the calling thread. */
export const inProcess: Executor = {
  workers: 1,
  concurrency: 1,
  run: async (job, input, signal) => job.run(input, { signal }),
};

/** The result of `work` for each input, in order, with up to `concurrency` under way. Inputs are drawn only as there is room. */
export async function* mapInOrder<Input, Output>(
  inputs: Iterable<Input> | AsyncIterable<Input>,
  concurrency: number,
  work: (input: Input) => Promise<Output>,
): AsyncGenerator<Output> {
  const running: Promise<Output>[] = [];
  for await (const input of inputs) {
    const output = work(input);
    // A failure is thrown when its turn comes, and must not count as unhandled before that.
    output.catch(() => {});
    running.push(output);
    if (running.length >= concurrency) yield await (running.shift() as Promise<Output>);
  }
  for (const output of running) yield await output;
}

/**
 * A job's output for each input, in order. Inputs are drawn only as there is room for them, so memory stays flat.
 * @example
 * for await (const square of mapJob(squareJob, [1, 2, 3], { executor })) console.log(square);
 */
export function mapJob<Input, Output>(
  job: Job<Input, Output>,
  inputs: Iterable<Input> | AsyncIterable<Input>,
  options: ExecutorOptions = {},
): AsyncGenerator<Output> {
  checkOptions(options, ["executor", "signal", "onProgress"]);
  const { executor = inProcess, signal } = options;
  return mapInOrder(inputs, executor.concurrency, (input) => {
    signal?.throwIfAborted();
    return executor.run(job, input, signal);
  });
}
