// The settings of each bootstrapped classifier. All have the thesis's kernel and buffer.
import type { Rows } from "@svmface/kernel";
import type { SolverOptions } from "@svmface/smo";
import { type Framing, spareFaces, TIGHT, trainingFaces, type Variety, variedFaces, WIDE } from "./faces.js";

export interface Recipe {
  /** Names its files in out/thesis. */
  readonly id: string;
  readonly framing: Framing;
  /** Those to train on, or the spare ones that set a cascade's thresholds. */
  faces(purpose: "training" | "calibration"): Promise<Rows>;
  /** How many faces join the negatives of each photo. */
  readonly facesPerPhoto: number;
  /** The least size of face that mining looks for. Below the framing's, photos are enlarged. */
  readonly minSize: number;
  readonly solver?: Pick<SolverOptions, "C" | "tolerance">;
}

/** The least size of face that a detector looks for. */
export const MIN_SIZE = 20;
/** The thesis has 10, which takes four times as long to train on. */
const LLN_SAMPLES = 2;

/** The thesis's faces: shifted, and multiplied by LLN. They run out when the photos do. */
const shifted = (framing: Framing): Omit<Recipe, "id" | "minSize"> => ({
  framing,
  faces: async (purpose) =>
    purpose === "training" ? trainingFaces(framing, LLN_SAMPLES) : (await spareFaces(framing)).calibration,
  facesPerPhoto: 63,
});

/** These are harder, so fewer of them must leave room for the negatives. */
const varied = (framing: Framing, variety: Variety): Omit<Recipe, "id" | "minSize"> => ({
  framing,
  faces: (purpose) => variedFaces(framing, variety, purpose),
  facesPerPhoto: 40,
});

const POSES = { mirror: true, scale: 0.12, brightness: 25 };
const DIM: Variety = { ...POSES, shift: 0.07, rotation: 7, blur: 1.2, contrast: 0.65, dimming: 0.75 };
const VARIED: Variety = { ...POSES, shift: 0.06, rotation: 6, blur: 0.8, contrast: 0.4, dimming: 0.85 };

export const THESIS: Recipe = { id: "thesis", ...shifted(TIGHT), minSize: TIGHT.faceSize };
export const TIGHT_DIM: Recipe = { id: "tight-dim", ...varied(TIGHT, DIM), minSize: TIGHT.faceSize };
export const WIDE_SHIFTED: Recipe = { id: "wide", ...shifted(WIDE), minSize: MIN_SIZE };
export const WIDE_VARIED: Recipe = { id: "wide-varied", ...varied(WIDE, VARIED), minSize: MIN_SIZE };
/** Fewer vectors are errors at their bound, so the buffer lasts for more photos. The solver then needs the looser tolerance. */
export const LARGE_C: Recipe = { ...WIDE_VARIED, id: "large-c", solver: { C: 200, tolerance: 0.05 } };
