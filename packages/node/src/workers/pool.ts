import { demand } from "@svmface/checks";
import type { Tinypool } from "tinypool";
import { threadUrl } from "../thread-url.js";

const MAX_WORKERS = 1024;
/** Left alone, each thread's heap of young objects keeps growing for thousands of jobs, to no gain. */
const LIMITS = { maxYoungGenerationSizeMb: 6 };

/** @throws RangeError unless it is a whole number from 1 to 1024. */
export function checkWorkers(workers: number): void {
  const holds = Number.isInteger(workers) && workers >= 1 && workers <= MAX_WORKERS;
  demand(holds, "workers", workers, `a whole number from 1 to ${MAX_WORKERS}`);
}

/** Threads that run thread.ts. */
export async function createPool(workers: number): Promise<Tinypool> {
  const { Tinypool } = await import("tinypool");
  return new Tinypool({
    filename: threadUrl(),
    name: "run",
    minThreads: workers,
    maxThreads: workers,
    resourceLimits: LIMITS,
  });
}
