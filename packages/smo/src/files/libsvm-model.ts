// LIBSVM lists classes in their order of precedence, and its machines are positive on the earlier of two. It groups the
// vectors by class, and gives each one weight for each other class. Its rho is minus the bias.
import type { SvmType } from "../formulations.js";
import { pairIndex } from "../machines.js";
import type { Sides } from "../model.js";

export const TYPES: Record<string, SvmType> = {
  c_svc: "c-svc",
  nu_svc: "nu-svc",
  one_class: "one-class",
  epsilon_svr: "epsilon-svr",
  nu_svr: "nu-svr",
};

export const KERNELS = {
  linear: "linear",
  polynomial: "polynomial",
  rbf: "gaussian",
  sigmoid: "sigmoid",
  precomputed: "precomputed",
} as const;

/** These start last lines of our own, which hold a model's fields as JSON. LIBSVM stops reading after the last vector. */
export const NOTES = {
  featureNames: "# features ",
  encoding: "# encoding ",
  labelColumn: "# label ",
} as const;

/** Where a machine lies in a LIBSVM model. */
export interface LibsvmPlace {
  /** Its place among the machines, and its sign there. */
  readonly index: number;
  readonly sign: number;
  /** Its classes' ranks. */
  readonly first: number;
  readonly second: number;
}

export function libsvmPlaces(precedence: readonly number[]): (sides: Sides) => LibsvmPlace {
  const ranks = new Int32Array(precedence.length);
  for (const [rank, position] of precedence.entries()) ranks[position] = rank;
  return ({ positive, negative }) => {
    if (negative < 0) return { index: 0, sign: 1, first: 0, second: 1 };
    const first = Math.min(ranks[positive], ranks[negative]);
    const second = Math.max(ranks[positive], ranks[negative]);
    return {
      index: pairIndex(ranks.length, first, second),
      sign: first === ranks[positive] ? 1 : -1,
      first,
      second,
    };
  };
}
