// Lays out the records that assembly/stage.ts declares, which dense and block vectors share.
import { roundUp, type Workspace } from "@svmface/simd";
import type { Stage } from "./cascade.js";

/** The most windows that the evaluators take at once. */
export const BATCH = 256;

/** Writes the stages. `slotOf` gives a vector's place among the kernel values. */
export function packStages(
  workspace: Workspace<unknown>,
  stages: readonly Stage[],
  slotOf: (vector: number) => number,
): number {
  const address = workspace.allocate(stages.length * 16);
  stages.forEach(({ weights, bias, threshold }, index) => {
    const size = slotOf(weights.length - 1) + 1;
    const spread = new Float32Array(roundUp(size, 4));
    for (let i = 0; i < weights.length; i++) spread[slotOf(i)] = weights[i];
    workspace.write(address + index * 16, Int32Array.of(size, workspace.put(spread)));
    workspace.write(address + index * 16 + 8, Float32Array.of(bias, threshold));
  });
  return address;
}

/** Bytes for the kernel values of a batch, with `slots` of them for each window. */
export const valueBytes = (slots: number): number => Math.ceil(slots / 4) * (BATCH * 16 + 64);

/** Allocates the record of a batch's survivors, whose kernel values are at `values`. */
export function allocateSurvivors(workspace: Workspace<unknown>, values: number): number {
  return workspace.put(Int32Array.of(workspace.allocate((BATCH + 4) * 4), 0, values, 0, 0, 0));
}
