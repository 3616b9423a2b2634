import { demand, type TaskOptions } from "@svmface/kernel";

/** @throws RangeError unless `value` is a whole number of at least `least`. */
export function checkCount(name: string, value: number, least = 1): void {
  demand(Number.isInteger(value) && value >= least, name, value, `a whole number of at least ${least}`);
}

/** Options for one piece of a task, whose progress is reported as that of the whole. */
export const subtask = (
  { signal, onProgress }: TaskOptions,
  step: string,
  fraction: number,
): TaskOptions => ({
  signal,
  onProgress: () => onProgress?.({ step, fraction }),
});
