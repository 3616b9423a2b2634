import {
  createGram,
  createGrams,
  createRandom,
  demand,
  demandPositive,
  type Gram,
  pace,
  type Rows,
  range,
  wrapRows,
} from "@svmface/kernel";
import { demandConvergence } from "./checks.js";
import { type Fit, fit, type Sample } from "./formulations.js";
import type { Label } from "./model.js";
import type { Dataset, SvmOptions } from "./options.js";
import { vote } from "./predict.js";
import type { Report } from "./solve.js";
import {
  forEachMachine,
  pieceOf,
  prepareTraining,
  sampleOf,
  type Training,
  toleranceFor,
  withHint,
} from "./training.js";

export interface CrossValidationOptions extends Omit<SvmOptions, "warmStart"> {
  /** From 2 up to the number of rows. Default 5. */
  readonly folds?: number;
  /** Decides the folds. Default 0. */
  readonly seed?: number;
}

export interface CrossValidation<L extends Label = Label> {
  /**
   * Higher is better: a classifier's accuracy, minus a regression's mean squared error, or the share of rows inside a
   * one-class SVM. Rows count by their class and example weights.
   */
  readonly score: number;
  /** Whether every fit converged. */
  readonly converged: boolean;
  /** The fold of each row. Each class is spread evenly over them. */
  readonly folds: Int32Array;
  readonly labels: ArrayLike<L>;
  /** For each row, from the model that did not see it. */
  readonly predictions: L[];
  readonly decisions: Rows<Float64Array>;
}

export interface GridOptions extends Omit<CrossValidationOptions, "C" | "gamma"> {
  /** Default 0.1, 1, 10, 100 and 1000. */
  readonly C?: readonly number[];
  /** By default the kernel's gamma times 1/16, 1/4, 1, 4 and 16. */
  readonly gamma?: readonly number[];
}

export interface GridCell {
  readonly C: number;
  /** Absent if the kernel has none. */
  readonly gamma?: number;
  /** As in `CrossValidation`. */
  readonly score: number;
  readonly converged: boolean;
}

export interface GridSearch {
  /** Options for `trainSvm`. Cells that converged come first; a tie goes to the smaller gamma, then the smaller C. */
  readonly best: Pick<GridCell, "C" | "gamma">;
  readonly score: number;
  /** By rising gamma, then rising C. */
  readonly cells: GridCell[];
}

function dealFolds({ classes, targets }: Training, count: number, seed: number): Int32Array {
  demand(
    Number.isInteger(count) && count >= 2 && count <= targets.length,
    "folds",
    count,
    `a whole number from 2 to ${targets.length}`,
  );
  const order = Array.from(createRandom(seed).permutation(targets.length));
  if (classes.length > 0) order.sort((a, b) => targets[a] - targets[b]);
  const folds = new Int32Array(order.length);
  for (let i = 0; i < order.length; i++) folds[order[i]] = i % count;
  return folds;
}

/** A fold may hold all the examples of a rare class. The machine then has only one answer. */
const onlyAnswer = ({ targets }: Sample) =>
  targets.length === 0 ? 0 : targets.includes(-targets[0]) ? undefined : targets[0];

interface Outcome {
  readonly decisions: Rows<Float64Array>;
  failure?: Report;
}

/** Held-out decision values for each of the rising `costs`. All fits share kernel rows, and each starts from the one before. */
async function validate(
  training: Training,
  gram: Gram,
  folds: Int32Array,
  costs: readonly number[],
  options: SvmOptions,
): Promise<Outcome[]> {
  const machines = training.sides.length;
  const rows = range(0, folds.length);
  const foldCount = folds.reduce((most, fold) => Math.max(most, fold)) + 1;
  const outcomes = costs.map(
    (): Outcome => ({ decisions: wrapRows(new Float64Array(rows.length * machines), machines) }),
  );
  let done = 0;
  await forEachMachine(training, gram, { ...options, shared: true }, async (sides, pool, machine) => {
    for (let fold = 0; fold < foldCount; fold++) {
      const heldOut = rows.filter((row) => folds[row] === fold);
      const sample = sampleOf(
        training,
        sides,
        rows.filter((row) => folds[row] !== fold),
      );
      const constant = sides.positive < 0 ? undefined : onlyAnswer(sample);
      let last: Fit | undefined;
      for (const [c, C] of costs.entries()) {
        const piece = pieceOf(options, done++, machines * foldCount * costs.length);
        if (constant === undefined) {
          // Weights at the bound follow it up; a solution with few of them is already near its limit.
          const growth = last && last.bounded > last.weights.length / 2 ? C / costs[c - 1] : 1;
          last = await fit(pool, { ...training.formulation, C }, withHint(sample, last, growth), piece);
          if (!last.converged) outcomes[c].failure = last;
        }
        const { support, weights, bias } = last ?? { support: [], weights: [], bias: constant ?? 0 };
        const terms = new Map(Array.from(support, (row, i) => [row, weights[i]]));
        const sums = await pool.sum(terms, heldOut, () => pace(piece, "Solving", 1));
        for (let i = 0; i < heldOut.length; i++)
          outcomes[c].decisions.data[heldOut[i] * machines + machine] = sums[i] + bias;
      }
    }
  });
  return outcomes;
}

function judge<L extends Label>(training: Training<L>, { decisions, failure }: Outcome) {
  const { formulation, classes, targets, importance, sides } = training;
  const predictions = vote({ ...training, type: formulation.type, machines: sides }, decisions);
  const merit = (row: number) => {
    if (classes.length > 0) return Number(predictions[row] === classes[targets[row]]);
    return formulation.type === "one-class"
      ? Number(predictions[row] === 1)
      : -((decisions.data[row] - targets[row]) ** 2);
  };
  const score =
    importance.reduce((sum, weight, row) => sum + weight * merit(row), 0) /
    importance.reduce((sum, weight) => sum + weight);
  return { score, converged: !failure, predictions };
}

/**
 * Stratified cross-validation. The scaler and the default gamma come from all rows; they do not depend on the labels.
 * @throws As `trainSvm` does.
 */
export async function crossValidate<L extends Label = number>(
  data: Dataset<L>,
  { folds: count = 5, seed = 0, ...options }: CrossValidationOptions = {},
): Promise<CrossValidation<L>> {
  const training = prepareTraining(data, options);
  const folds = dealFolds(training, count, seed);
  const gram = createGram(training.kernel, training.vectors, toleranceFor(training, options));
  const [outcome] = await validate(training, gram, folds, [training.formulation.C], options);
  if (outcome.failure && options.maxIterations === undefined) demandConvergence(outcome.failure);
  return { ...judge(training, outcome), folds, labels: data.labels ?? [], decisions: outcome.decisions };
}

function toAxis(name: string, values: readonly number[]): number[] {
  demand(Array.isArray(values) && values.length > 0, name, values, "a list of one or more numbers");
  for (const [i, value] of values.entries()) demandPositive(`${name}[${i}]`, value);
  return [...new Set(values)].sort((a, b) => a - b);
}

/**
 * Cross-validates every pair of C and gamma on the same folds. Distances are computed once, and kernel values once for
 * each gamma, as far as memory allows.
 * @throws As `trainSvm` does, except that a cell that does not converge is only marked.
 */
export async function gridSearch(
  data: Dataset,
  { C = [0.1, 1, 10, 100, 1000], gamma, folds: count = 5, seed = 0, ...options }: GridOptions = {},
): Promise<GridSearch> {
  const costs = toAxis("C", C);
  const training = prepareTraining(data, options);
  const { kernel, vectors } = training;
  const gammas =
    "gamma" in kernel
      ? toAxis("gamma", gamma ?? [1 / 16, 1 / 4, 1, 4, 16].map((factor) => factor * kernel.gamma))
      : [0];
  const folds = dealFolds(training, count, seed);
  const cells: GridCell[] = [];
  for await (const gram of createGrams(
    kernel,
    gammas,
    vectors,
    toleranceFor(training, options, costs.at(-1)),
    options,
  )) {
    const g = cells.length / costs.length;
    const outcomes = await gram.scoped(() =>
      validate(training, gram, folds, costs, pieceOf(options, g, gammas.length)),
    );
    for (const [c, outcome] of outcomes.entries()) {
      const { score, converged } = judge(training, outcome);
      cells.push({ C: costs[c], ...("gamma" in kernel && { gamma: gammas[g] }), score, converged });
    }
  }
  const [{ score, converged: _, ...best }] = [...cells].sort(
    (a, b) => Number(b.converged) - Number(a.converged) || b.score - a.score,
  );
  return { best, score, cells };
}
