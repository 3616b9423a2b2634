import {
  createRandom,
  type Expansion,
  evaluateExpansion,
  type GaussianKernel,
  pickRows,
  type Random,
  type Rows,
  rowOf,
  toRows,
  wrapRows,
} from "@svmface/kernel";
import { addScaled } from "./algebra.js";
import { type Basis, weightsOf } from "./basis.js";
import { createField, type Field, fieldModule, type Point } from "./field.js";

export type GaussianExpansion = Expansion<GaussianKernel>;

/** The bias of an approximation is fitted on this many support vectors. */
const BIAS_SAMPLE = 1024;

/** An SVM, prepared for being approximated. */
export interface Target {
  readonly kernel: GaussianKernel;
  /** The support vectors. */
  readonly points: readonly Point[];
  readonly random: Random;
  /** The SVM's sum, without its bias. */
  readonly field: Field;
  /** Runs `work` on the field of a basis under its least-squares weights. */
  withField<Result>(basis: Basis, work: (field: Field) => Result): Result;
  toPoints(vectors: Rows): Point[];
  toVectors(points: readonly Point[]): Rows<Float64Array>;
  /** The basis with its least-squares weights, and the bias that matches the SVM on average near its boundary. */
  toExpansion(basis: Basis): GaussianExpansion;
}

const mean = (values: Float64Array) => values.reduce((sum, value) => sum + value, 0) / values.length;

function checkedRows(svm: Expansion): Rows {
  if (svm.kernel.type !== "gaussian") {
    throw new TypeError(`A reduced set needs a Gaussian kernel, but this one is "${svm.kernel.type}".`);
  }
  if (!(svm.kernel.gamma > 0)) throw new RangeError(`gamma must be positive, but is ${svm.kernel.gamma}.`);
  const rows = toRows(svm.vectors);
  if (rows.shape[0] === 0) throw new RangeError("The SVM has no support vectors.");
  if (rows.shape[0] !== svm.weights.length) {
    throw new RangeError(`The SVM has ${rows.shape[0]} vectors but ${svm.weights.length} weights.`);
  }
  if (!rows.data.every(Number.isFinite) || !svm.weights.every(Number.isFinite)) {
    throw new RangeError("The SVM holds a value that is not a finite number.");
  }
  return rows;
}

export function createTarget(svm: GaussianExpansion, seed = 0): Target {
  const rows = checkedRows(svm);
  const { kernel } = svm;
  const [count, dimension] = rows.shape;
  const random = createRandom(seed);
  // Solvers list one class and then the other. Mixed, the float32 partial sums stay small.
  const order = random.permutation(count);
  const shuffled = pickRows(rows, order);

  // Centred, the points keep their distances in float32 whatever the offset of the data.
  const centre = new Float64Array(dimension);
  for (let i = 0; i < count; i++) addScaled(centre, 1 / count, Float64Array.from(rowOf(rows, i)));
  const scale = Math.sqrt(kernel.gamma);
  const toPoints = (vectors: Rows) =>
    Array.from({ length: vectors.shape[0] }, (_, i) => {
      const row = rowOf(vectors, i);
      return new Float32Array(dimension).map((_, d) => (row[d] - centre[d]) * scale);
    });
  const toVectors = (points: readonly Point[]) => {
    const vectors = wrapRows(new Float64Array(points.length * dimension), dimension);
    for (const [i, point] of points.entries())
      vectors.data.set(addScaled(centre.slice(), 1 / scale, point), i * dimension);
    return vectors;
  };

  const points = toPoints(shuffled);
  const weights = Float64Array.from(order, (i) => svm.weights[i]);
  const workspace = fieldModule.instantiate();
  const sample = pickRows(rows, order.subarray(0, BIAS_SAMPLE));
  const meanScore = mean(evaluateExpansion(svm, sample));

  return {
    kernel,
    points,
    random,
    toPoints,
    toVectors,
    field: createField(workspace, dimension, points, weights),
    withField: (basis, work) =>
      workspace.scoped(() => work(createField(workspace, dimension, pointsOf(basis), weightsOf(basis)))),
    toExpansion(basis) {
      const unbiased = { kernel, vectors: toVectors(pointsOf(basis)), weights: weightsOf(basis), bias: 0 };
      return { ...unbiased, bias: meanScore - mean(evaluateExpansion(unbiased, sample)) };
    },
  };
}

export const pointsOf = (basis: Basis): Point[] => basis.map((member) => member.point);
