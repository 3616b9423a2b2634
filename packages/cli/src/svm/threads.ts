import { availableParallelism, freemem } from "node:os";
import type { Executor } from "@svmface/kernel";
import { type Vectors, valuesOf } from "@svmface/kernel/internal";
import type { SvmArguments } from "./arguments.js";

/** Starting threads takes about as long as so many multiplications do. */
const WORTH_THREADS = 8e9;
/** What a kernel value costs besides its dot product, in multiplications. */
const KERNEL_OVERHEAD = 30;

/** About how many multiplications it takes to compare each of the rows with so many others. */
export const costOfComparing = (vectors: Vectors, others: number): number =>
  others * (valuesOf(vectors).length + KERNEL_OVERHEAD * vectors.shape[0]);

/**
 * Runs `work` with threads if --jobs asks for them, or if it is large enough to gain.
 * @param bytes The memory that each thread needs.
 */
export async function withThreads<Result>(
  args: SvmArguments,
  { cost, bytes }: { cost: number; bytes: number },
  work: (executor?: Executor) => Promise<Result>,
): Promise<Result> {
  const affordable = Math.max(1, Math.min(availableParallelism(), Math.floor(freemem() / bytes)));
  const workers = args.number("--jobs") ?? (cost < WORTH_THREADS ? 1 : affordable);
  if (workers === 1) return work();
  const executor = (await import("@svmface/node")).createThreads({ workers });
  try {
    return await work(executor);
  } finally {
    await executor.close();
  }
}
