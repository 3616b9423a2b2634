import type { Pass, Point } from "@svmface/detector";
import { scanWindows } from "@svmface/detector/engine";
import { judgeAccepted, nearestWindow } from "@svmface/detector/internal";
import type { Scene, Truth } from "../scene.js";
import type { SceneMiner } from "./scene-miner.js";

/** Which of an object's landmarks are the centres of the parts to find. */
export interface PartTarget {
  /** Each entry gives a positive from each patch. */
  readonly wanted: readonly number[];
  /** Windows on these are no negatives: the wanted parts, and any that look just like them. */
  readonly spared: readonly number[];
}

/** A window may show a part if it is within this many object sizes of it, and within this ratio of its size. */
const NEAR = { shift: 0.13, ratio: 1.7 };

/** Whether a window, given as the pose of its centre, surely shows none of the `spared` parts. */
function showsNoPart(
  { objects, ignored, partial }: Scene,
  spared: readonly number[],
  { x, y, size }: Truth,
): boolean {
  const within = (point: Point, reach: number) => Math.hypot(point.x - x, point.y - y) < reach;
  const mayShowPart = (object: Truth) =>
    Math.abs(Math.log(object.size / size)) < Math.log(NEAR.ratio) &&
    spared.some((part) =>
      Number.isFinite(object.landmarks[part].x)
        ? within(object.landmarks[part], NEAR.shift * object.size)
        : within(object, 0.6 * object.size),
    );
  if (objects.some(mayShowPart)) return false;
  if (ignored.some((box) => x > box.x && y > box.y && x < box.x + box.width && y < box.y + box.height))
    return false;
  return !partial || objects.some((object) => within(object, 0.55 * object.size));
}

/** Mines for one part's `own` pass, or without that for the stages that all parts share. Both read the scan's cells. */
export const partMiner = ({ wanted, spared }: PartTarget, own?: Pass): SceneMiner => ({
  seenBy: "scan",
  backgroundOf: (scene) => (guess) => showsNoPart(scene, spared, guess),
  mine({ scene, frame, search, isPatch, random }, visit) {
    if (visit)
      scanWindows(frame, [search], 0, own ? (band) => judgeAccepted(frame, band, [own], visit) : visit);
    if (!isPatch) return [];
    const [object] = scene.objects;
    return wanted
      .map((part) => object.landmarks[part])
      .filter(({ x }) => Number.isFinite(x))
      .map((centre) => ({ pose: nearestWindow({ ...object, ...centre }, search.scan, random), object }));
  },
});
