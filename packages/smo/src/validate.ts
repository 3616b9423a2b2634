import { demand, demandPositive } from "@svmface/checks";
import type { ExecutorOptions, Rows } from "@svmface/kernel";
import { demandConvergence } from "./checks.js";
import { dealFolds, type Outcome, validateAll } from "./folds.js";
import type { Label } from "./model.js";
import type { SvmOptions, TrainingData } from "./options.js";
import { vote } from "./predict.js";
import { prepareTraining, type Training } from "./training.js";

export interface CrossValidationOptions extends Omit<SvmOptions, "warmStart">, ExecutorOptions {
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
  data: TrainingData<L>,
  { folds: count = 5, seed = 0, executor, ...options }: CrossValidationOptions = {},
): Promise<CrossValidation<L>> {
  const training = prepareTraining(data, options);
  const folds = dealFolds(training, count, seed);
  const { kernel, formulation } = training;
  const grid = { gammas: ["gamma" in kernel ? kernel.gamma : 0], costs: [formulation.C] };
  const [outcome] = await validateAll(training, folds, grid, { ...options, executor });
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
  data: TrainingData,
  { C = [0.1, 1, 10, 100, 1000], gamma, folds: count = 5, seed = 0, executor, ...options }: GridOptions = {},
): Promise<GridSearch> {
  const costs = toAxis("C", C);
  const training = prepareTraining(data, options);
  const { kernel } = training;
  const gammas =
    "gamma" in kernel
      ? toAxis("gamma", gamma ?? [1 / 16, 1 / 4, 1, 4, 16].map((factor) => factor * kernel.gamma))
      : [0];
  const folds = dealFolds(training, count, seed);
  const outcomes = await validateAll(training, folds, { gammas, costs }, { ...options, executor });
  const cells = outcomes.map((outcome, i): GridCell => {
    const { score, converged } = judge(training, outcome);
    const place = "gamma" in kernel && { gamma: gammas[Math.floor(i / costs.length)] };
    return { C: costs[i % costs.length], ...place, score, converged };
  });
  const [{ score, converged: _, ...best }] = [...cells].sort(
    (a, b) => Number(b.converged) - Number(a.converged) || b.score - a.score,
  );
  return { best, score, cells };
}
