// Runs the built command, so its tests need `npm run build`.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { fileURLToPath } from "node:url";
import { printed } from "../../node/test/redis.js";

export const BIN = fileURLToPath(new URL("../bin/svmface.js", import.meta.url));

/** The running command, whose `ended` gives its output and how it ended. */
export function start(args, cwd) {
  const child = spawn(process.execPath, [BIN, ...args], { cwd });
  const output = { stdout: "", stderr: "" };
  for (const name of Object.keys(output))
    child[name].setEncoding("utf8").on("data", (text) => {
      output[name] += text;
    });
  return Object.assign(child, {
    ended: once(child, "close").then(([code, signal]) => ({ ...output, code, signal })),
  });
}

export const svmface = (args, cwd) => start(args, cwd).ended;

export const parseLines = (text) =>
  text
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

/** Starts two worker processes, for the length of one test. The first is killed as it starts its second job. */
export async function startDoomedPair(context, url) {
  const workers = [0, 1].map(() => start(["worker", "--queue", url, "--jobs", "1", "--timeout", "1"]));
  context.onTestFinished(() => workers.map((worker) => worker.kill("SIGKILL")));
  let jobs = 0;
  workers[0].stderr.on("data", (text) => {
    if (text.includes("Running") && ++jobs === 2) workers[0].kill("SIGKILL");
  });
  await Promise.all(workers.map(({ stderr }) => printed(stderr, "Waiting for jobs")));
  return workers;
}
