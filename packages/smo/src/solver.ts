import { checkOptions, demandPositive } from "@svmface/checks";
import type { GaussianKernel, Kernel, Solver } from "@svmface/kernel";
import { packSums, pickVectors, range } from "@svmface/kernel/internal";
import { checkEach, demandConvergence, toFormulation, toTrainingVectors } from "./checks.js";
import { fitAt } from "./fits.js";
import { machinesJob } from "./fitting.js";
import { SOLVER_SETTINGS, type SolverSettings, settingsOf } from "./solve.js";
import { prepareTraining } from "./training.js";

export interface SolverOptions<K extends Kernel = GaussianKernel> extends SolverSettings {
  /**
   * By default Gaussian. Its gamma is then 1 over the total variance of the first examples that the solver is given, and
   * stays so, so that its solutions can be compared.
   */
  readonly kernel?: K;
  /** Replaces the kernel's gamma. */
  readonly gamma?: number;
  /** The cost of an example on the wrong side of the margin. Default 1. */
  readonly C?: number;
  /** Multiplies `C` for the class +1. Default 1. */
  readonly positiveWeight?: number;
}

/**
 * A two-class C-SVC as a `Solver`, for code that takes any. Byte rows stay bytes in the solution.
 * The solver rejects bad examples, and a problem that does not converge within `maxIterations`.
 * @throws If an option is unknown or out of range.
 * @example
 * const svm = await createSolver({ C: 10 })({ vectors: [[0], [1]], labels: [-1, 1] });
 */
export function createSolver<K extends Kernel = GaussianKernel>(options: SolverOptions<K> = {}): Solver<K> {
  checkOptions(options, ["kernel", "gamma", "C", "positiveWeight", ...SOLVER_SETTINGS]);
  const { C, gamma, positiveWeight = 1 } = options;
  toFormulation({ ...options, type: "c-svc" });
  demandPositive("positiveWeight", positiveWeight);
  let { kernel } = options;
  return async (examples, task = {}) => {
    checkOptions(task, ["warmStart", "executor", "onProgress", "signal"]);
    const { warmStart, executor, onProgress, signal } = task;
    const vectors = toTrainingVectors(examples?.vectors);
    const { labels } = examples;
    const [rows] = vectors.shape;
    checkEach("labels", labels, rows, "1 or -1", (label) => label === 1 || label === -1);
    if (warmStart) checkEach("warmStart", warmStart, rows, "a finite number", Number.isFinite);
    const training = prepareTraining(
      { vectors, labels },
      { kernel, gamma, C, classWeights: { 1: positiveWeight } },
    );
    const used = training.kernel as K;
    kernel = used;
    const hints =
      warmStart &&
      packSums([
        {
          support: range(0, rows),
          weights: Float64Array.from(warmStart, (weight, i) => labels[i] * Math.abs(weight)),
          bias: 0,
        },
      ]);
    // Leaps end at another point within the tolerance, and the detectors' recipes must give the shipped models exactly.
    const settings = { ...settingsOf(options), stepsOnly: true };
    const batch = { training, settings, hints, start: 0, end: 1 };
    const fits = await (executor && used.type !== "custom"
      ? executor.run(machinesJob, batch, signal)
      : machinesJob.run(batch, { onProgress, signal }));
    const fit = fitAt(fits, 0);
    demandConvergence(fit);
    const { support, weights, bias } = fit;
    return { kernel: used, vectors: pickVectors(vectors, support), weights, bias, support };
  };
}
