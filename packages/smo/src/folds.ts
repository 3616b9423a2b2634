// The fits behind cross-validation and grid search, and their division among an executor's workers.
import { demand } from "@svmface/checks";
import { createRandom, type ExecutorOptions, type Job, mapJob, type TaskOptions } from "@svmface/kernel";
import { createEvaluator, createGrams, pace, pickVectors, range } from "@svmface/kernel/internal";
import { firstFailure, type PackedFits } from "./fits.js";
import { fitMachines, gramOf, isLinear } from "./fitting.js";
import { createPath, type Formulation, type Sample } from "./formulations.js";
import { countMachines, packedOf, sidesIn } from "./machines.js";
import { addOutcome, createOutcome, type Outcome, record, type Wanted } from "./outcome.js";
import { smallClassesOf } from "./pairs.js";
import { kernelToEvaluate } from "./precomputed.js";
import { KernelRows } from "./rows.js";
import { type SolverSettings, settingsOf } from "./solve.js";
import { toModel } from "./train.js";
import { onlyAnswer, pieceOf, sampleOf, type Training, toleranceFor, withoutRows } from "./training.js";
import { createVoter, highest } from "./vote.js";
import { simd } from "./wasm.js";

/** The settings to try: each formulation under each gamma. A kernel without a gamma has one, which is ignored. */
export interface Grid extends Wanted {
  readonly gammas: readonly number[];
  /** Each starts from the solution of the one before, so neighbours should be alike. */
  readonly formulations: readonly Formulation[];
}

interface Share extends Grid {
  readonly training: Training;
  readonly settings: SolverSettings;
  readonly folds: Int32Array;
  /** For each gamma, the folds to hold out. */
  readonly turns: readonly (readonly number[])[];
}

/** One fold's rows, and the training on all the others. */
interface Split {
  readonly heldOut: Int32Array;
  readonly rest: Training;
}

/** The fold of each row, with each class spread evenly. */
export function dealFolds({ classes, targets }: Training, count: number, seed: number): Int32Array {
  demand(
    Number.isInteger(count) && count >= 2 && count <= targets.length,
    "folds",
    count,
    `a whole number from 2 to ${targets.length}`,
  );
  demand(Number.isInteger(seed), "seed", seed, "a whole number");
  const order = Array.from(createRandom(seed).permutation(targets.length));
  if (classes.length > 0) order.sort((a, b) => targets[a] - targets[b]);
  const folds = new Int32Array(order.length);
  for (let i = 0; i < order.length; i++) folds[order[i]] = i % count;
  return folds;
}

function splitAt({ training, folds }: Share, fold: number): Split {
  const isHeldOut = (row: number) => folds[row] === fold;
  return { heldOut: range(0, folds.length).filter(isHeldOut), rest: withoutRows(training, isHeldOut) };
}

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

/** An outcome for each formulation. All fits share one pool of kernel rows. */
async function validateTogether(
  share: Share,
  pool: KernelRows,
  turns: readonly number[],
  task: TaskOptions,
): Promise<Outcome[]> {
  const { training, settings, folds, formulations } = share;
  const { classCount, precedence } = training;
  const rows = range(0, folds.length);
  const outcomes = formulations.map(() => createOutcome(training, share));
  const machines = countMachines(training);
  const sidesOf = sidesIn(training);
  let done = 0;
  for (const fold of turns) {
    const { heldOut, rest } = splitAt(share, fold);
    const tallies = formulations.map(() => new Float64Array(heldOut.length * classCount));
    for (let machine = 0; machine < machines; machine++) {
      const sides = sidesOf(machine);
      const { positive, negative } = sides;
      const sample = sampleOf(rest, sides);
      const answer = onlyAnswer(sample, sides);
      const inline =
        training.formulation.type === "c-svc" && sample.examples.length >= INLINE_SHARE * rows.length;
      const path = createPath(pool, inline ? spread(sample, rows) : sample);

      const valuesUnder = async (f: number, options: SolverSettings & TaskOptions) => {
        const { fit, sums } = await path(formulations[f], options);
        if (!fit.converged) outcomes[f].failure = fit;
        if (inline && sums) return Float64Array.from(heldOut, (row) => sums[row] + fit.bias);
        const terms = { examples: fit.support, weights: fit.weights };
        const values = await pool.sum(terms, heldOut, () => pace(options, "Solving", 1));
        return values.map((value) => value + fit.bias);
      };

      for (const [f, outcome] of outcomes.entries()) {
        const piece = pieceOf({ ...settings, ...task }, done++, machines * turns.length * outcomes.length);
        const values =
          answer === undefined ? await valuesUnder(f, piece) : new Float64Array(heldOut.length).fill(answer);
        values.forEach((value, i) => {
          record(training, outcome, sides, machine, heldOut[i], value);
          if (positive < 0) outcome.votes[heldOut[i]] = value;
          else if (negative < 0) tallies[f][i * classCount + positive] = value;
          else tallies[f][i * classCount + (value > 0 ? positive : negative)]++;
        });
      }
    }
    for (const [f, { votes }] of outcomes.entries()) {
      for (let i = 0; classCount > 0 && i < heldOut.length; i++)
        votes[heldOut[i]] = highest((position) => tallies[f][i * classCount + position], precedence);
    }
  }
  return outcomes;
}

/** An outcome for each formulation, from a whole model for each fold. That is faster where kernel rows are of no use. */
async function validateApart(
  share: Share,
  gamma: number,
  turns: readonly number[],
  task: TaskOptions,
): Promise<Outcome[]> {
  const { training, settings, formulations } = share;
  const kernel = "gamma" in training.kernel ? { ...training.kernel, gamma } : training.kernel;
  const outcomes = formulations.map(() => createOutcome(training, share));
  const vote = createVoter(training, training.precedence);
  const sidesOf = sidesIn(training);
  const kept = share.margins || share.decisions ? countMachines(training) : 0;
  let done = 0;
  for (const fold of turns) {
    const { heldOut, rest } = splitAt(share, fold);
    const queries = pickVectors(training.vectors, heldOut);
    let fits: PackedFits | undefined;
    for (const [f, outcome] of outcomes.entries()) {
      const own = { ...rest, kernel, formulation: formulations[f] };
      const piece = pieceOf({ ...settings, ...task }, done++, turns.length * outcomes.length);
      fits = await fitMachines(own, piece, fits);
      outcome.failure ??= firstFailure(fits);
      const model = toModel(own, fits);
      createEvaluator(
        kernelToEvaluate(kernel),
        model.vectors,
        packedOf(model).sums,
      )(queries, (sumOf, i) => {
        outcome.votes[heldOut[i]] = vote(sumOf);
        for (let machine = 0; machine < kept; machine++)
          record(training, outcome, sidesOf(machine), machine, heldOut[i], sumOf(machine));
      });
    }
  }
  return outcomes;
}

/** The job under cross-validation and grid search. It is exported so that an executor's workers can import it. */
export const foldsJob: Job<Share, Outcome[]> = {
  module: "@svmface/smo/internal",
  name: "foldsJob",
  async run(share, task) {
    const { training, settings, gammas, formulations, turns } = share;
    const { kernel, vectors, classCount } = training;
    const outcomes: Outcome[] = [];
    const mostlySmall = classCount > 2 && smallClassesOf(training, settings).length > classCount / 2;
    if (isLinear(training) || mostlySmall || classCount === 1) {
      for (const [g, gamma] of gammas.entries())
        outcomes.push(...(await validateApart(share, gamma, turns[g], pieceOf(task, g, gammas.length))));
      return outcomes;
    }
    const tolerance = toleranceFor(training, settings, Math.max(...formulations.map(({ C }) => C)));
    const grams =
      kernel.type === "precomputed"
        ? [gramOf(training, tolerance)]
        : createGrams(kernel, gammas, vectors, tolerance, task);
    const space = simd.instantiate();
    for await (const gram of grams) {
      const g = outcomes.length / formulations.length;
      const validate = () => {
        const pool = KernelRows.pool(space, gram, range(0, share.folds.length), settings.cacheSize);
        return validateTogether(share, pool, turns[g], pieceOf(task, g, gammas.length));
      };
      outcomes.push(...(await space.scopedAsync(() => gram.scoped(validate))));
    }
    return outcomes;
  },
};

/** An outcome for each gamma and formulation. Each worker gets one job, as the fits within a job share their distances. */
export async function validateAll(
  training: Training,
  folds: Int32Array,
  grid: Grid,
  options: SolverSettings & ExecutorOptions,
): Promise<Outcome[]> {
  const { executor, onProgress, signal } = options;
  const all = [...new Set(folds)].sort((a, b) => a - b);
  const portable = executor && training.kernel.type !== "custom";
  const count = portable ? Math.min(executor.workers, all.length * grid.gammas.length) : 1;
  const shares = Array.from({ length: count }, (_, index): Share => {
    const turns = grid.gammas.map((_, g) => all.filter((fold) => (g * all.length + fold) % count === index));
    return { ...grid, training, settings: settingsOf(options), folds, turns };
  });
  if (count === 1) return foldsJob.run(shares[0], { onProgress, signal });

  const whole: Outcome[] = [];
  let done = 0;
  for await (const outcomes of mapJob(foldsJob, shares, { executor, signal })) {
    if (whole.length === 0) whole.push(...outcomes);
    else for (const [i, outcome] of outcomes.entries()) addOutcome(whole[i], outcome);
    onProgress?.({ step: "Solving", fraction: ++done / count });
  }
  return whole;
}
