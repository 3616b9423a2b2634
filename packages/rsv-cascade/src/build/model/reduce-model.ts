import { checkOptions, demand, demandCount } from "@svmface/checks";
import { evaluateExpansion, type TaskOptions } from "@svmface/kernel";
import {
  pace,
  packSums,
  pickVectors,
  stackSparse,
  toSparse,
  toVectors,
  type Vectors,
  valuesOf,
  type WeightedSum,
} from "@svmface/kernel/internal";
import { type Inputs, type Label, predict, type SvmModel } from "@svmface/smo";
import {
  amendModel,
  assembleModel,
  fieldsOf,
  packedOf,
  packFits,
  scaleFor,
  toQueries,
  votesOf,
  widen,
} from "@svmface/smo/internal";
import { TASK_OPTIONS } from "../options.js";
import { type Machines, prepareMachines } from "./machines.js";
import { placeVectors } from "./start.js";
import { optimiseTogether } from "./together.js";
import { fitMachine } from "./weights.js";

export interface ReduceModelOptions extends TaskOptions {
  /** The number of vectors, for all machines together. Default: an eighth of the model's, up to 100 for each class. */
  readonly size?: number;
  /** Rows like those that the model will predict on, such as its training rows. They need no labels. */
  readonly data?: Inputs;
  /** The most steps of joint optimisation. Default: 30. */
  readonly iterations?: number;
  /** Default: 0. */
  readonly seed?: number;
}

export interface ReducedModel<L extends Label = Label> extends SvmModel<L> {
  /**
   * If there was `data`: the share of its rows on which the two models predict the same. For a regression it is the
   * share of the variance in the original's predictions that the reduced one reproduces.
   */
  readonly agreement?: number;
}

const DEFAULT_SHARE = 1 / 8;
const DEFAULT_MOST_PER_CLASS = 100;
/** Fewer vectors than this are hardly faster. */
const DEFAULT_LEAST = 20;

function defaultSize(vectors: Vectors, classCount: number): number {
  const [count, columns] = vectors.shape;
  const classes = Math.max(2, classCount);
  const usual = Math.max(Math.min(DEFAULT_SHARE * count, DEFAULT_MOST_PER_CLASS * classes), DEFAULT_LEAST);
  // Reduced vectors are dense. In place of very sparse ones, even a few make a larger model.
  const affordable = valuesOf(vectors).length / Math.max(1, columns);
  return Math.max(Math.floor(Math.min(usual, affordable)), classes);
}

function agreementOf(original: SvmModel, reduced: SvmModel, data: Inputs): number {
  const [expected, found] = [original, reduced].map((model) => predict(model, data));
  if (!original.type.endsWith("svr"))
    return found.filter((label, i) => label === expected[i]).length / found.length;
  const mean = expected.reduce<number>((sum, value) => sum + Number(value), 0) / expected.length;
  const errorOf = (guess: (i: number) => number) =>
    expected.reduce<number>((sum, value, i) => sum + (Number(value) - guess(i)) ** 2, 0);
  const error = errorOf((i) => Number(found[i]));
  return error === 0 ? 1 : Math.max(0, 1 - error / errorOf(() => mean));
}

/** The support vectors and the data, scaled; and for a machine's sides, the rows on which its value matters. */
function gatherRows(model: SvmModel, { classCount, againstAll }: Machines, queries?: Vectors) {
  const columns = Math.max(model.vectors.shape[1], queries?.shape[1] ?? 0);
  const parts = [model.vectors, ...(queries ? [scaleFor(model, queries)] : [])];
  const rows = toVectors(stackSparse(parts.map((part) => toSparse(widen(part, columns)))));
  const all = Array.from({ length: rows.shape[0] }, (_, row) => row);
  if (classCount <= 2 || againstAll) return { rows, rowsFor: () => all };
  // A row goes to the class that wins all its own pairs, whatever the other machines say.
  const members = model.classes.map((): number[] => []);
  const votes = votesOf(amendModel(model, { scaler: undefined, calibration: undefined }), rows);
  for (const row of all) members[votes[row]].push(row);
  return { rows, rowsFor: (one: number, other: number) => [...members[one], ...members[other]] };
}

/** `reduce` for a whole model. */
export async function reduceModel<L extends Label>(
  model: SvmModel<L>,
  options: ReduceModelOptions,
): Promise<ReducedModel<L>> {
  checkOptions(options, ["size", "data", "iterations", "seed", ...TASK_OPTIONS]);
  const { classCount, againstAll } = packedOf(model);
  const { kernel } = model;
  const { size = defaultSize(model.vectors, classCount), data, iterations = 30, seed } = options;
  if (kernel.type !== "gaussian")
    throw new RangeError(
      `Only a model with a Gaussian kernel can be reduced, but this one's is ${kernel.type}.`,
    );
  demandCount("size", size);
  demand(classCount <= 2 || size >= classCount, "size", size, `at least ${classCount}, one for each class`);
  demandCount("iterations", iterations, 0);
  const queries = data && toQueries(model, data);
  if (queries) demandCount("The number of rows in data", queries.shape[0]);
  const { agreement: _, ...fields } = fieldsOf(model) as ReducedModel<L>;
  if (model.vectors.shape[0] <= size)
    return assembleModel({ ...fields, ...(data && { agreement: 1 }) }, packedOf(model));

  const machines = prepareMachines(model, kernel, seed);
  const start = await placeVectors(machines, size, options);
  const placement = await optimiseTogether(machines, start, iterations, options);
  const { rows, rowsFor } = gatherRows(model, machines, queries);
  const basis = widen(model.vectors, rows.shape[1]);
  const sums: WeightedSum[] = [];
  for (let index = 0; index < machines.count; index++) {
    await pace(options, "fitting weights", index / machines.count);
    const machine = machines.at(index);
    const own = pickVectors(rows, [
      ...new Set([...machine.support, ...rowsFor(machine.negative, machine.positive)]),
    ]);
    const values = evaluateExpansion(
      { ...machine, kernel, vectors: pickVectors(basis, machine.support) },
      own,
    );
    sums.push(fitMachine(machines, placement, machine, { rows: own, values }));
  }
  const vectors = toVectors(machines.fromPoints(placement.points));
  const packed = { classCount, againstAll, sums: packSums(sums), fits: packFits([]) };
  const reduced = assembleModel({ ...fields, vectors }, packed);
  return data ? Object.assign(reduced, { agreement: agreementOf(model, reduced, data) }) : reduced;
}
