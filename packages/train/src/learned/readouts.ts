// The layers make each read-out a linear function of the features. A cascade has only Gaussian kernels, but under a very
// small gamma the difference of two is linear: k(x, c + d) − k(x, c − d) ≈ 4 · gamma · exp(−gamma · ‖d‖²) · d·(x − c).
import type { Rows } from "@svmface/kernel";
import { bankSize, type Cascade, wholeRegion } from "@svmface/rsv-cascade/internal";
import { Matrix, solve } from "ml-matrix";

/** The length of d. It is long, so that rounding it to whole numbers changes little. */
const REACH = 2000;
/** With this gamma, features as far from their mean as 500 change a read-out's gain by under 1%. */
const GAMMA = 3e-8;
/** Keeps the system solvable where a feature never varies. */
const RIDGE = 0.1;

/** The least-squares slopes of one target, then its value at `centre`. Rows in which it is NaN are left out. */
function fitLine(
  { data, shape: [count, width] }: Rows,
  centre: Float64Array,
  targetOf: (row: number) => number,
): number[] {
  const size = width + 1;
  const [gram, right, row] = [
    new Float64Array(size * size),
    new Float64Array(size),
    new Float64Array(size).fill(1),
  ];
  for (let at = 0; at < count; at++) {
    const target = targetOf(at);
    if (Number.isNaN(target)) continue;
    for (let i = 0; i < width; i++) row[i] = data[at * width + i] - centre[i];
    for (let i = 0; i < size; i++) {
      right[i] += row[i] * target;
      for (let j = 0; j < size; j++) gram[i * size + j] += row[i] * row[j];
    }
  }
  const system = Matrix.from1DArray(size, size, [...gram]).add(Matrix.eye(size).mul(RIDGE));
  return solve(system, Matrix.columnVector([...right])).to1DArray();
}

/** The cascade with a read-out for each column of `targets`, and the two vectors that each needs. */
export function addReadouts(cascade: Cascade, features: Rows, targets: Rows): Cascade {
  const [[count, width], [, readoutCount]] = [features.shape, targets.shape];
  const sums = new Float64Array(width);
  for (let i = 0; i < count * width; i++) sums[i % width] += features.data[i];
  const centre = sums.map((sum) => Math.round(sum / count));
  const first = cascade.banks.reduce((sum, bank) => sum + bankSize(bank, cascade.shape), 0);
  const size = first + 2 * readoutCount;
  const vectors = new Float32Array(2 * readoutCount * width);

  const readouts = Array.from({ length: readoutCount }, (_, readout) => {
    const slopes = fitLine(features, centre, (row) => targets.data[row * readoutCount + readout]);
    const bias = slopes.pop() as number;
    const steepness = Math.hypot(...slopes);
    const reach = slopes.map((slope) => Math.round((REACH * slope) / steepness) || 0);
    vectors.set(
      [1, -1].flatMap((sign) => reach.map((value, i) => centre[i] + sign * value)),
      2 * readout * width,
    );
    const weight = steepness / (4 * GAMMA * REACH * Math.exp(-GAMMA * REACH ** 2));
    const weights = new Float32Array(size);
    weights.set([weight, -weight], first + 2 * readout);
    return { weights, bias };
  });

  // A cascade's last stage reads all its vectors.
  const stages = cascade.stages.map((stage, index) =>
    index < cascade.stages.length - 1
      ? stage
      : { ...stage, weights: new Float32Array(size).map((_, i) => stage.weights[i] ?? 0) },
  );
  const bank = { region: wholeRegion(cascade.shape), gamma: GAMMA, vectors };
  return { shape: cascade.shape, banks: [...cascade.banks, bank], stages, readouts };
}
