// Fits a training's machines, each with the solver that suits it, here or on an executor's workers.
import { type ExecutorOptions, type Job, mapJob, type TaskOptions } from "@svmface/kernel";
import { createGram, type Gram, type PackedSums, pace, range, sumAt } from "@svmface/kernel/internal";
import { type Fit, FitList, type PackedFits } from "./fits.js";
import { fit, type Sample, withHint } from "./formulations.js";
import { createLinearSolver, type LinearSolver } from "./linear/solver.js";
import { countMachines, sidesIn } from "./machines.js";
import { createPairSolver, smallClassesOf } from "./pairs.js";
import { precomputedGram } from "./precomputed.js";
import { KernelRows } from "./rows.js";
import { type OwnSettings, type SolverSettings, settingsOf } from "./solve.js";
import { onlyAnswer, pieceOf, sampleOf, type Training, toleranceFor } from "./training.js";
import { simd } from "./wasm.js";

/** The machines from `start` up to `end`. */
interface Batch {
  readonly training: Training;
  readonly settings: OwnSettings;
  /** For each machine, weights to start from. */
  readonly hints?: PackedSums;
  readonly start: number;
  readonly end: number;
}

/** Each worker gets several jobs, as some machines take much longer than others. */
const JOBS_PER_WORKER = 4;
const SMALL_PAIRS_PER_PAUSE = 32;

/** Whether the training goes to the linear solver, which needs no kernel values. */
export const isLinear = ({ kernel, formulation: { type } }: Training): boolean =>
  kernel.type === "linear" && (type === "c-svc" || type === "epsilon-svr");

export function gramOf({ kernel, vectors }: Training, tolerance: number): Gram {
  return kernel.type === "precomputed"
    ? precomputedGram(kernel, vectors)
    : createGram(kernel, vectors, tolerance);
}

const constantFit = (bias: number): Fit => ({
  support: new Int32Array(),
  weights: new Float64Array(),
  bias,
  objective: 0,
  iterations: 0,
  gap: 0,
  converged: true,
  bounded: 0,
});

type SampleSolver = (sample: Sample, options: SolverSettings & TaskOptions) => Promise<Fit>;

/** Machines against all other classes share one pool of kernel rows. Any other machine has its own. */
function createKernelSolver(training: Training, gram: Gram, { cacheSize }: SolverSettings): SampleSolver {
  const space = simd.instantiate();
  const poolOf = (examples: Int32Array) => KernelRows.pool(space, gram, examples, cacheSize);
  const shared = training.againstAll ? poolOf(range(0, training.targets.length)) : undefined;
  return (sample, options) =>
    space.scopedAsync(() =>
      gram.scoped(() => fit(shared ?? poolOf(sample.examples), training.formulation, sample, options)),
    );
}

/** The job under `trainSvm`. It is exported so that an executor's workers can import it. */
export const machinesJob: Job<Batch, PackedFits> = {
  module: "@svmface/smo/internal",
  name: "machinesJob",
  async run({ training, settings, hints, start, end }, task) {
    let gram: Gram | undefined;
    const getGram = () => {
      gram ??= gramOf(training, toleranceFor(training, settings));
      return gram;
    };
    let linear: LinearSolver | undefined;
    let general: SampleSolver | undefined;
    const solveSample: SampleSolver = (sample, options) => {
      if (isLinear(training)) {
        linear ??= createLinearSolver(training.vectors);
        return linear(training.formulation, sample, options);
      }
      general ??= createKernelSolver(training, getGram(), settings);
      return general(sample, options);
    };
    const sidesOf = sidesIn(training);
    // A lone machine keeps its warm start, and under the linear kernel needs no kernel values.
    const inPairs =
      smallClassesOf(training, settings).length > 0 &&
      (training.classCount > 2 || !(hints || isLinear(training)));
    const solvePair = inPairs ? createPairSolver(training, getGram(), settings, sidesOf(start)) : undefined;

    const list = new FitList(end - start);
    for (let index = start; index < end; index++) {
      const sides = sidesOf(index);
      if (solvePair?.(sides, list)) {
        if (index % SMALL_PAIRS_PER_PAUSE === 0) await pace(task, "Solving", (index - start) / (end - start));
        continue;
      }
      const sample = sampleOf(training, sides);
      const answer = onlyAnswer(sample, sides);
      const hint = hints && index < hints.biases.length ? sumAt(hints, index) : undefined;
      const options = pieceOf({ ...settings, ...task }, index - start, end - start);
      list.add(
        answer === undefined ? await solveSample(withHint(sample, hint), options) : constantFit(answer),
      );
    }
    return list.finish();
  },
};

/** The fit of every machine. It does not depend on the executor. */
export async function fitMachines(
  training: Training,
  options: SolverSettings & ExecutorOptions,
  hints?: PackedSums,
): Promise<PackedFits> {
  const { executor, onProgress, signal } = options;
  const machines = countMachines(training);
  const portable = executor && training.kernel.type !== "custom";
  const most =
    !portable || executor.workers === 1 ? 1 : executor.workers * (training.againstAll ? 1 : JOBS_PER_WORKER);
  const count = Math.min(machines, most);
  const batchAt = (i: number): Batch => ({
    training,
    settings: settingsOf(options),
    hints,
    start: Math.floor((i * machines) / count),
    end: Math.floor(((i + 1) * machines) / count),
  });
  if (count === 1) return machinesJob.run(batchAt(0), { onProgress, signal });

  const list = new FitList(machines);
  let done = 0;
  for await (const fits of mapJob(machinesJob, Array.from(range(0, count), batchAt), { executor, signal })) {
    list.addAll(fits);
    onProgress?.({ step: "Solving", fraction: ++done / count });
  }
  return list.finish();
}
