import { demand, demandCount } from "@svmface/checks";
import {
  createRandom,
  type Expansion,
  evaluateExpansion,
  type GaussianKernel,
  type Matrix,
  pickRows,
  type Random,
  type Rows,
  rowOf,
  toRows,
  wrapRows,
} from "@svmface/kernel";
import { centreOf, checkKernel, shapeOf, toVectors } from "@svmface/kernel/internal";
import { addScaled } from "./algebra.js";
import { type Basis, weightsOf } from "./basis.js";
import { createField, type Field, fieldModule, type Point } from "./field.js";

export type GaussianExpansion = Expansion<GaussianKernel>;

/** The bias of an approximation is fitted on this many support vectors. */
const BIAS_SAMPLE = 1024;
/** Even sparse vectors are held as dense float32, and this many values take 1 GiB. */
const MAX_VALUES = 2 ** 28;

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
  /** @throws RangeError, calling them `name`, unless there are vectors, finite and as long as the SVM's. */
  toPoints(vectors: Matrix, name: string): Point[];
  fromPoints(points: readonly Point[]): Rows<Float64Array>;
  /** The basis with its least-squares weights, and the bias that matches the SVM on average near its boundary. */
  toExpansion(basis: Basis): GaussianExpansion;
}

const mean = (values: Float64Array) => values.reduce((sum, value) => sum + value, 0) / values.length;

/** @throws RangeError unless this is an expansion with a Gaussian kernel, and a finite weight for each vector. */
export function checkedSvm(svm: Expansion): GaussianExpansion {
  if (!(svm?.kernel && svm.vectors && svm.weights?.length >= 0)) {
    throw new RangeError(
      "The SVM must be an expansion of kernel, vectors, weights and bias. " +
        "toExpansion makes one of a trained model, and JSON does not keep one.",
    );
  }
  const { kernel, vectors, weights, bias } = svm;
  const [count, dimension] = shapeOf(vectors);
  demand(kernel.type === "gaussian", "kernel.type", kernel.type, '"gaussian"');
  checkKernel(kernel, dimension);
  demand(weights.length === count, "The number of weights", weights.length, `that of the vectors, ${count}`);
  for (const weight of weights) demand(Number.isFinite(weight), "A weight", weight, "a finite number");
  demand(Number.isFinite(bias), "The bias", bias, "a finite number");
  return { ...svm, kernel };
}

function checkedRows(matrix: Matrix, name: string): Rows {
  const [count, dimension] = shapeOf(matrix);
  demandCount(`The number of ${name}`, count);
  demand(
    count * dimension <= MAX_VALUES,
    `The size of the ${name}`,
    `${count} × ${dimension}`,
    "at most 2²⁸ values, zeros included",
  );
  return toRows(toVectors(matrix, name));
}

export function createTarget(svm: Expansion, seed = 0): Target {
  const { kernel } = checkedSvm(svm);
  const rows = checkedRows(svm.vectors, "support vectors");
  const [count, dimension] = rows.shape;
  const random = createRandom(seed);
  // Solvers list one class and then the other. Mixed, the float32 partial sums stay small.
  const order = random.permutation(count);

  // Centred, the points keep their distances in float32 whatever the offset of the data.
  const centre = centreOf(rows);
  const scale = Math.sqrt(kernel.gamma);
  function toPoints(matrix: Matrix, name: string): Point[] {
    const vectors = checkedRows(matrix, name);
    demand(
      vectors.shape[1] === dimension,
      `The length of the ${name}`,
      vectors.shape[1],
      `the SVM's, ${dimension}`,
    );
    return Array.from({ length: vectors.shape[0] }, (_, i) => {
      const row = rowOf(vectors, i);
      const point = new Float32Array(dimension);
      for (let d = 0; d < dimension; d++) point[d] = (row[d] - centre[d]) * scale;
      return point;
    });
  }
  const fromPoints = (points: readonly Point[]) => {
    const vectors = wrapRows(new Float64Array(points.length * dimension), dimension);
    for (const [i, point] of points.entries())
      vectors.data.set(addScaled(centre.slice(), 1 / scale, point), i * dimension);
    return vectors;
  };

  const points = toPoints(pickRows(rows, order), "support vectors");
  const weights = Float64Array.from(order, (i) => svm.weights[i]);
  const workspace = fieldModule.instantiate();
  const sample = pickRows(rows, order.subarray(0, BIAS_SAMPLE));
  // Support vectors and reduced ones are both already scaled.
  const { scaler, ...unscaled } = svm;
  const meanScore = mean(evaluateExpansion(unscaled, sample));

  return {
    kernel,
    points,
    random,
    toPoints,
    fromPoints,
    field: createField(workspace, dimension, points, weights),
    withField: (basis, work) =>
      workspace.scoped(() => work(createField(workspace, dimension, pointsOf(basis), weightsOf(basis)))),
    toExpansion(basis) {
      const unbiased = { kernel, vectors: fromPoints(pointsOf(basis)), weights: weightsOf(basis), bias: 0 };
      return {
        ...unbiased,
        bias: meanScore - mean(evaluateExpansion(unbiased, sample)),
        ...(scaler && { scaler }),
      };
    },
  };
}

export const pointsOf = (basis: Basis): Point[] => basis.map((member) => member.point);
