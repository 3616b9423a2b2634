// The lines that LIBSVM's programs print, which people's scripts read.
import type { Label, SvmModel, SvmType } from "@svmface/smo";
import { libsvmPlace } from "@svmface/smo/internal";

/** Six significant digits, like C's %g. */
export const brief = (value: number): string => String(Number(value.toPrecision(6)));

export const isRegression = (type: SvmType): boolean => type === "epsilon-svr" || type === "nu-svr";

export function describeTraining({ fits, machines, precedence, classes }: SvmModel): string[] {
  const blocks: string[][] = [];
  fits.forEach(({ iterations, objective, bias, support, bounded }, i) => {
    const { index, sign } = libsvmPlace(precedence, machines[i]);
    blocks[index] = [
      `optimization finished, #iter = ${iterations}`,
      `obj = ${objective.toFixed(6)}, rho = ${(-sign * bias).toFixed(6)}`,
      `nSV = ${support.length}, nBSV = ${bounded}`,
    ];
  });
  const total = new Set(fits.flatMap(({ support }) => [...support])).size;
  return [...blocks.flat(), ...(classes.length > 0 ? [`Total nSV = ${total}`] : [])];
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
