// The lines that LIBSVM's programs print, which people's scripts read.
import type { Label, SvmModel, SvmType } from "@svmface/smo";
import {
  libsvmPlaces,
  type PackedFits,
  reportAt,
  type Sides,
  sidesIn,
  type Training,
} from "@svmface/smo/internal";

/** Six significant digits, like C's %g. */
export const brief = (value: number): string => String(Number(value.toPrecision(6)));

export const isRegression = (type: SvmType): boolean => type === "epsilon-svr" || type === "nu-svr";

/** What a fit's weights come to under the other formulation. LIBSVM has no nu for classes of unequal weight. */
function describeEquivalent(
  { formulation, members, targets, kept }: Training,
  sides: Sides,
  fits: PackedFits,
  index: number,
): string[] {
  const { C, epsilon } = reportAt(fits, index);
  if (C !== undefined) return [`C = ${C.toFixed(6)}`];
  if (epsilon !== undefined) return [`epsilon = ${epsilon.toFixed(6)}`];
  const [one = 1, other = 1] = [kept.classWeights?.[sides.positive], kept.classWeights?.[sides.negative]];
  if (formulation.type === "one-class" || one !== other) return [];
  const examples =
    sides.negative < 0 ? targets.length : members[sides.positive].length + members[sides.negative].length;
  let size = 0;
  for (let k = fits.starts[index]; k < fits.starts[index + 1]; k++) size += Math.abs(fits.weights[k]);
  return [`nu = ${(size / (formulation.C * one * examples)).toFixed(6)}`];
}

export function describeTraining(training: Training, fits: PackedFits): string[] {
  const { starts, support, biases } = fits;
  const [sidesOf, placeOf] = [sidesIn(training), libsvmPlaces(training.precedence)];
  const blocks = new Array<string[]>(biases.length);
  for (let i = 0; i < biases.length; i++) {
    const { iterations, objective, bounded } = reportAt(fits, i);
    const { index, sign } = placeOf(sidesOf(i));
    blocks[index] = [
      `optimization finished, #iter = ${iterations}`,
      ...describeEquivalent(training, sidesOf(i), fits, i),
      `obj = ${objective.toFixed(6)}, rho = ${(-sign * biases[i]).toFixed(6)}`,
      `nSV = ${starts[i + 1] - starts[i]}, nBSV = ${bounded}`,
    ];
  }
  const used = new Uint8Array(training.targets.length);
  for (let k = 0; k < support.length; k++) used[support[k]] = 1;
  return [
    ...blocks.flat(),
    ...(training.classCount > 0 ? [`Total nSV = ${used.filter(Boolean).length}`] : []),
  ];
}

/** @param gap svm-train puts a space before the number, and svm-predict none. */
export function describeErrorScale({ errorScale }: SvmModel, gap: string): string[] {
  if (errorScale === undefined) return [];
  return [
    "Prob. model for test data: target value = predicted value + z,",
    `z: Laplace distribution e^(-|z|/sigma)/(2sigma),sigma=${gap}${brief(errorScale)}`,
  ];
}

const countCorrect = (predictions: readonly Label[], labels: readonly Label[]) =>
  predictions.filter((label, i) => String(label) === String(labels[i])).length;

function describeRegression(predictions: readonly Label[], labels: readonly Label[]): string[] {
  const mean = (term: (x: number, y: number) => number) =>
    predictions.reduce<number>((sum, x, i) => sum + term(Number(x), Number(labels[i])), 0) / labels.length;
  const [meanX, meanY] = [mean((x) => x), mean((_, y) => y)];
  const covariance = mean((x, y) => (x - meanX) * (y - meanY));
  const variances = mean((x) => (x - meanX) ** 2) * mean((_, y) => (y - meanY) ** 2);
  return [
    `Mean squared error = ${brief(mean((x, y) => (x - y) ** 2))}`,
    `Squared correlation coefficient = ${brief(covariance ** 2 / variances)}`,
  ];
}

export function describePredictions(
  type: SvmType,
  predictions: readonly Label[],
  labels: readonly Label[],
): string[] {
  if (isRegression(type))
    return describeRegression(predictions, labels).map((line) => `${line} (regression)`);
  const correct = countCorrect(predictions, labels);
  return [
    `Accuracy = ${brief((100 * correct) / labels.length)}% (${correct}/${labels.length}) (classification)`,
  ];
}

export function describeValidation(
  type: SvmType,
  predictions: readonly Label[],
  labels: readonly Label[],
): string[] {
  const lines = isRegression(type)
    ? describeRegression(predictions, labels)
    : [`Accuracy = ${brief((100 * countCorrect(predictions, labels)) / labels.length)}%`];
  return lines.map((line) => `Cross Validation ${line}`);
}
