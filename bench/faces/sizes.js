// Time and memory of detectFaces, with no options, on pictures of several sizes: node --expose-gc bench/faces/sizes.js
import { execFileSync } from "node:child_process";
import { detectFaces } from "@svmface/face";
import { listImages } from "@svmface/node";
import sharp from "sharp";
import { shared } from "../../packages/tooling/needs.js";
import { brief, heldMegabytes } from "../timing.js";

const SIZES = [
  [320, 240],
  [640, 480],
  [1920, 1080],
  [6000, 4000],
];
const [photo] = await listImages(shared("data/photos"));
const median = (values) => values.sort((a, b) => a - b)[values.length >> 1];

async function picture(width, height, channels) {
  const resized = sharp(photo).resize(width, height);
  const data = await (channels === 1 ? resized.greyscale() : resized.toColourspace("srgb").ensureAlpha())
    .raw()
    .toBuffer();
  return { data, width, height };
}

function milliseconds(work, runs) {
  const times = Array.from({ length: runs }, () => {
    const start = performance.now();
    work();
    return performance.now() - start;
  });
  return brief(median(times));
}

async function timesAt(width, height) {
  const [grey, rgba] = [await picture(width, height, 1), await picture(width, height, 4)];
  const runs = width > 2000 ? 9 : 101;
  return {
    size: `${width}×${height}`,
    faces: detectFaces(grey).length,
    "grey, ms": milliseconds(() => detectFaces(grey), runs),
    "RGBA, ms": milliseconds(() => detectFaces(rgba), runs),
    "grey at minSize 24, ms": milliseconds(() => detectFaces(grey, { minSize: 24 }), Math.min(runs, 21)),
  };
}

const before = await heldMegabytes();
const rows = [];
for (const size of SIZES)
  rows.push({ ...(await timesAt(...size)), "MB held": brief((await heldMegabytes()) - before) });
console.table(rows);

const { data } = await picture(640, 480, 4);
const COLD = `
  const data = (await import("node:fs")).readFileSync(0);
  const start = performance.now();
  (await import("@svmface/face")).detectFaces({ data, width: 640, height: 480 });
  console.log(performance.now() - start);`;
const cold = () =>
  Number(execFileSync(process.execPath, ["--input-type=module", "-e", COLD], { input: data }));
console.log(
  `From import to the first VGA result, in a fresh process: ${brief(median(Array.from({ length: 11 }, cold)))} ms`,
);

for (let frame = 1; frame <= 10000; frame++) {
  const [width, height] = [100 + ((frame * 37) % 300), 80 + ((frame * 53) % 220)];
  detectFaces({ data: data.subarray(0, width * height * 4), width, height });
  if (frame % 5000 === 0 || frame === 100)
    console.log(`After ${frame} frames of changing size: ${brief((await heldMegabytes()) - before)} MB`);
}
