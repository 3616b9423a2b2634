/** Prints an error as its one sentence, and makes the command exit non-zero when it ends. */
export function reportFailure(error: unknown): void {
  console.error(`svmface: ${error instanceof Error ? error.message : error}`);
  process.exitCode = 1;
}

export function warn(message: string): void {
  console.error(`svmface: warning: ${message}`);
}
