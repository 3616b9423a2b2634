import { type Expansion, type Matrix, type Rows, rowOf } from "@svmface/kernel";
import {
  applyScaler,
  createEvaluator,
  createSignEvaluator,
  type Evaluator,
  isSparse,
  pickVectors,
  type SumOf,
  sumAt,
  toSparse,
  toVectors,
  type Vectors,
  zeroRows,
} from "@svmface/kernel/internal";
import { createCoupling } from "./coupling.js";
import { packedOf } from "./machines.js";
import type { Label, SvmModel } from "./model.js";
import { kernelToEvaluate } from "./precomputed.js";
import { demandSameWords } from "./tables/encoding.js";
import { areRecords, encodeRecords, type Records } from "./tables/records.js";
import { createVoter, highest, toLabels } from "./vote.js";

/** What a model predicts on: a matrix; or records, if it was trained on a table with named columns. */
export type Inputs = Matrix | Records;

const evaluators = new WeakMap<SvmModel, { columns: number; values: Evaluator; signs: Evaluator }>();

/** The same rows with zeros added on the right. */
export const widen = (vectors: Vectors, columns: number): Vectors =>
  vectors.shape[1] === columns ? vectors : { ...toSparse(vectors), shape: [vectors.shape[0], columns] };

/** The inputs as checked rows, before any scaling. */
export function toQueries(model: SvmModel, inputs: Inputs): Vectors {
  packedOf(model);
  if (areRecords(inputs)) return toVectors(encodeRecords(inputs, model));
  demandSameWords(inputs, model);
  const queries = toVectors(inputs);
  const [rows, width] = queries.shape;
  const expected = model.vectors.shape[1];
  // The rows of a precomputed kernel may go on past the last support vector, where a LIBSVM model ends.
  const fits = width === expected || (model.kernel.type === "precomputed" && width > expected);
  if (fits || rows === 0 || isSparse(queries)) return queries;
  throw new RangeError(`Row 0 of vectors has ${width} values, but the model takes ${expected}.`);
}

/** The rows as the kernel sees them: scaled, and at least as wide as the model's. */
export function scaleFor({ vectors, scaler }: SvmModel, queries: Vectors): Vectors {
  const wide = widen(queries, Math.max(queries.shape[1], vectors.shape[1]));
  return scaler ? applyScaler(scaler, wide) : wide;
}

function evaluate(
  model: SvmModel,
  queries: Vectors,
  needed: "values" | "signs",
  visit: (sumOf: SumOf, row: number) => void,
): void {
  if (queries.shape[0] === 0) return;
  const scaled = scaleFor(model, queries);
  const columns = scaled.shape[1];
  let evaluator = evaluators.get(model);
  if (!evaluator || evaluator.columns < columns) {
    const kernel = kernelToEvaluate(model.kernel);
    const [vectors, { sums }] = [widen(model.vectors, columns), packedOf(model)];
    const values = createEvaluator(kernel, vectors, sums);
    evaluator = { columns, values, signs: createSignEvaluator(kernel, vectors, sums, values) };
    evaluators.set(model, evaluator);
  }
  evaluator[needed](widen(scaled, evaluator.columns), visit);
}

/**
 * The value of each machine (column) on each row. With two classes there is one column, positive on the later class.
 * Sparse rows may be of any width, as a sparse file does not state its own: what either side lacks is 0.
 * @throws RangeError if dense rows have the wrong width, a value is not finite, or the result would pass 2²⁸ values.
 */
export function decisionValues(model: SvmModel, vectors: Inputs): Rows<Float64Array> {
  const queries = toQueries(model, vectors);
  const count = packedOf(model).sums.biases.length;
  const decisions = zeroRows(queries.shape[0], count, "the decision values");
  const { data } = decisions;
  evaluate(model, queries, "values", (sumOf, row) => {
    for (let index = 0; index < count; index++) data[row * count + index] = sumOf(index);
  });
  return decisions;
}

/**
 * The probability of each class (column, in the order of `classes`) for each row.
 * @throws If the model is not calibrated; and as `decisionValues` does.
 */
export function predictProbabilities(model: SvmModel, vectors: Inputs): Rows<Float64Array> {
  const queries = toQueries(model, vectors);
  if (!model.calibration) throw new TypeError("The model has no probabilities: calibrate it first.");
  const couple = createCoupling(packedOf(model), model.calibration);
  const probabilities = zeroRows(queries.shape[0], model.classes.length, "the probabilities");
  evaluate(model, queries, "values", (sumOf, row) => couple(sumOf, rowOf(probabilities, row)));
  return probabilities;
}

/** For each row, its class's position, or its decision value if there are no classes. */
export function votesOf(model: SvmModel, queries: Vectors): Float64Array {
  const { calibration, classes, precedence } = model;
  const layout = packedOf(model);
  let vote = createVoter(layout, precedence);
  if (calibration) {
    const couple = createCoupling(layout, calibration);
    const probabilities = new Float64Array(classes.length);
    vote = (sumOf) => {
      couple(sumOf, probabilities);
      return highest((position) => probabilities[position], precedence);
    };
  }
  const votes = new Float64Array(queries.shape[0]);
  const bySigns = !(calibration || layout.againstAll || model.type.endsWith("svr"));
  evaluate(model, queries, bySigns ? "signs" : "values", (sumOf, row) => {
    votes[row] = vote(sumOf);
  });
  return votes;
}

/**
 * A label for each row: its class, a regression's value, or 1 inside and −1 outside a one-class SVM. A calibrated model
 * gives the most probable class.
 * @throws RangeError if dense rows have the wrong width, or a value is not finite.
 * @example
 * predict(model, [[0.5], [5.5]]); // ["low", "high"]
 */
export function predict<L extends Label>(model: SvmModel<L>, vectors: Inputs): L[] {
  return toLabels(model, votesOf(model, toQueries(model, vectors)));
}

/**
 * A machine as an expansion, positive on its `positive` class. It keeps the model's scaler, so it takes the same rows.
 * @param index Which machine. It may be left out if there is only one.
 * @throws RangeError if there is no such machine, or there are several and none is named.
 * @example
 * const small = await reduce(toExpansion(model), { size: 20 });
 */
export function toExpansion(model: SvmModel, index?: number): Expansion {
  const { sums } = packedOf(model);
  const count = sums.biases.length;
  const chosen = index ?? (count === 1 ? 0 : -1);
  if (sums.biases[chosen] === undefined)
    throw new RangeError(`The model has ${count} machines: name one from 0 to ${count - 1}.`);
  const { kernel, vectors, scaler } = model;
  const { support, weights, bias } = sumAt(sums, chosen);
  return {
    kernel: kernelToEvaluate(kernel),
    vectors: pickVectors(vectors, support),
    weights,
    bias,
    ...(scaler && { scaler }),
  };
}
