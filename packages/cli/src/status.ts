import type { TrainingProgress } from "@svmface/train";
import { printable, warn } from "./terminal.js";

/** Milliseconds between updates: a terminal's line is redrawn, but a log keeps every one. */
const PERIODS = { terminal: 100, log: 2000 };
/** What ends within so many milliseconds needs no progress. */
const QUIET_START = 500;

export function describeSeconds(seconds: number): string {
  if (seconds < 90) return `${Math.ceil(seconds)} s`;
  return seconds < 5400 ? `${Math.round(seconds / 60)} min` : `${(seconds / 3600).toFixed(1)} h`;
}

/** Shows progress on stderr. Call `clear` before printing anything else. */
export function createStatus() {
  const { stderr } = process;
  let next = performance.now() + QUIET_START;
  const clear = () => {
    if (stderr.isTTY) stderr.write("\r\x1b[K");
  };
  return {
    clear,
    warn(message: string): void {
      clear();
      warn(message);
    },
    show({ step, fraction, secondsLeft }: TrainingProgress): void {
      if (performance.now() < next) return;
      next = performance.now() + (stderr.isTTY ? PERIODS.terminal : PERIODS.log);
      const left = secondsLeft === undefined ? "" : `, about ${describeSeconds(secondsLeft)} left`;
      const line = `${Math.floor(100 * fraction)}%${left}. ${printable(step)}`;
      clear();
      stderr.write(stderr.isTTY ? line.slice(0, (stderr.columns || 80) - 1) : `${line}\n`);
    },
  };
}
