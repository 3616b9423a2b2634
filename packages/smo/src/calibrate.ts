import { demand } from "@svmface/checks";
import type { Matrix, Rows } from "@svmface/kernel";
import { checkEach } from "./checks.js";
import { logistic } from "./coupling.js";
import type { Label, Sigmoid, SvmModel } from "./model.js";
import { decisionValues } from "./predict.js";

/** The logistic curve from a score to the chance of being positive: Platt's sigmoid, by Newton's method with backtracking (Lin, Lin and Weng, 2007). */
export function fitSigmoid(values: readonly number[], positive: readonly boolean[]): Sigmoid {
  const positives = positive.filter(Boolean).length;
  const negatives = positive.length - positives;
  // Targets short of 0 and 1 keep the slope finite when the classes separate.
  const targets = positive.map((is) => (is ? (positives + 1) / (positives + 2) : 1 / (negatives + 2)));
  const lossOf = ({ slope, intercept }: Sigmoid) =>
    values.reduce((sum, value, i) => {
      const z = slope * value + intercept;
      return sum + Math.max(z, 0) + Math.log1p(Math.exp(-Math.abs(z))) - targets[i] * z;
    }, 0);

  let best = { slope: 0, intercept: Math.log((positives + 1) / (negatives + 1)) };
  for (let round = 0; round < 100; round++) {
    let [bySlope, byIntercept, slopeSlope, mixed, interceptIntercept] = [0, 0, 1e-12, 0, 1e-12];
    values.forEach((value, i) => {
      const p = logistic(best.slope * value + best.intercept);
      bySlope += (p - targets[i]) * value;
      byIntercept += p - targets[i];
      slopeSlope += p * (1 - p) * value * value;
      mixed += p * (1 - p) * value;
      interceptIntercept += p * (1 - p);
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
export type HeldOut<L extends Label> = { readonly labels: ArrayLike<L> } & (
  | { readonly vectors: Matrix }
  | { readonly decisions: Rows<Float64Array> }
);

/**
 * A copy of a classifier that also gives probabilities, and predicts the most probable class.
 * @throws If it is no classifier, a label is not one of its classes, or a class has no example.
 */
export function calibrate<L extends Label>(model: SvmModel<L>, heldOut: HeldOut<L>): SvmModel<L> {
  const { classes, machines } = model;
  demand(classes.length > 0, "The model's type", model.type, "a classifier to be calibrated");
  const { data, shape } = "decisions" in heldOut ? heldOut.decisions : decisionValues(model, heldOut.vectors);
  demand(
    shape[1] === machines.length,
    "The number of columns in decisions",
    shape[1],
    `${machines.length}, one for each machine`,
  );
  checkEach("labels", heldOut.labels, shape[0], "one of the model's classes", (label) =>
    classes.includes(label),
  );
  const positions = Array.from(heldOut.labels, (label) => classes.indexOf(label));
  const absent = classes.findIndex((_, i) => !positions.includes(i));
  if (absent >= 0)
    throw new RangeError(
      `No label is ${JSON.stringify(classes[absent])}, but calibration needs every class.`,
    );
  const calibration = machines.map(({ positive, negative }, m) => {
    const rows = [...positions.keys()].filter(
      (row) => negative < 0 || positions[row] === positive || positions[row] === negative,
    );
    return fitSigmoid(
      rows.map((row) => data[row * shape[1] + m]),
      rows.map((row) => positions[row] === positive),
    );
  });
  return { ...model, calibration };
}
