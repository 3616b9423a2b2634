import { checkOptions, demand, demandCount, demandPositive } from "@svmface/checks";
import { createRandom, type TaskOptions } from "@svmface/kernel";
import { pace } from "@svmface/kernel/internal";
import type { Cascade } from "../cascade.js";
import { checkCascade, findCascadeProblem } from "../check.js";
import { createNetwork } from "./network.js";
import { createObjective, type TuningExamples } from "./objective.js";

export interface TuneOptions extends TaskOptions {
  /** Batches of 256 examples to learn from. Default 1000. */
  readonly steps?: number;
  /** How fast to move at the first step and at the last, as multiples of a pace that suits most data. Default [1, 0]. */
  readonly rates?: readonly [first: number, last: number];
  /** The share by which weights are drawn to zero in a step at rate 1. Default 0.0003. */
  readonly decay?: number;
  /** What each read-out's loss counts for, beside the stages'. Default 0.02. */
  readonly readoutWeight?: number;
  /**
   * Makes the cascade small in a file: its vectors become multiples of `step`, and its weights keep `bits` significant
   * bits. That costs less than rounding afterwards, as the last steps fit the weights to the rounded vectors.
   */
  readonly rounding?: { readonly step: number; readonly bits: number };
  /** Decides which examples each batch holds. Default 0. */
  readonly seed?: number;
}

const WARM_UP_STEPS = 30;
/** With rounding, the vectors stand still for this share of the steps. */
const SETTLING_SHARE = 0.15;

function withDefaults(options: TuneOptions) {
  checkOptions(options, [
    "steps",
    "rates",
    "decay",
    "readoutWeight",
    "rounding",
    "seed",
    "onProgress",
    "signal",
  ]);
  const { steps = 1000, rates = [1, 0], decay = 3e-4, readoutWeight = 0.02, rounding, seed = 0 } = options;
  demandCount("steps", steps, 0);
  demand(rates.length === 2, "rates", rates, "a pair of the first rate and the last");
  for (const [name, value] of Object.entries({
    "rates[0]": rates[0],
    "rates[1]": rates[1],
    decay,
    readoutWeight,
  })) {
    demand(Number.isFinite(value) && value >= 0, name, value, "a finite number of at least 0");
  }
  if (rounding) {
    checkOptions(rounding, ["step", "bits"]);
    demandPositive("rounding.step", rounding.step);
    demandCount("rounding.bits", rounding.bits);
  }
  return { steps, rates, decay, readoutWeight, rounding, seed };
}

/**
 * Moves a cascade's vectors and all its weights together, by Adam, so that each stage tells positives from negatives
 * (thesis §4.6) and each read-out meets its target. Stage sums become log-odds, so set the thresholds afterwards.
 * @example
 * const tuned = await tuneCascade(cascade, { positives, negatives: [negatives] }, { steps: 2000 });
 * const ready = setThresholds(tuned, positives, { recall: 0.99 });
 * @throws RangeError if the cascade or an option is not valid, the examples do not fit it or are not finite, a class is
 * empty, or the tuning diverges.
 */
export async function tuneCascade(
  cascade: Cascade,
  examples: TuningExamples,
  options: TuneOptions = {},
): Promise<Cascade> {
  const { steps, rates, decay, readoutWeight, rounding, seed } = withDefaults(options);
  checkCascade(cascade);
  const random = createRandom(seed);
  const objective = createObjective(cascade, examples, readoutWeight, random);
  const network = createNetwork(cascade, objective, random);

  const moving = rounding ? Math.floor(steps * (1 - SETTLING_SHARE)) : steps;
  for (let step = 1; step <= steps; step++) {
    if (step === moving + 1) network.storeVectors(rounding?.step);
    await pace(options, "Tuning", step / steps);
    const rate = (rates[0] + ((rates[1] - rates[0]) * step) / steps) * Math.min(1, step / WARM_UP_STEPS);
    objective.draw(network.input);
    network.forward();
    network.backward();
    network.descend(step, rate, step > moving ? 0 : rate, decay);
  }

  network.storeVectors(rounding?.step);
  const tuned = network.toCascade(rounding?.bits);
  const problem = findCascadeProblem(tuned);
  if (problem) throw new RangeError(`Tuning diverged: ${problem}. Try lower rates, or a smaller gamma.`);
  return tuned;
}
