import { demand, demandPositive } from "@svmface/checks";
import { toFormulation } from "./checks.js";
import { dealFolds, validateAll } from "./folds.js";
import { type Formulation, largestNu, PARAMETERS } from "./formulations.js";
import { checkCall, type SvmOptions, type TrainingData } from "./options.js";
import { createScorer } from "./scores.js";
import { prepareTraining, type Training } from "./training.js";
import { type CrossValidationOptions, VALIDATION_OPTIONS } from "./validate.js";

/** The values to try. */
type Axis = number | readonly number[];

export interface GridOptions extends Omit<CrossValidationOptions, "C" | "gamma" | "nu" | "epsilon"> {
  /** Default 0.1, 1, 10, 100 and 1000. */
  readonly C?: Axis;
  /** By default the kernel's gamma times 1/16, 1/4, 1, 4 and 16. */
  readonly gamma?: Axis;
  /** Default 0.5; for a ν-SVC, five values up to what its classes allow. */
  readonly nu?: Axis;
  /** Default 0.1. */
  readonly epsilon?: Axis;
}

/** It has only the parameters that this type of SVM and its kernel use. */
export interface GridCell extends Pick<SvmOptions, "C" | "gamma" | "nu" | "epsilon"> {
  /** As in `CrossValidation`. */
  readonly score: number;
  readonly converged: boolean;
}

export interface GridSearch {
  /**
   * All the options for `trainSvm`: those that were given, and the best cell's. Cells that converged come first; a tie
   * goes to the earlier cell.
   */
  readonly best: SvmOptions;
  readonly score: number;
  /** By rising gamma, then rising nu or epsilon, then rising C. */
  readonly cells: GridCell[];
}

function toAxis(name: string, axis: Axis): number[] {
  const values = typeof axis === "number" ? [axis] : axis;
  demand(Array.isArray(values) && values.length > 0, name, values, "a list of one or more numbers");
  return [...new Set(values)].sort((a, b) => a - b);
}

/** Shares of the largest nu that the two most unequal classes allow. A fold may be more unequal still. */
function defaultNus({ members, importance, againstAll }: Training): number[] {
  const masses = members.map((rows) => rows.reduce((sum, row) => sum + importance[row], 0));
  const least = Math.min(...masses);
  const most = largestNu(least, againstAll ? masses.reduce((a, b) => a + b) - least : Math.max(...masses));
  return [0.05, 0.1, 0.2, 0.4, 0.6].map((share) => Number((share * most).toPrecision(2)));
}

function formulationsOf(training: Training, given: Pick<GridOptions, "C" | "nu" | "epsilon">): Formulation[] {
  const { type } = training.formulation;
  const defaults = {
    C: [0.1, 1, 10, 100, 1000],
    nu: type === "nu-svc" ? defaultNus(training) : 0.5,
    epsilon: 0.1,
  };
  let formulations = [training.formulation];
  for (const name of ["nu", "epsilon", "C"] as const) {
    if (!PARAMETERS[type].includes(name)) {
      demand(
        !Array.isArray(given[name]),
        name,
        given[name],
        `left out, as it means nothing to a ${type} SVM`,
      );
      continue;
    }
    const values = toAxis(name, given[name] ?? defaults[name]);
    formulations = formulations.flatMap((each) =>
      values.map((value) => toFormulation({ ...each, [name]: value })),
    );
  }
  return formulations;
}

function gammasOf({ kernel }: Training, gamma: Axis | undefined): number[] {
  if (!("gamma" in kernel)) return [0];
  const gammas = toAxis("gamma", gamma ?? [1 / 16, 1 / 4, 1, 4, 16].map((factor) => factor * kernel.gamma));
  for (const value of gammas) demandPositive("gamma", value);
  return gammas;
}

/**
 * Cross-validates every combination of the given values on the same folds. Distances are computed once, and kernel values
 * once for each gamma, as far as memory allows.
 * @throws As `trainSvm` does, except that a cell that does not converge is only marked.
 * @example
 * const { best } = await gridSearch(data, { scale: "standard", C: [1, 10, 100], score: "f1" });
 * const model = await trainSvm(data, best);
 */
export async function gridSearch(data: TrainingData, options: GridOptions = {}): Promise<GridSearch> {
  checkCall(data, options, VALIDATION_OPTIONS);
  const { C, gamma, nu, epsilon, folds = 5, seed = 0, score, positive, ...others } = options;
  const { executor, signal, onProgress, onWarning, ...fixed } = others;
  const training = prepareTraining(data, others);
  const scoreOf = createScorer(training, { score, positive });
  const gammas = gammasOf(training, gamma);
  const formulations = formulationsOf(training, { C, nu, epsilon });
  const grid = { gammas, formulations, margins: score === "auc" };
  const outcomes = await validateAll(training, dealFolds(training, folds, seed), grid, others);
  const cells = outcomes.map((outcome, i): GridCell => {
    const formulation = formulations[i % formulations.length];
    return {
      ...Object.fromEntries(PARAMETERS[formulation.type].map((name) => [name, formulation[name]])),
      ...("gamma" in training.kernel && { gamma: gammas[Math.floor(i / formulations.length)] }),
      score: scoreOf(outcome),
      converged: !outcome.failure,
    };
  });
  const [{ score: top, converged: _, ...chosen }] = cells.toSorted(
    (a, b) => Number(b.converged) - Number(a.converged) || b.score - a.score,
  );
  return { best: { ...fixed, ...chosen }, score: top, cells };
}
