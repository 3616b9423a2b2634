import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { needsProgram } from "../../tooling/needs.js";
import { folderOf } from "./scratch.js";

/** Resolves once the stream has printed the text. */
export function printed(stream, text) {
  let all = "";
  return new Promise((resolve, reject) => {
    stream.on("data", (chunk) => {
      all += chunk;
      if (all.includes(text)) resolve();
    });
    stream.on("end", () => reject(new Error(`It ended without printing "${text}": ${all}`)));
  });
}

/** Starts a redis-server on loopback, for the length of one test. */
export async function startRedis(context) {
  needsProgram(context, "redis-server");
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address();
  await once(probe.close(), "close");
  const server = spawn("redis-server", ["--bind", "127.0.0.1", "--port", port, "--save", ""], {
    cwd: folderOf(),
  });
  const ended = once(server, "exit");
  const stop = () => server.kill() && ended;
  context.onTestFinished(stop);
  await printed(server.stdout, "Ready to accept connections");
  return { url: `redis://127.0.0.1:${port}`, stop };
}
