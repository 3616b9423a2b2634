import { demand } from "@svmface/checks";
import { checkEach, toExampleWeights } from "./checks.js";
import { logistic } from "./coupling.js";
import { amendModel, countMachines, packedOf, sidesIn } from "./machines.js";
import type { Label, Sigmoid, SvmModel } from "./model.js";
import type { TrainingData } from "./options.js";
import { decisionValues } from "./predict.js";
import { labelsOf } from "./tables/records.js";
import type { CrossValidation } from "./validate.js";

/** The logistic curve from a score to the chance of being positive: Platt's sigmoid, by Newton's method with backtracking (Lin, Lin and Weng, 2007). */
export function fitSigmoid(
  values: readonly number[],
  positive: readonly boolean[],
  weights: readonly number[] = values.map(() => 1),
): Sigmoid {
  const positives = positive.filter(Boolean).length;
  const negatives = positive.length - positives;
  // Targets short of 0 and 1 keep the slope finite when the classes separate.
  const targets = positive.map((is) => (is ? (positives + 1) / (positives + 2) : 1 / (negatives + 2)));
  const lossOf = ({ slope, intercept }: Sigmoid) =>
    values.reduce((sum, value, i) => {
      const z = slope * value + intercept;
      return sum + weights[i] * (Math.max(z, 0) + Math.log1p(Math.exp(-Math.abs(z))) - targets[i] * z);
    }, 0);

  let best = { slope: 0, intercept: Math.log((positives + 1) / (negatives + 1)) };
  for (let round = 0; round < 100; round++) {
    let [bySlope, byIntercept, slopeSlope, mixed, interceptIntercept] = [0, 0, 1e-12, 0, 1e-12];
    values.forEach((value, i) => {
      const p = logistic(best.slope * value + best.intercept);
      const [error, curvature] = [weights[i] * (p - targets[i]), weights[i] * p * (1 - p)];
      bySlope += error * value;
      byIntercept += error;
      slopeSlope += curvature * value * value;
      mixed += curvature * value;
      interceptIntercept += curvature;
    });
    const determinant = slopeSlope * interceptIntercept - mixed * mixed;
    const stepped = (size: number) => ({
      slope: best.slope - (size * (interceptIntercept * bySlope - mixed * byIntercept)) / determinant,
      intercept: best.intercept - (size * (slopeSlope * byIntercept - mixed * bySlope)) / determinant,
    });
    const loss = lossOf(best);
    let size = 1;
    while (size > 1e-6 && !(lossOf(stepped(size)) < loss - 1e-10)) size /= 2;
    if (size <= 1e-6) break;
    best = stepped(size);
  }
  return best;
}

/** Examples that the model was not trained on; or the result of `crossValidate` with the model's data and options. */
export type HeldOut<L extends Label> = (
  | TrainingData<L>
  | Pick<CrossValidation<L>, "labels" | "decisions">
) & {
  /** How much each example counts, besides its class's weight in the model. Default 1. */
  readonly exampleWeights?: ArrayLike<number>;
};

function readHeldOut<L extends Label>(model: SvmModel<L>, heldOut: HeldOut<L>) {
  if (typeof heldOut !== "object" || heldOut === null)
    throw new TypeError(
      "Expected { vectors, labels } that the model has not seen, or the result of crossValidate.",
    );
  if ("decisions" in heldOut) return heldOut;
  if (!("records" in heldOut))
    return { labels: heldOut.labels, decisions: decisionValues(model, heldOut.vectors) };
  const { records, label = model.labelColumn } = heldOut;
  return { labels: labelsOf<L>(records, label), decisions: decisionValues(model, records) };
}

/**
 * A copy of a classifier that also gives probabilities, and predicts the most probable class. Examples count by the
 * model's class weights, so a class that was favoured in training stays favoured.
 * @throws If it is no classifier, a label is not one of its classes, or a class has no example.
 * @example
 * const calibrated = calibrate(await trainSvm(data, options), await crossValidate(data, options));
 */
export function calibrate<L extends Label>(model: SvmModel<L>, heldOut: HeldOut<L>): SvmModel<L> {
  const packed = packedOf(model);
  const { classes, classWeights } = model;
  demand(classes.length > 0, "The model's type", model.type, "a classifier to be calibrated");
  const { labels, decisions } = readHeldOut(model, heldOut);
  const [rows, columns] = decisions.shape;
  const count = countMachines(packed);
  demand(columns === count, "The number of columns in decisions", columns, `${count}, one for each machine`);
  const members = new Map(classes.map((label): [L, number[]] => [label, []]));
  checkEach("labels", labels, rows, "one of the model's classes", (label) => members.has(label));
  const weights = toExampleWeights(heldOut.exampleWeights, rows);
  for (let row = 0; row < rows; row++) if (weights[row] > 0) members.get(labels[row])?.push(row);
  const groups = [...members.values()];
  for (const [position, group] of groups.entries()) {
    if (group.length === 0)
      throw new RangeError(
        `No label is ${JSON.stringify(classes[position])}, but calibration needs every class.`,
      );
    for (const row of group) weights[row] *= classWeights?.[position] ?? 1;
  }
  const sidesOf = sidesIn(packed);
  const calibration = Array.from({ length: count }, (_, index) => {
    const { positive, negative } = sidesOf(index);
    const own = negative < 0 ? groups.flat() : [...groups[negative], ...groups[positive]];
    return fitSigmoid(
      own.map((row) => decisions.data[row * columns + index]),
      own.map((row) => labels[row] === classes[positive]),
      own.map((row) => weights[row]),
    );
  });
  return amendModel(model, { calibration });
}
