// The fits behind cross-validation and grid search, and their division among an executor's workers.
import { demand } from "@svmface/checks";
import {
  createRandom,
  type ExecutorOptions,
  type Job,
  mapJob,
  type Rows,
  type TaskOptions,
  wrapRows,
} from "@svmface/kernel";
import { createGrams, type Gram, pace, range } from "@svmface/kernel/internal";
import { createPath, type Sample } from "./formulations.js";
import type { Report, SolverSettings } from "./solve.js";
import { forEachMachine, pieceOf, sampleOf, type Training, toleranceFor } from "./training.js";

/** The held-out decision values under one gamma and one C. */
export interface Outcome {
  readonly decisions: Rows<Float64Array>;
  failure?: Report;
}

/** The values to try, each rising. A kernel without a gamma has one, which is ignored. */
interface Grid {
  readonly gammas: readonly number[];
  readonly costs: readonly number[];
}

interface Share extends Grid {
  readonly training: Training;
  readonly settings: SolverSettings;
  readonly folds: Int32Array;
  /** For each gamma, the folds to hold out. */
  readonly turns: readonly (readonly number[])[];
}

/** The fold of each row, with each class spread evenly. */
export function dealFolds({ classes, targets }: Training, count: number, seed: number): Int32Array {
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

/**
 * From this share of the rows up, the others join the sample with no weight. The solver then reads the shared kernel rows
 * in place, and its gradients give the held-out values.
 */
const INLINE_SHARE = 0.65;

function spread({ examples, targets, importance }: Sample, rows: Int32Array): Sample {
  const scatter = (values: Float64Array) => {
    const all = new Float64Array(rows.length);
    for (let i = 0; i < examples.length; i++) all[examples[i]] = values[i];
    return all;
  };
  return { examples: rows, targets: scatter(targets), importance: scatter(importance) };
}

/** An outcome for each cost, with 0 for the rows of other folds. All fits share kernel rows, and each starts from the one before. */
async function validate(
  { training, settings, folds, costs }: Share,
  gram: Gram,
  turns: readonly number[],
  task: TaskOptions,
): Promise<Outcome[]> {
  const machines = training.sides.length;
  const rows = range(0, folds.length);
  const outcomes = costs.map(
    (): Outcome => ({ decisions: wrapRows(new Float64Array(rows.length * machines), machines) }),
  );
  let done = 0;
  await forEachMachine(training, gram, { ...settings, shared: true }, async (sides, pool, machine) => {
    for (const fold of turns) {
      const heldOut = rows.filter((row) => folds[row] === fold);
      const sample = sampleOf(
        training,
        sides,
        rows.filter((row) => folds[row] !== fold),
      );
      const constant = sides.positive < 0 ? undefined : onlyAnswer(sample);
      const inline =
        training.formulation.type === "c-svc" && sample.examples.length >= INLINE_SHARE * rows.length;
      const path = createPath(pool, training.formulation, inline ? spread(sample, rows) : sample);
      for (const [c, C] of costs.entries()) {
        const piece = pieceOf({ ...settings, ...task }, done++, machines * turns.length * costs.length);
        const record = (value: (row: number, i: number) => number) => {
          for (const [i, row] of heldOut.entries())
            outcomes[c].decisions.data[row * machines + machine] = value(row, i);
        };
        if (constant !== undefined) {
          record(() => constant);
          continue;
        }
        const { fit, sums } = await path(C, piece);
        if (!fit.converged) outcomes[c].failure = fit;
        if (inline && sums) record((row) => sums[row] + fit.bias);
        else {
          const terms = new Map(Array.from(fit.support, (row, i) => [row, fit.weights[i]]));
          const values = await pool.sum(terms, heldOut, () => pace(piece, "Solving", 1));
          record((_, i) => values[i] + fit.bias);
        }
      }
    }
  });
  return outcomes;
}

/** The job under cross-validation and grid search. It is exported so that an executor's workers can import it. */
export const foldsJob: Job<Share, Outcome[]> = {
  module: "@svmface/smo/internal",
  name: "foldsJob",
  async run(share, task) {
    const { training, settings, gammas, costs, turns } = share;
    const tolerance = toleranceFor(training, settings, costs.at(-1));
    const outcomes: Outcome[] = [];
    for await (const gram of createGrams(training.kernel, gammas, training.vectors, tolerance, task)) {
      const g = outcomes.length / costs.length;
      outcomes.push(
        ...(await gram.scoped(() => validate(share, gram, turns[g], pieceOf(task, g, gammas.length)))),
      );
    }
    return outcomes;
  },
};

/** An outcome for each gamma and cost. Each worker gets one job, as the fits within a job share their distances. */
export async function validateAll(
  training: Training,
  folds: Int32Array,
  grid: Grid,
  options: SolverSettings & ExecutorOptions,
): Promise<Outcome[]> {
  const { executor, onProgress, signal, tolerance, cacheSize, shrinking, maxIterations } = options;
  const settings = { tolerance, cacheSize, shrinking, maxIterations };
  const all = [...new Set(folds)].sort((a, b) => a - b);
  const portable = executor && training.kernel.type !== "custom";
  const count = portable ? Math.min(executor.workers, all.length * grid.gammas.length) : 1;
  const shares = Array.from({ length: count }, (_, index): Share => {
    const turns = grid.gammas.map((_, g) => all.filter((fold) => (g * all.length + fold) % count === index));
    return { ...grid, training, settings, folds, turns };
  });
  if (count === 1) return foldsJob.run(shares[0], { onProgress, signal });

  let whole: Outcome[] = [];
  let done = 0;
  for await (const outcomes of mapJob(foldsJob, shares, { executor, signal })) {
    whole = outcomes.map(({ decisions, failure }, i) => {
      const sums = decisions.data.map((value, at) => value + (whole[i]?.decisions.data[at] ?? 0));
      return { decisions: wrapRows(sums, training.sides.length), failure: whole[i]?.failure ?? failure };
    });
    onProgress?.({ step: "Solving", fraction: ++done / count });
  }
  return whole;
}
