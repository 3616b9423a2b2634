import type { Rows } from "@svmface/kernel";
import { zeroRows } from "@svmface/kernel/internal";
import { countMachines } from "./machines.js";
import type { Sides } from "./model.js";
import type { Verdicts } from "./scores.js";
import type { Report } from "./solve.js";
import type { Training } from "./training.js";

/** What to keep of the held-out decision values. With many classes, all of them would take far too much memory. */
export interface Wanted {
  readonly margins?: boolean;
  readonly decisions?: boolean;
}

/** The held-out results of one choice of settings. All is 0 for a row that has not been held out. */
export interface Outcome extends Verdicts {
  readonly decisions?: Rows<Float64Array>;
  failure?: Report;
}

export function createOutcome(training: Training, wanted: Wanted): Outcome {
  const rows = training.targets.length;
  return {
    votes: new Float64Array(rows),
    margins: wanted.margins ? new Float64Array(rows * training.classCount) : undefined,
    decisions: wanted.decisions ? zeroRows(rows, countMachines(training), "the decision values") : undefined,
  };
}

/** Keeps a machine's value on a held-out row, as far as it is wanted. */
export function record(
  { targets, classCount }: Training,
  { margins, decisions }: Outcome,
  { positive, negative }: Sides,
  machine: number,
  row: number,
  value: number,
): void {
  if (decisions) decisions.data[row * decisions.shape[1] + machine] = value;
  if (!margins) return;
  if (negative < 0 || targets[row] === negative) margins[row * classCount + positive] = value;
  else if (targets[row] === positive) margins[row * classCount + negative] = value;
}

/** Adds the rows that were held out in `part`. */
export function addOutcome(whole: Outcome, part: Outcome): void {
  const add = (sums?: Float64Array, values?: Float64Array) => {
    for (let i = 0; sums && values && i < sums.length; i++) sums[i] += values[i];
  };
  add(whole.votes, part.votes);
  add(whole.margins, part.margins);
  add(whole.decisions?.data, part.decisions?.data);
  whole.failure ??= part.failure;
}
