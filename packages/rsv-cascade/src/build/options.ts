import type { TaskOptions } from "@svmface/kernel";

/** @throws RangeError unless `value` is a whole number of at least `least`. */
export function checkCount(name: string, value: number, least = 1): void {
  if (!Number.isInteger(value) || value < least) {
    throw new RangeError(`${name} must be a whole number of at least ${least}, but is ${value}.`);
  }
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
