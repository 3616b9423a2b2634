import type { Architecture, LayerShape } from "@svmface/image";
import { clamp } from "../auto-plan.js";
import type { LearnedVerifierPlan, WindowVariation } from "../learned/plan.js";
import type { Symmetry } from "../symmetry.js";

/** The shares of windows that are turned by a quarter, and by a half. */
type Turns = Omit<Symmetry, "mirror">;

/** How a labeller is trained. */
export interface LabellerPlan extends Omit<LearnedVerifierPlan, "mining" | "variation"> {
  /** The deviation `scale` holds for the width and for the height apart. */
  readonly variation: Omit<WindowVariation, "upright" | "cut"> & Turns;
  /** The number of patches of background to learn from. */
  readonly negatives: number;
  /** About how many candidates the scans should give it in a photo of 640×480. */
  readonly candidates: number;
  readonly looks: number;
}

const layer = (size: number, stride: number, padding: number, outputs: number): LayerShape => ({
  ...{ size, stride, padding, outputs },
  shortcut: false,
});

const ARCHITECTURE: Architecture = {
  side: 34,
  colour: true,
  layers: [
    layer(2, 1, 0, 16),
    layer(3, 2, 1, 32),
    layer(3, 2, 1, 48),
    layer(3, 1, 1, 48),
    layer(4, 1, 0, 64),
  ],
};

/** With more objects than this in a photo, there is no time for several looks at each. */
const CROWDED = 6;

/** A symmetry under a tenth is chance. */
const shareFor = (symmetry: number) => (symmetry < 0.1 ? 0 : Math.min(0.5, symmetry));

/** The settings that suit so many objects and labels, and objects in a photo. The work grows with the root of the first. */
export function planLabeller(
  { objects, labels, perPhoto }: Record<"objects" | "labels" | "perPhoto", number>,
  { mirror, quarterTurn, halfTurn }: Turns & { readonly mirror: boolean },
): LabellerPlan {
  const effort = Math.sqrt(objects);
  return {
    architecture: ARCHITECTURE,
    objectSize: 26,
    variation: {
      mirror,
      quarterTurn: shareFor(quarterTurn),
      halfTurn: shareFor(halfTurn),
      shift: 0.08,
      scale: 0.12,
      // What is seen on its side is seen at any slant.
      rotation: 5 + 40 * shareFor(quarterTurn),
      blurred: 0.1,
      darkened: 0.1,
      grainy: 0.1,
      grey: 0.03,
      covered: 0.1,
    },
    negatives: clamp(1200 * effort, 3000, 24000),
    steps: clamp(120 * effort * labels ** 0.35, 400, 5000),
    batchSize: 128,
    rate: 0.04,
    readoutWeight: 0.15,
    svm: { sharpness: 0.3, C: 1, windows: 6000, bufferSize: 3000 },
    stages: [16],
    recall: [0.998],
    ...(perPhoto > CROWDED ? { maxOverlap: 0.55, candidates: 130 } : { maxOverlap: 0.7, candidates: 270 }),
    carry: 0.7,
    looks: 2,
  };
}
