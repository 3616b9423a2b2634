import { demand } from "@svmface/checks";
import {
  createRandom,
  type Expansion,
  evaluateExpansion,
  type GaussianKernel,
  pickRows,
  type Random,
} from "@svmface/kernel";
import { checkKernel, shapeOf } from "@svmface/kernel/internal";
import { type Basis, weightsOf } from "./basis.js";
import { createField, type Field, type FieldWorkspace, fieldModule, type Point } from "./field.js";
import { checkedRows, createFrame, type Frame } from "./frame.js";

export type GaussianExpansion = Expansion<GaussianKernel>;

/** The bias of an approximation is fitted on this many support vectors. */
const BIAS_SAMPLE = 1024;

/** A sum of Gaussians that is to be approximated. */
export interface Goal {
  /** The sum, without any bias. */
  readonly field: Field;
  /** Runs `work` on the field of a basis under its least-squares weights. */
  withField<Result>(basis: Basis, work: (field: Field) => Result): Result;
}

/** An SVM, prepared for being approximated. */
export interface Target extends Goal, Frame {
  readonly kernel: GaussianKernel;
  /** The support vectors. */
  readonly points: readonly Point[];
  readonly random: Random;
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

/** The goal lives in `workspace`, until the current scope ends. */
export function createGoal(
  workspace: FieldWorkspace,
  points: readonly Point[],
  weights: ArrayLike<number>,
): Goal {
  const dimension = points[0].length;
  return {
    field: createField(workspace, dimension, points, weights),
    withField: (basis, work) =>
      workspace.scoped(() => work(createField(workspace, dimension, pointsOf(basis), weightsOf(basis)))),
  };
}

export function createTarget(svm: Expansion, seed = 0): Target {
  const { kernel } = checkedSvm(svm);
  const rows = checkedRows(svm.vectors, "support vectors");
  const [count] = rows.shape;
  const random = createRandom(seed);
  // Solvers list one class and then the other. Mixed, the float32 partial sums stay small.
  const order = random.permutation(count);

  const { toPoints, fromPoints } = createFrame(kernel, rows);
  const points = toPoints(pickRows(rows, order), "support vectors");
  const weights = Float64Array.from(order, (i) => svm.weights[i]);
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
    ...createGoal(fieldModule.instantiate(), points, weights),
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
