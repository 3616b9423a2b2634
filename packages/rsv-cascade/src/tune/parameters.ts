import { roundUp, type Workspace } from "@svmface/simd";
import type { Exports } from "../module.js";

const MEAN_MEMORY = 0.9;
const SQUARE_MEMORY = 0.99;

/** Float32 values that Adam moves, and the slopes that add up for its next step. */
export interface Parameters {
  readonly count: number;
  /** The addresses of the values and of their slopes. */
  readonly values: number;
  readonly slopes: number;
  /** Takes step number `step`, from 1. A value moves by up to about `rate`, after losing the share `decay`. */
  descend(step: number, rate: number, decay: number): void;
}

export function createParameters(workspace: Workspace<Exports>, count: number): Parameters {
  const bytes = roundUp(count, 16) * 4;
  const values = workspace.zeros(4 * bytes);
  // Averaging faster at first is the same as Adam's correction for starting from zero.
  const paceAt = (memory: number, step: number) => (1 - memory) / (1 - memory ** step);
  return {
    count,
    values,
    slopes: values + bytes,
    descend: (step, rate, decay) =>
      workspace.wasm.adamStep(
        values,
        bytes,
        rate,
        1 - decay,
        paceAt(MEAN_MEMORY, step),
        paceAt(SQUARE_MEMORY, step),
      ),
  };
}
