import { addScaled, dot } from "./algebra.js";

const NEWTON_STEPS = 8;
/** Keeps the weights finite when the classes can be separated, and the kernel values' rounding from mattering. */
const RIDGE = 1e-8;

/** Solves A x = b by Cholesky's method, given the rows of A up to its diagonal. It overwrites both. */
function solve(lower: Float64Array[], b: Float64Array): Float64Array {
  lower.forEach((row, i) => {
    for (let j = 0; j < i; j++) row[j] = (row[j] - dot(row.subarray(0, j), lower[j])) / lower[j][j];
    const left = row.subarray(0, i);
    row[i] = Math.sqrt(Math.max(row[i] - dot(left, left), RIDGE));
    b[i] = (b[i] - dot(left, b)) / row[i];
  });
  for (let i = lower.length - 1; i >= 0; i--) {
    b[i] /= lower[i][i];
    addScaled(b, -b[i], lower[i].subarray(0, i));
  }
  return b;
}

/** Logistic regression by Newton's method, in which each class counts the same. There is no bias but a constant feature. */
export function fitLogistic(
  positives: readonly Float64Array[],
  negatives: readonly Float64Array[],
): Float64Array {
  const weights = new Float64Array(positives[0].length);
  for (let step = 0; step < NEWTON_STEPS; step++) {
    const gradient = weights.map((weight) => RIDGE * weight);
    const hessian = Array.from(weights, (_, i) => new Float64Array(i + 1).fill(RIDGE, i));
    [negatives, positives].forEach((examples, label) => {
      for (const features of examples) {
        const chance = 1 / (1 + Math.exp(-dot(weights, features)));
        addScaled(gradient, (chance - label) / examples.length, features);
        const curvature = (chance * (1 - chance)) / examples.length;
        for (let i = 0; i < hessian.length; i++) {
          const [row, factor] = [hessian[i], curvature * features[i]];
          for (let j = 0; j <= i; j++) row[j] += factor * features[j];
        }
      }
    });
    addScaled(weights, -1, solve(hessian, gradient));
  }
  return weights;
}
