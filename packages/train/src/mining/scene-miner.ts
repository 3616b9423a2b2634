import type { Scan } from "@svmface/detector";
import type { Frame, Pose, Search, Verdicts } from "@svmface/detector/engine";
import { pointFrom } from "@svmface/detector/internal";
import { layoutOf } from "@svmface/image";
import type { Random } from "@svmface/kernel";
import type { Scene, Truth } from "../scene.js";

/** One scene, loaded and ready to be mined. */
export interface LoadedScene {
  readonly scene: Scene;
  readonly frame: Frame;
  readonly search: Search;
  /** A patch shows one object. */
  readonly isPatch: boolean;
  readonly random: Random;
}

/** A window that shows an object, or a part of it. */
export interface Positive {
  readonly pose: Pose;
  readonly object: Truth;
}

/** How one kind of pass finds its examples in a scene. */
export interface SceneMiner {
  /** How the pass sees a window; see `describeWindow`. */
  readonly seenBy: "scan" | "verifier";
  /** A test of whether a window surely shows nothing that the pass looks for. */
  backgroundOf(scene: Scene): (guess: Truth) => boolean;
  /** Returns the positives. If negatives are wanted, it shows `visit` the pass's verdicts on all that reaches it. */
  mine(loaded: LoadedScene, visit?: (verdicts: Verdicts) => void): Positive[];
}

/** Where the scan's nearest window to an object may fall, and a little beyond. */
export function nearestWindow(
  object: Truth,
  { features, stride, scaleStep, objectSize }: Scan,
  random: Random,
): Pose {
  const reach = Math.max(0.03, (0.55 * stride * layoutOf(features).cell) / objectSize);
  const { x, y } = pointFrom(
    { ...object, roll: 0 },
    random.uniform(-reach, reach),
    random.uniform(-reach, reach),
  );
  return { x, y, size: object.size * scaleStep ** random.uniform(-0.6, 0.6), roll: 0 };
}
