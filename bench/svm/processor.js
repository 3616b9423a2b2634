// Processor time, which depends less than the clock's on what else the machine is doing. It counts all threads.
import { spawnSync } from "node:child_process";

/** As in ../timing.js: the least of five runs, or of as many as start within three seconds. */
async function least(measure) {
  const runs = [];
  while (runs.length < 5 && runs.reduce((sum, { seconds }) => sum + seconds, 0) < 3)
    runs.push(await measure());
  return runs.reduce((best, run) => (run.seconds < best.seconds ? run : best));
}

export async function once(work) {
  const start = process.cpuUsage();
  const result = await work();
  const { user, system } = process.cpuUsage(start);
  return { result, seconds: (user + system) / 1e6 };
}

export const timeCall = (work) => least(() => once(work));

/** The seconds of a whole process, what it printed, and its last lines on stderr. */
export const timeCommand = (...words) =>
  least(() => {
    const script = 'TIMEFORMAT="%U %S"; time "$@"';
    const { stdout, stderr } = spawnSync("bash", ["-c", script, "-", ...words.map(String)], {
      encoding: "utf8",
      maxBuffer: 2 ** 28,
    });
    const lines = stderr.trim().split("\n");
    const [user, system] = lines.pop().split(" ").map(Number);
    return { result: stdout, notes: lines, seconds: user + system };
  });
