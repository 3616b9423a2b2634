// Whether the command leaves a face bare in any frame, and its speed and memory at 1080p.
// Usage, after npm run build: node bench/redact/video.js [bare|speed]
import { execFileSync } from "node:child_process";
import { mkdirSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { detectFaces } from "@svmface/face";
import { openVideo } from "@svmface/node";
import { shared } from "../../packages/tooling/needs.js";

const [only] = process.argv.slice(2);
const OUT = "out/redact";
const BIN = fileURLToPath(new URL("../../packages/cli/bin/svmface.js", import.meta.url));
const REPORT_MEMORY =
  "data:text/javascript,process.on('exit',()=>console.log(process.resourceUsage().maxRSS))";
mkdirSync(OUT, { recursive: true });

/** The first frames of the talking face, through a filter. */
function makeClip(name, frames, filter) {
  const words = `-v error -y -i ${shared("data/video/talking-face.webm")} -frames ${frames} -preset veryfast -filter_complex`;
  execFileSync("ffmpeg", [...words.split(" "), filter, `${OUT}/${name}.mp4`]);
  return `${OUT}/${name}.mp4`;
}

function redact(clip, ...options) {
  const [copy, start] = [clip.replace(".mp4", "-redacted.mp4"), performance.now()];
  const lines = execFileSync(process.execPath, [
    "--import",
    REPORT_MEMORY,
    BIN,
    "redact",
    clip,
    "--out",
    copy,
    ...options,
  ]);
  return {
    copy,
    seconds: (performance.now() - start) / 1000,
    mebibytes: String(lines).trim().split("\n").at(-1) / 1024,
  };
}

/** A frame is bare if under 90% of what it shows of the face is black. `place` moves the face into the clip. */
async function countBare(name, faces, filter, place) {
  const { copy } = redact(makeClip(name, faces.length, filter), "--style", "fill");
  let [frame, shown, bare] = [0, 0, 0];
  for await (const { data, width, height } of await openVideo(copy)) {
    const box = place(faces[frame], frame++);
    let [all, black] = [0, 0];
    for (let y = Math.max(0, Math.round(box.y)); y < Math.min(height, box.y + box.height); y++)
      for (let x = Math.max(0, Math.round(box.x)); x < Math.min(width, box.x + box.width); x++, all++)
        black += data[3 * (y * width + x)] < 16;
    shown += all > 0;
    bare += black < 0.9 * all;
  }
  console.log(`${name}: bare in ${bare} of the ${shown} frames that show it`);
}

if (only !== "speed") {
  const faces = [];
  for await (const image of await openVideo(makeClip("plain", 150, "null")))
    faces.push(detectFaces(image)[0]);
  const nose = Math.round(faces[60].y + faces[60].height / 2);
  await countBare(
    "half-hidden",
    faces,
    `drawbox=0:${nose}:iw:ih:gray:fill:enable='between(n,50,69)'`,
    (face) => face,
  );
  for (const [name, from, speed] of [
    ["crossing", -300, 6],
    ["crossing-fast", -1500, 20],
    ["entering-slowly", -260, 2],
  ]) {
    const filter = `color=gray:480x288:25[stage];[stage][0]overlay=x='${from}+${speed}*round(25*t)'`;
    await countBare(name, faces, filter, (face, frame) => ({ ...face, x: face.x + from + speed * frame }));
  }
}

if (only !== "bare") {
  const short = makeClip("1080p", 250, "scale=1920:-2,crop=1920:1080");
  execFileSync("ffmpeg", `-v error -y -stream_loop 3 -i ${short} -c copy ${OUT}/1080p-long.mp4`.split(" "));
  for (const [clip, frames] of [
    [short, 250],
    [`${OUT}/1080p-long.mp4`, 1000],
  ]) {
    const { seconds, mebibytes } = redact(clip);
    console.log(
      `${frames} frames of 1080p: ${(frames / seconds).toFixed(1)} a second, ${mebibytes.toFixed(0)} MiB in Node`,
    );
  }
}
