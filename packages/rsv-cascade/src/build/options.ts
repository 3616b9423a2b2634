import type { TaskOptions } from "@svmface/kernel";

/** The options that all builders take. */
export const TASK_OPTIONS = ["onProgress", "signal"] as const;

/** Options for one piece of a task, whose progress is reported as that of the whole. */
export const subtask = (
  { signal, onProgress }: TaskOptions,
  step: string,
  fraction: number,
): TaskOptions => ({
  signal,
  onProgress: () => onProgress?.({ step, fraction }),
});
