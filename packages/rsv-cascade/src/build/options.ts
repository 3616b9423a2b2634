import type { TaskOptions } from "@svmface/kernel";

/** Options for one piece of a task, whose progress is reported as that of the whole. */
export const subtask = (
  { signal, onProgress }: TaskOptions,
  step: string,
  fraction: number,
): TaskOptions => ({
  signal,
  onProgress: () => onProgress?.({ step, fraction }),
});
