import { type Expansion, type Matrix, type Rows, rowOf, wrapRows } from "@svmface/kernel";
import {
  applyScaler,
  createEvaluator,
  type Evaluator,
  isSparse,
  packSums,
  pickVectors,
  toSparse,
  toVectors,
  type Vectors,
} from "@svmface/kernel/internal";
import { couple } from "./coupling.js";
import type { Label, Sides, SvmModel } from "./model.js";

const evaluators = new WeakMap<SvmModel, { columns: number; evaluate: Evaluator }>();

const widen = (vectors: Vectors, columns: number): Vectors =>
  vectors.shape[1] === columns ? vectors : { ...toSparse(vectors), shape: [vectors.shape[0], columns] };

/**
 * The value of each machine (column) on each row. With two classes there is one column, positive on the later class.
 * Sparse rows may be of any width, as a sparse file does not state its own: what either side lacks is 0.
 * @throws RangeError if dense rows have the wrong width, or a value is not finite.
 */
export function decisionValues(model: SvmModel, vectors: Matrix): Rows<Float64Array> {
  const queries = toVectors(vectors);
  const [rows, width] = queries.shape;
  const expected = model.vectors.shape[1];
  if (rows === 0) return wrapRows(new Float64Array(), model.machines.length);
  if (!isSparse(queries) && width !== expected) {
    throw new RangeError(`Row 0 of vectors has ${width} values, but the model takes ${expected}.`);
  }
  const columns = Math.max(width, expected);
  let evaluator = evaluators.get(model);
  if (!evaluator || evaluator.columns < columns) {
    evaluator = {
      columns,
      evaluate: createEvaluator(model.kernel, widen(model.vectors, columns), packSums(model.machines)),
    };
    evaluators.set(model, evaluator);
  }
  const scaled = model.scaler ? applyScaler(model.scaler, widen(queries, columns)) : queries;
  const count = model.machines.length;
  const values = new Float64Array(rows * count);
  evaluator.evaluate(widen(scaled, evaluator.columns), (sumOf, row) => {
    for (let m = 0; m < count; m++) values[row * count + m] = sumOf(m);
  });
  return wrapRows(values, count);
}

/** What turns decision values into labels. */
export type Voting<L extends Label> = Pick<SvmModel<L>, "type" | "classes" | "precedence"> & {
  readonly machines: readonly Sides[];
};

function winner(scores: ArrayLike<number>, precedence: readonly number[]): number {
  let best = precedence[0];
  for (const other of precedence) if (scores[other] > scores[best]) best = other;
  return best;
}

/** The label that each row of decision values votes for. */
export function vote<L extends Label>(
  { type, classes, precedence, machines }: Voting<L>,
  { data, shape }: Rows<Float64Array>,
): L[] {
  if (classes.length === 0)
    return Array.from(data, (value) => (type !== "one-class" ? value : value > 0 ? 1 : -1) as L);
  const scores = new Float64Array(classes.length);
  const labels: L[] = [];
  for (let row = 0, at = 0; row < shape[0]; row++) {
    scores.fill(0);
    for (const { positive, negative } of machines) {
      const value = data[at++];
      if (negative < 0) scores[positive] = value;
      else scores[value > 0 ? positive : negative]++;
    }
    labels.push(classes[winner(scores, precedence)]);
  }
  return labels;
}

/**
 * The probability of each class (column, in the order of `classes`) for each row.
 * @throws If the model is not calibrated; and as `decisionValues` does.
 */
export function predictProbabilities(model: SvmModel, vectors: Matrix): Rows<Float64Array> {
  const { calibration, machines, classes } = model;
  if (!calibration) throw new TypeError("The model has no probabilities: calibrate it first.");
  const decisions = decisionValues(model, vectors);
  const probabilities = wrapRows(new Float64Array(decisions.shape[0] * classes.length), classes.length);
  for (let row = 0; row < decisions.shape[0]; row++)
    couple(machines, calibration, rowOf(decisions, row), rowOf(probabilities, row));
  return probabilities;
}

/**
 * A label for each row: its class, a regression's value, or 1 inside and −1 outside a one-class SVM. A calibrated model
 * gives the most probable class.
 * @throws As `decisionValues` does.
 */
export function predict<L extends Label>(model: SvmModel<L>, vectors: Matrix): L[] {
  if (!model.calibration) return vote(model, decisionValues(model, vectors));
  const probabilities = predictProbabilities(model, vectors);
  return Array.from(
    { length: probabilities.shape[0] },
    (_, row) => model.classes[winner(rowOf(probabilities, row), model.precedence)],
  );
}

/**
 * A machine as an expansion, positive on its `positive` class. It keeps the model's scaler.
 * @param index Which machine. It may be left out if there is only one.
 * @throws RangeError if there is no such machine, or there are several and none is named.
 */
export function toExpansion({ kernel, vectors, machines, scaler }: SvmModel, index?: number): Expansion {
  const machine = machines[index ?? (machines.length === 1 ? 0 : -1)];
  if (!machine)
    throw new RangeError(
      `The model has ${machines.length} machines: name one from 0 to ${machines.length - 1}.`,
    );
  return {
    kernel,
    vectors: pickVectors(vectors, machine.support),
    weights: machine.weights,
    bias: machine.bias,
    ...(scaler && { scaler }),
  };
}
