// A plan is written by hand, and a misspelt setting would otherwise be ignored without a word.
import { checkOptions, demand } from "@svmface/checks";
import { checkLayerOptions } from "@svmface/layers/internal";
import type { LearnedPlan } from "./learned/plan.js";
import type { PartPlan, PartsPlan } from "./parts.js";
import type { Plan } from "./plan.js";

const SHARED = ["augmentation", "mining", "scan", "minSize", "sizeGrowth"] as const;
const CASCADE = [
  "regions",
  "stages",
  "recall",
  "hinges",
  "sharpness",
  "svm",
  "tuning",
  "rounding",
  "roll",
] as const;
const PASS = [...CASCADE, "features", "shape", "objectSize", "landmarks"] as const;

function checkPass<Pass extends Omit<PartPlan, "name">>(
  pass: Pass,
  names: readonly (keyof Pass & string)[],
): void {
  checkOptions(pass, names);
  checkOptions(pass.tuning, ["rounds", "steps", "rate", "decay", "readoutWeight"]);
  checkOptions(pass.rounding, ["step", "bits"]);
  if (pass.svm) checkOptions(pass.svm, ["C", "bufferSize", "maxRounds", "lln", "subsets"]);
}

function checkShared({ augmentation, mining, scan }: Plan | PartsPlan): void {
  checkOptions(augmentation, ["mirror", "rotation", "blurred", "darkened", "grainy", "covered", "cut"]);
  checkOptions(mining, ["patches", "photos", "negatives", "minSize", "overlaps"]);
  if (mining.overlaps) checkOptions(mining.overlaps, ["positive", "negative"]);
  checkPass(scan, [...PASS, "stride", "scaleStep"]);
}

/** @throws TypeError naming the first setting that is unknown. */
export function checkPlan(plan: Plan): void {
  checkOptions(plan, [...SHARED, "verifiers", "softness", "falsePositives"]);
  checkShared(plan);
  for (const verifier of plan.verifiers) checkPass(verifier, [...PASS, "maxOverlap", "carry"]);
}

/** @throws TypeError naming the first setting that is unknown. */
export function checkPartsPlan(plan: PartsPlan): void {
  checkOptions(plan, [...SHARED, "parts", "voting"]);
  checkShared(plan);
  checkOptions(plan.voting, ["minVotes", "maxShift", "maxRatio"]);
  for (const part of plan.parts) checkPass(part, [...CASCADE, "name"]);
}

const LEARNED = [
  "architecture",
  "objectSize",
  "variation",
  "steps",
  "batchSize",
  "rate",
  "readoutWeight",
] as const;
const DEVIATIONS = ["shift", "scale", "rotation", "upright"] as const;
const SHARES = ["blurred", "darkened", "grainy", "grey", "covered", "cut"] as const;

/** @throws TypeError or RangeError, naming the first setting that is unknown or cannot be trained with. */
export function checkLearnedPlan(plan: LearnedPlan): void {
  checkOptions(plan, ["verifiers", "locator"]);
  const { verifiers, locator } = plan;
  if (locator) checkOptions(locator, LEARNED);
  for (const verifier of verifiers) {
    checkOptions(verifier, [...LEARNED, "mining", "svm", "stages", "recall", "maxOverlap", "carry"]);
    checkOptions(verifier.mining, ["slack", "perMegapixel"]);
    checkOptions(verifier.svm, ["sharpness", "C", "windows", "bufferSize"]);
  }
  for (const { architecture, objectSize, variation, steps, batchSize, rate } of locator
    ? [...verifiers, locator]
    : verifiers) {
    checkLayerOptions({ architecture, steps, batchSize, rate });
    demand(objectSize >= architecture.side / 2, "objectSize", objectSize, "at least half the window's side");
    checkOptions(variation, ["mirror", ...DEVIATIONS, ...SHARES]);
    for (const name of [...DEVIATIONS, ...SHARES])
      demand(variation[name] >= 0, name, variation[name], "at least 0");
  }
}
