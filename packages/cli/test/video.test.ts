import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ASTRONAUT, folderOf } from "../../node/test/scratch.js";
import { needsProgram } from "../../tooling/needs.js";
import { parseLines, svmface } from "./command.js";

test("videos among images are tracked in order, and drawn with their sound", async (context) => {
  needsProgram(context, "ffmpeg");
  const folder = folderOf({ "a.jpg": readFileSync(ASTRONAUT), "bad.mp4": "text" });
  const run = (program, words) =>
    execFileSync(program, ["-v", "error", ...words.split(" ")], { cwd: folder, encoding: "utf8" });
  run(
    "ffmpeg",
    "-loop 1 -i a.jpg -f lavfi -i sine -t 0.4 -vf crop=200:200:3*n:0 -q:v 2 -c:a pcm_s16le pan.avi",
  );
  const { stdout, stderr, code } = await svmface(
    "detect bad.mp4 pan.avi a.jpg --json --out out".split(" "),
    folder,
  );
  expect(stderr).toBe("svmface: Cannot read bad.mp4: it is not a video, or it is damaged.\n");
  expect(code).toBe(1);
  const lines = parseLines(stdout);
  const frames = Array.from({ length: 10 }, (_, frame) => ({
    file: "pan.avi",
    frame,
    time: frame / 25,
    width: 200,
    detections: [{ id: 1 }],
  }));
  expect(lines).toMatchObject([...frames, { file: "a.jpg" }]);
  expect(lines[0].detections[0].x - lines[9].detections[0].x).toBeCloseTo(27, -1);
  expect(readdirSync(join(folder, "out"))).toEqual(["a.jpg", "pan.avi.mp4"]);
  expect(run("ffprobe", "-show_entries stream=codec_type -of csv=p=0 out/pan.avi.mp4")).toBe(
    "video\naudio\n",
  );
});
