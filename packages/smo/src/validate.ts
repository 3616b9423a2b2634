import { type ExecutorOptions, type Rows, wrapRows } from "@svmface/kernel";
import { demandConvergence } from "./checks.js";
import { dealFolds, validateAll } from "./folds.js";
import type { Label } from "./model.js";
import { checkCall, SVM_OPTIONS, type SvmOptions, type TrainingData } from "./options.js";
import { createScorer, type ScoreOptions } from "./scores.js";
import { prepareTraining, type Training } from "./training.js";
import { toLabels } from "./vote.js";

export interface CrossValidationOptions extends SvmOptions, ScoreOptions, ExecutorOptions {
  /** From 2 up to the number of rows. Default 5. */
  readonly folds?: number;
  /** Decides the folds. Default 0. */
  readonly seed?: number;
}

export const VALIDATION_OPTIONS = [...SVM_OPTIONS, "folds", "seed", "score", "positive"] as const;

export interface CrossValidation<L extends Label = Label> {
  /**
   * Higher is better. Unless the option `score` asks for another, it is a classifier's accuracy, minus a regression's mean
   * squared error, or the share of rows inside a one-class SVM; in these, rows count by their class and example weights.
   */
  readonly score: number;
  /** Whether every fit converged. */
  readonly converged: boolean;
  /** The fold of each row. Each class is spread evenly over them. */
  readonly folds: Int32Array;
  readonly labels: ArrayLike<L>;
  readonly exampleWeights?: ArrayLike<number>;
  /** For each row, from the model that did not see it. */
  readonly predictions: L[];
  readonly decisions: Rows<Float64Array>;
}

/** Cross-validates checked data. Without `keepDecisions`, `decisions` has no rows. */
export async function validateTraining<L extends Label>(
  training: Training<L>,
  options: CrossValidationOptions,
  keepDecisions: boolean,
): Promise<CrossValidation<L>> {
  const { folds: count = 5, seed = 0, exampleWeights } = options;
  const { kernel, formulation, classes, labels = [] } = training;
  const scoreOf = createScorer(training, options);
  const folds = dealFolds(training, count, seed);
  const grid = {
    gammas: ["gamma" in kernel ? kernel.gamma : 0],
    formulations: [formulation],
    margins: options.score === "auc",
    decisions: keepDecisions,
  };
  const [outcome] = await validateAll(training, folds, grid, options);
  const { failure, votes, decisions } = outcome;
  if (failure && options.maxIterations === undefined) demandConvergence(failure);
  return {
    score: scoreOf(outcome),
    converged: !failure,
    folds,
    labels,
    ...(exampleWeights && { exampleWeights }),
    predictions: toLabels({ type: formulation.type, classes }, votes),
    // What comes from a worker has lost its methods.
    decisions: wrapRows(decisions?.data ?? new Float64Array(), decisions?.shape[1] ?? 0),
  };
}

/**
 * Stratified cross-validation. The scaler, the default gamma and a table's encoding come from all rows; they do not depend
 * on the labels.
 * @throws As `trainSvm` does, and if `decisions` would pass 2²⁸ values.
 * @example
 * const { score } = await crossValidate(data, { C: 10, score: "balanced-accuracy" });
 */
export async function crossValidate<L extends Label = number>(
  data: TrainingData<L>,
  options: CrossValidationOptions = {},
): Promise<CrossValidation<L>> {
  checkCall(data, options, VALIDATION_OPTIONS);
  return validateTraining(prepareTraining(data, options), options, true);
}
