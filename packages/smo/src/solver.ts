import { demandPositive } from "@svmface/checks";
import type { Job, Kernel, Solver } from "@svmface/kernel";
import { createGram, pickVectors, range, type Vectors, type WeightedSum } from "@svmface/kernel/internal";
import { checkEach, demandConvergence, toFormulation, toTrainingVectors } from "./checks.js";
import { fit, kernelTolerance, type Sample } from "./formulations.js";
import { KernelRows } from "./rows.js";
import type { SolverSettings } from "./solve.js";
import { simd } from "./wasm.js";

export interface SolverOptions<K extends Kernel> extends SolverSettings {
  readonly kernel: K;
  /** The cost of an example on the wrong side of the margin. Default 1. */
  readonly C?: number;
  /** Multiplies `C` for the class +1. Default 1. */
  readonly positiveWeight?: number;
}

interface SolveInput {
  readonly options: SolverOptions<Kernel>;
  readonly vectors: Vectors;
  readonly sample: Sample;
}

/** The job under `createSolver`. It is exported so that an executor's workers can import it. */
export const solveJob: Job<SolveInput, WeightedSum> = {
  module: "@svmface/smo/internal",
  name: "solveJob",
  async run({ options, vectors, sample }, task) {
    const { kernel, positiveWeight = 1, cacheSize } = options;
    const formulation = toFormulation({ ...options, type: "c-svc" });
    const gram = createGram(
      kernel,
      vectors,
      kernelTolerance(formulation, Math.max(1, positiveWeight), options),
    );
    const pool = KernelRows.pool(simd.instantiate(), gram, sample.examples, cacheSize);
    const result = await fit(pool, formulation, sample, { ...options, ...task });
    demandConvergence(result);
    return result;
  },
};

/**
 * A two-class C-SVC as a `Solver`, for code that takes any. Byte rows stay bytes in the solution.
 * The solver rejects bad examples, and a problem that does not converge within `maxIterations`.
 * @throws RangeError if an option is out of range.
 */
export function createSolver<K extends Kernel>(options: SolverOptions<K>): Solver<K> {
  const { kernel, positiveWeight = 1 } = options;
  toFormulation({ ...options, type: "c-svc" });
  demandPositive("positiveWeight", positiveWeight);
  return async ({ vectors: matrix, labels }, { warmStart, executor, ...task } = {}) => {
    const vectors = toTrainingVectors(matrix);
    const rows = vectors.shape[0];
    checkEach("labels", labels, rows, "1 or -1", (label) => label === 1 || label === -1);
    if (warmStart) checkEach("warmStart", warmStart, rows, "a finite number", Number.isFinite);
    const targets = Float64Array.from(labels);
    if (!targets.includes(-targets[0]))
      throw new RangeError(`All labels are ${targets[0]}, but a classifier needs two classes.`);
    const sample = {
      examples: range(0, rows),
      targets,
      importance: targets.map((label) => (label > 0 ? positiveWeight : 1)),
      hint: warmStart && targets.map((label, i) => label * Math.abs(warmStart[i])),
    };
    const input = { options, vectors, sample };
    const { support, weights, bias } = await (executor && kernel.type !== "custom"
      ? executor.run(solveJob, input, task.signal)
      : solveJob.run(input, task));
    return { kernel, vectors: pickVectors(vectors, support), weights, bias, support };
  };
}
