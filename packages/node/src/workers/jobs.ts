import type { Executor, Job } from "@svmface/kernel";

/** An executor that holds threads or connections. */
export interface ClosableExecutor extends Executor {
  /** Lets go of them. Jobs that are under way are dropped. */
  close(): Promise<void>;
}

/** Results are taken in order, so one long job holds up the supply unless several are sent ahead. */
export const JOBS_PER_WORKER = 8;

/** A job as it travels: where to import it from, and its input. */
export interface Order {
  readonly module: string;
  readonly name: string;
  readonly input: unknown;
}

/** The modules of svmface's own jobs. They are spelt out so that a bundler can follow them. */
export const OWN_MODULES = new Map<string, () => Promise<object>>([
  ["@svmface/node/internal", () => import("../internal.js")],
  ["@svmface/layers/internal", () => import("@svmface/layers/internal")],
  ["@svmface/smo/internal", () => import("@svmface/smo/internal")],
  ["@svmface/train/internal", () => import("@svmface/train/internal")],
]);

/** @throws Error if the module exports no such job. */
export async function importJob({ module, name }: Omit<Order, "input">): Promise<Job<unknown, unknown>> {
  const job = (await (OWN_MODULES.get(module)?.() ?? import(module)))[name];
  if (typeof job?.run === "function") return job;
  throw new Error(`${module} exports no job called ${name}.`);
}
