// The figures of docs/tracking.md, on a video of one face: npm run example tracking:measure -- [VIDEO]
import { type Box, sizeOf } from "@svmface/detector";
import { detectFaces } from "@svmface/face";
import { createFaceTracker } from "@svmface/face/tracker";
import { openVideo } from "@svmface/node";

const [path = "../shared/data/video/talking-face.webm"] = process.argv.slice(2);
const tracker = createFaceTracker();
const spent = { scans: 0, tracker: 0 };

function timed<Result>(name: keyof typeof spent, work: () => Result): Result {
  const start = performance.now();
  const result = work();
  spent[name] += performance.now() - start;
  return result;
}

const pictures = [];
for await (const image of await openVideo(path)) pictures.push(image);
const frames = pictures.map((image) => ({
  scanned: timed("scans", () => detectFaces(image)),
  tracked: timed("tracker", () => tracker.track(image)),
}));

const mean = (values: number[]) => values.reduce((sum, value) => sum + value, 0) / values.length;
const seen = frames.filter(({ scanned, tracked }) => scanned.length > 0 && tracked.length > 0);
const pathOf = (boxes: Box[]) => [
  boxes.map(({ x, width }) => x + width / 2),
  boxes.map(({ y, height }) => y + height / 2),
  boxes.map(sizeOf),
];
const raw = pathOf(seen.map(({ scanned }) => scanned[0]));
const steady = pathOf(seen.map(({ tracked }) => tracked[0]));

/** The deviation of the white noise that would give these second differences, in pixels. */
const jitterOf = (values: number[]) =>
  Math.sqrt(mean(values.slice(2).map((value, i) => (value - 2 * values[i + 1] + values[i]) ** 2)) / 6);

// A box that is `lag` frames late is behind by lag · velocity. The velocity is centred, so a frame's own noise is not in it.
const moves = [0, 1].flatMap((axis) =>
  raw[axis].slice(4).map((ahead, i) => ({
    velocity: (ahead - raw[axis][i]) / 4,
    behind: raw[axis][i + 2] - steady[axis][i + 2],
  })),
);
const lag =
  mean(moves.map(({ velocity, behind }) => velocity * behind)) /
  mean(moves.map(({ velocity }) => velocity ** 2));
const gaps = seen.map((_, i) => Math.hypot(raw[0][i] - steady[0][i], raw[1][i] - steady[1][i]));

const ids = new Set(frames.flatMap(({ tracked }) => tracked.map(({ id }) => id)));
const countOf = (key: "scanned" | "tracked") => frames.filter((frame) => frame[key].length > 0).length;
console.log(
  `${frames.length} frames; a face in ${countOf("scanned")} by full scans, and in ${countOf("tracked")} by the tracker`,
);
console.log(`Ids: ${[...ids].join(", ")}. The face's size is ${mean(raw[2]).toFixed(0)} px.`);
for (const [axis, name] of ["x", "y", "size"].entries())
  console.log(
    `Jitter in ${name}: ${jitterOf(raw[axis]).toFixed(2)} px, tracked ${jitterOf(steady[axis]).toFixed(2)} px`,
  );
console.log(
  `Lag: ${lag.toFixed(2)} frames; from the scan's centre ${mean(gaps).toFixed(1)} px, at most ${Math.max(...gaps).toFixed(1)} px`,
);
const [scans, tracking] = [spent.scans / frames.length, spent.tracker / frames.length];
console.log(
  `A frame: ${scans.toFixed(2)} ms, tracked ${tracking.toFixed(2)} ms; ratio ${(tracking / scans).toFixed(2)}`,
);
