import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { ImageRegion, Point } from "@svmface/detector";
import { iou } from "@svmface/detector";
import { detectFaces } from "@svmface/face";
import { type MouthState, mouthRegion } from "@svmface/face/mouth";
import { toGrey } from "@svmface/image";
import { openVideo } from "@svmface/node";
import { imageOf } from "@svmface/train";
import { readTiles } from "../face-model/data.js";

/** The width of a typical mouth, over that of its region. */
const USUAL_MOUTH = 1.2;

/** The state for a gap between the lips, in eye distances. One in between has none. */
function stateOf(gap: number): MouthState | undefined {
  if (gap < 0.02) return "closed";
  return gap > 0.06 ? "open" : undefined;
}

const distance = (a: Point, b: Point) => Math.hypot(a.x - b.x, a.y - b.y);

function eyeAt(points: Point[], first: number): Point {
  const mean = (axis: "x" | "y") =>
    points.slice(first, first + 6).reduce((sum, point) => sum + point[axis], 0) / 6;
  return { x: mean("x"), y: mean("y") };
}

/** The region as it should be: centred on the gap between the lips, turned with them, and half scaled to their width. */
function lipsOf(points: Point[]): ImageRegion {
  const [left, right, upper, lower] = [48, 54, 62, 66].map((index) => points[index]);
  const named = {
    left_eye: eyeAt(points, 36),
    right_eye: eyeAt(points, 42),
    mouth_left: left,
    mouth_right: right,
  };
  const usual = mouthRegion({
    landmarks: Object.entries(named).map(([name, point]) => ({ name, ...point })),
  });
  const scale = Math.sqrt(distance(left, right) / (USUAL_MOUTH * usual.width));
  const [width, height] = [scale * usual.width, scale * usual.height];
  const roll = (Math.atan2(right.y - left.y, right.x - left.x) * 180) / Math.PI;
  return { x: (upper.x + lower.x - width) / 2, y: (upper.y + lower.y - height) / 2, width, height, roll };
}

/** The faces of `face-parts` whose mouth is clearly open or closed, each with what `detectFaces` makes of it. */
export async function readMouths(data: string, split: "train" | "test") {
  const mouths = [];
  for (const tile of await readTiles(join(data, `face-parts/${split}.json`), 176)) {
    const [box] = tile.boxes;
    const points = Object.values(box.landmarks ?? {});
    const state = stateOf(distance(points[62], points[66]) / distance(eyeAt(points, 36), eyeAt(points, 42)));
    if (!state) continue;
    const image = await imageOf(tile);
    mouths.push({
      image,
      state,
      region: lipsOf(points),
      face: detectFaces(image, { minSize: 64 }).find((found) => iou(found, box) >= 0.5),
    });
  }
  return mouths;
}

/** Every frame of the talking face, with its model-labelled mouth box and state. */
export async function readTalkingFace(data: string) {
  const [, ...lines] = readFileSync(join(data, "video/talking-face.mouth.csv"), "utf8").trim().split("\n");
  const video = await openVideo(join(data, "video/talking-face.webm"));
  const images = [];
  for await (const frame of video) images.push({ ...toGrey(frame), time: frame.time });
  return images.map((image, index) => {
    const [, x, y, width, height, gap] = lines[index].split(",").map(Number);
    return {
      image,
      time: image.time,
      region: { x, y, width, height },
      gap,
      state: stateOf(gap),
    };
  });
}

/** The mean, over the states, of the share of each one's examples that were given it. Examples without a state do not count. */
export function balancedAccuracy(
  truths: readonly (string | undefined)[],
  answers: readonly (string | undefined)[],
): number {
  const states = [...new Set(truths)].filter(Boolean);
  const shareOf = (state?: string) =>
    truths.filter((truth, i) => truth === state && answers[i] === state).length /
    truths.filter((truth) => truth === state).length;
  return states.reduce((sum, state) => sum + shareOf(state), 0) / states.length;
}
