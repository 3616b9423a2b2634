import type { Frame, Pose, Search, Verdicts } from "@svmface/detector/engine";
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
