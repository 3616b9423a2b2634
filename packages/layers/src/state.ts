import { createRandom } from "@svmface/kernel";
import { decodeChecked, encodeChecked } from "@svmface/kernel/container";
import type { Descent } from "./optimiser.js";
import { type Layout, startParameters } from "./parameters.js";

/** All that a training needs to go on from a step. */
export interface State extends Descent {
  /** The settings that it belongs to. */
  readonly settings: string;
  step: number;
  /** The running means of what the layers normalise by. */
  readonly statistics: Float32Array;
  /** How wrong each example lately was. */
  readonly errors: Float32Array;
}

/** An example counts as this wrong until it is first seen. */
const FIRST_ERROR = 0.25;

const formatFor = (settings: string) => ({
  kind: "layer training",
  version: 1,
  findProblem: (state: State) => (state?.settings === settings ? undefined : "it belongs to other settings"),
});

export const encodeState = (state: State): Uint8Array => encodeChecked(formatFor(state.settings), state);

/** The saved state; or a new one, if that is missing, damaged or of other settings. */
export function restoreState(
  saved: Uint8Array | undefined,
  settings: string,
  layout: Layout,
  examples: number,
  seed: number,
): State {
  try {
    if (saved) return decodeChecked(formatFor(settings), saved);
  } catch {
    // Training again gives the same result.
  }
  return {
    settings,
    step: 0,
    parameters: startParameters(layout, createRandom(seed)),
    momenta: new Float32Array(layout.length),
    squares: new Float32Array(layout.length),
    statistics: new Float32Array(layout.statisticsLength),
    errors: new Float32Array(examples).fill(FIRST_ERROR),
  };
}
