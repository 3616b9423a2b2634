// A plan is written by hand, and a misspelt setting would otherwise be ignored without a word.
import { checkOptions, demand } from "@svmface/checks";
import { checkLayerOptions } from "@svmface/layers/internal";
import type { LabellerPlan } from "./labeller/plan.js";
import type { LearnedPassPlan, LearnedPlan } from "./learned/plan.js";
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
const VERDICT = ["svm", "stages", "recall", "maxOverlap", "carry"] as const;
const SVM = ["sharpness", "C", "windows", "bufferSize"] as const;
const VARIATIONS = ["shift", "scale", "rotation", "blurred", "darkened", "grainy", "grey", "covered"];

function checkLayers(pass: LearnedPassPlan | LabellerPlan, moreVariations: readonly string[]): void {
  const { architecture, objectSize, steps, batchSize, rate } = pass;
  checkLayerOptions({ architecture, steps, batchSize, rate });
  demand(objectSize >= architecture.side / 2, "objectSize", objectSize, "at least half the window's side");
  const variation: Record<string, unknown> = { ...pass.variation };
  const names = [...VARIATIONS, ...moreVariations];
  checkOptions(variation, ["mirror", ...names]);
  for (const name of names) demand(Number(variation[name]) >= 0, name, variation[name], "at least 0");
}

/** @throws TypeError or RangeError, naming the first setting that is unknown or cannot be trained with. */
export function checkLearnedPlan(plan: LearnedPlan): void {
  checkOptions(plan, ["verifiers", "locator"]);
  const { verifiers, locator } = plan;
  if (locator) checkOptions(locator, LEARNED);
  for (const verifier of verifiers) {
    checkOptions(verifier, [...LEARNED, ...VERDICT, "mining"]);
    checkOptions(verifier.mining, ["slack", "perMegapixel"]);
    checkOptions(verifier.svm, SVM);
  }
  for (const pass of locator ? [...verifiers, locator] : verifiers) checkLayers(pass, ["upright", "cut"]);
}

/** As `checkLearnedPlan`. */
export function checkLabellerPlan(plan: LabellerPlan): void {
  checkOptions(plan, [...LEARNED, ...VERDICT, "negatives", "candidates", "looks"]);
  checkOptions(plan.svm, SVM);
  checkLayers(plan, ["quarterTurn", "halfTurn"]);
}
