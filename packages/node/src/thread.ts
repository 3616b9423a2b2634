// What each worker thread runs.
import { importJob, type Order } from "./workers/jobs.js";

/** Imports a job and does nothing more, to show that a thread is ready for it. */
export async function prepare(order: Omit<Order, "input">): Promise<void> {
  await importJob(order);
}

export async function run(order: Order): Promise<unknown> {
  return (await importJob(order)).run(order.input, {});
}
