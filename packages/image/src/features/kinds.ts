// The list of the kinds of features. A new kind needs a file beside this one, and its two entries below.
import { gradients } from "./gradients.js";
import type { FeatureKind, FeatureLayout } from "./kind.js";
import { type LearnedFeatures, learned } from "./learned.js";
import { pixels } from "./pixels.js";

/** How pixels become the values that a classifier reads: a kind's name, or its `kind` and its parameters. */
export type Features = "gradients" | "pixels" | LearnedFeatures;

const KINDS: Readonly<Record<string, FeatureKind<Features>>> = { gradients, pixels, learned };

const nameOf = (features: Features) => (typeof features === "string" ? features : features?.kind);

export const kindOf = (features: Features): FeatureKind<Features> => KINDS[nameOf(features)];

/** The size of the features' cells, and what is in them. */
export const layoutOf = (features: Features): FeatureLayout => kindOf(features).layout(features);

/** What is wrong with features that came from outside, in a few words; or undefined if they are safe to run. */
export function findFeaturesProblem(features: Features): string | undefined {
  const name = nameOf(features);
  if (!Object.hasOwn(KINDS, name))
    return `its features are "${name}", not one of ${Object.keys(KINDS).join(", ")}`;
  return kindOf(features).findProblem?.(features);
}
