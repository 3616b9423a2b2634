import { spawn } from "node:child_process";
import { once } from "node:events";
import { resolve } from "node:path";
import { text } from "node:stream/consumers";

/** A path as ffmpeg is to take it: never as an option, or as another protocol's address. */
export const fileUrl = (path: string): string => `file:${resolve(path)}`;

/** The arguments that open a file. A playlist under a video's name then cannot reach the network. */
export const inputArguments = (path: string): string[] => [
  "-protocol_whitelist",
  "file",
  "-i",
  fileUrl(path),
];

/**
 * Starts one of ffmpeg's programs, with a fourth pipe beside the usual three. `ended` gives whether it succeeded, and the first error that it printed.
 * @throws Error saying that ffmpeg is needed, if the program is not on the PATH.
 */
export async function startProgram(program: "ffmpeg" | "ffprobe", args: readonly string[]) {
  const child = spawn(program, ["-v", "error", ...args], { stdio: ["pipe", "pipe", "pipe", "pipe"] });
  let log = "";
  child.stderr.setEncoding("utf8").on("data", (more) => {
    if (log.length < 1000) log += more;
  });
  const ended = new Promise<{ ok: boolean; complaint: string }>((done) => {
    child.on("close", (code) =>
      done({
        ok: code === 0,
        complaint: log
          .split("\n")[0]
          .replace(/^\[.*?\] /, "")
          .trim(),
      }),
    );
  });
  await once(child, "spawn").catch((cause) => {
    if (cause.code !== "ENOENT") throw cause;
    throw new Error(`video needs ffmpeg to be installed, and there is no ${program} on the PATH`);
  });
  return Object.assign(child, { ended });
}

let timingOption: Promise<string> | undefined;

/** The arguments under which no frame is repeated or dropped. ffmpeg 5.1 gave the option a new name. */
export async function keepEveryFrame(): Promise<string[]> {
  timingOption ??= startProgram("ffmpeg", ["-h", "long"]).then(async ({ stdout }) =>
    (await text(stdout)).includes("-fps_mode") ? "-fps_mode" : "-vsync",
  );
  return [await timingOption, "passthrough"];
}
