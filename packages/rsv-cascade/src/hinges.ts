import type { Cascade, Stage } from "./cascade.js";

/** The stages, with a last one that passes everything. */
export const withLastStageOpen = (stages: readonly Stage[]): Stage[] =>
  stages.with(-1, { ...stages[stages.length - 1], threshold: -Infinity });

/** The sums that the SIMD evaluator is to make. It lets all through the last stage that `applyHinges` has yet to judge. */
export function withoutHinges({ hinges = [], ...cascade }: Cascade): Cascade {
  if (hinges.length === 0) return cascade;
  return {
    ...cascade,
    stages: withLastStageOpen(cascade.stages),
    readouts: [...cascade.readouts, ...hinges],
  };
}

/**
 * Adds the hinges to one input's read-outs, which start at `at` and are followed by the hinges' sums.
 * Returns what they add to its score.
 */
export function applyHinges({ hinges = [], readouts }: Cascade, sums: Float32Array, at: number): number {
  let score = 0;
  for (let hinge = 0; hinge < hinges.length; hinge++) {
    const opening = sums[at + readouts.length + hinge];
    if (opening <= 0) continue;
    const { gains } = hinges[hinge];
    score += opening * gains[0];
    for (let i = 0; i < readouts.length; i++) sums[at + i] += opening * gains[i + 1];
  }
  return score;
}
