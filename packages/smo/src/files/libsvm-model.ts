// LIBSVM lists classes in their order of precedence, and its machines are positive on the earlier of two. It groups the
// vectors by class, and gives each one weight for each other class. Its rho is minus the bias.
import { demand } from "@svmface/checks";
import type { Kernel } from "@svmface/kernel";
import { checkKernel, range } from "@svmface/kernel/internal";
import type { SvmType } from "../formulations.js";
import {
  isClassifier,
  type Machine,
  NO_SIDES,
  pairsOf,
  type Sides,
  type SvmModel,
  sortLabels,
} from "../model.js";
import { formatSparseLine, type IndexOptions, parseSparseLines, type SparseOptions } from "./sparse-lines.js";
import { quote, type Text, toNumber, toText } from "./text.js";

const TYPES: Record<string, SvmType> = {
  c_svc: "c-svc",
  nu_svc: "nu-svc",
  one_class: "one-class",
  epsilon_svr: "epsilon-svr",
  nu_svr: "nu-svr",
};
const KERNELS = { linear: "linear", polynomial: "polynomial", rbf: "gaussian", sigmoid: "sigmoid" } as const;

/** Starts a last line of our own. LIBSVM stops reading after the last vector. */
const NAMES_MARK = "# features ";

const keyOf = (table: object, value: string) =>
  Object.entries(table).find((entry) => entry[1] === value)?.[0];

/** Where a machine lies in a LIBSVM model: its place among the machines, its sign there, and its classes' ranks. */
export function libsvmPlace(
  precedence: readonly number[],
  { positive, negative }: Sides,
): { index: number; sign: number; first: number; second: number } {
  if (negative < 0) return { index: 0, sign: 1, first: 0, second: 1 };
  const ranks = [precedence.indexOf(positive), precedence.indexOf(negative)];
  const [first, second] = [Math.min(...ranks), Math.max(...ranks)];
  const index = first * precedence.length - (first * (first + 1)) / 2 + second - first - 1;
  return { index, sign: first === ranks[0] ? 1 : -1, first, second };
}

function checkExpressible({ kernel, scaler, machines, classes }: SvmModel): void {
  const odd = classes.find((label) => label !== (Number(label) | 0));
  const obstacle =
    (!keyOf(KERNELS, kernel.type) && `a ${kernel.type} kernel`) ||
    (scaler && "a scaler") ||
    (machines.length > 1 && machines[0].negative < 0 && "one-vs-all machines") ||
    (odd !== undefined && `the label ${JSON.stringify(odd)}, which is no 32-bit whole number`);
  if (obstacle)
    throw new TypeError(`A LIBSVM model file cannot hold ${obstacle}: save the model with encodeSvm.`);
}

/**
 * The text of a model file for LIBSVM's `svm-predict`.
 * @throws TypeError if the model has what that format lacks: a scaler, one-vs-all machines, a parts or custom kernel, or
 * labels that are not whole numbers.
 */
export function formatLibsvmModel(model: SvmModel, options: IndexOptions = {}): string {
  checkExpressible(model);
  const { kernel, classes, precedence, calibration } = model;
  const count = Math.max(2, classes.length);
  const groups = Array.from({ length: count }, () => new Map<number, Float64Array>());
  const [rho, probA, probB]: number[][] = [[], [], []];
  model.machines.forEach((machine, m) => {
    const { index, sign, first, second } = libsvmPlace(precedence, machine);
    rho[index] = -sign * machine.bias;
    if (calibration) [probA[index], probB[index]] = [-calibration[m].slope, -sign * calibration[m].intercept];
    machine.support.forEach((row, i) => {
      const weight = sign * machine.weights[i];
      const [group, slot] =
        weight > 0 || classes.length === 0 ? [groups[first], second - 1] : [groups[second], first];
      const weights = group.get(row) ?? new Float64Array(count - 1);
      weights[slot] += weight;
      group.set(row, weights);
    });
  });
  const lines = groups.flatMap((group) =>
    Array.from(group, ([row, weights]) => formatSparseLine(weights, model.vectors, row, options)),
  );
  const header = {
    svm_type: keyOf(TYPES, model.type),
    kernel_type: keyOf(KERNELS, kernel.type),
    ...("degree" in kernel && { degree: kernel.degree }),
    ...("gamma" in kernel && { gamma: kernel.gamma }),
    ...("offset" in kernel && { coef0: kernel.offset }),
    nr_class: count,
    total_sv: lines.length,
    rho,
    ...(classes.length > 0 && { label: precedence.map((position) => classes[position]) }),
    ...(calibration && { probA, probB }),
    ...(classes.length > 0 && { nr_sv: groups.map((group) => group.size) }),
  };
  if (model.featureNames) lines.push(NAMES_MARK + JSON.stringify(model.featureNames));
  return [...Object.entries(header).map((entry) => entry.flat().join(" ")), "SV", ...lines, ""].join("\n");
}

function readNames(text: string): Pick<SvmModel, "featureNames"> {
  const at = text.indexOf(`${NAMES_MARK}[`);
  if (at < 0) return {};
  const [line] = text.slice(at + NAMES_MARK.length).split(/[\r\n]/, 1);
  return { featureNames: JSON.parse(line).map(String) };
}

function readHeader(text: string) {
  const lines = text.split(/\r\n?|\n/);
  const fields = new Map(
    lines.map((line) => line.trim().split(/\s+/)).map(([name, ...words]) => [name, words]),
  );
  const numbers = (name: string, count: number) => {
    const values = fields.get(name)?.map(toNumber) ?? [];
    if (values.length === count && !values.some(Number.isNaN)) return values;
    throw new SyntaxError(
      `The model's ${name} is ${quote(fields.get(name)?.join(" ") ?? "")}, but must be ${count === 1 ? "a number" : `${count} numbers`}.`,
    );
  };
  const choice = <Value>(name: string, table: Record<string, Value>) => {
    const word = fields.get(name)?.[0] ?? "";
    demand(
      Object.hasOwn(table, word),
      `The model's ${name}`,
      word,
      `one of ${Object.keys(table).join(", ")}`,
    );
    return table[word];
  };
  return {
    lines: lines.length,
    has: (name: string) => fields.has(name),
    numbers,
    number: (name: string) => numbers(name, 1)[0],
    choice,
  };
}

function readKernel({ choice, number }: ReturnType<typeof readHeader>): Kernel {
  const type = choice("kernel_type", KERNELS);
  if (type === "linear") return { type };
  const gamma = number("gamma");
  if (type === "gaussian") return { type, gamma };
  const offset = number("coef0");
  return type === "sigmoid" ? { type, gamma, offset } : { type, gamma, offset, degree: number("degree") };
}

/**
 * Reads a model file of LIBSVM's `svm-train`. The file does not state its width: to predict on dense rows whose last columns
 * no support vector uses, give `columns`.
 * @throws If it is no such model, is cut short, or has a precomputed kernel.
 */
export function parseLibsvmModel(source: Text, options: SparseOptions = {}): SvmModel<number> {
  const text = toText(source);
  const marker = /^[ \t]*SV[ \t]*$/m.exec(text);
  if (!marker) throw new SyntaxError('This is not a LIBSVM model: it has no line "SV".');
  const header = readHeader(text.slice(0, marker.index));
  const type = header.choice("svm_type", TYPES);
  const kernel = readKernel(header);
  const count = header.number("nr_class");
  demand(Number.isInteger(count) && count >= 2, "The model's nr_class", count, "a whole number from 2 up");
  const rho = header.numbers("rho", (count * (count - 1)) / 2);
  const { heads, vectors } = parseSparseLines(
    text.slice(marker.index + marker[0].length),
    count - 1,
    "a weight",
    options,
    header.lines,
  );
  checkKernel(kernel, vectors.shape[1]);
  const total = header.number("total_sv");
  if (vectors.shape[0] !== total || !/[\r\n]\s*$/.test(text.slice(-200))) {
    throw new SyntaxError(
      `The model is damaged or cut short: it should hold ${total} lines of support vectors, each ending in a line break.`,
    );
  }

  const labels = isClassifier(type) ? header.numbers("label", count) : [];
  const sizes = isClassifier(type) ? header.numbers("nr_sv", count) : [total, 0];
  const starts = [0];
  for (const size of sizes) starts.push(starts[starts.length - 1] + size);
  demand(starts[count] === total, "The sum of the model's nr_sv", starts[count], `its total_sv, ${total}`);
  const classes = sortLabels(labels);
  const precedence = labels.map((label) => classes.indexOf(label));
  const machines = (isClassifier(type) ? pairsOf(count) : [NO_SIDES]).map((sides): Machine => {
    const { index, sign, first, second } = libsvmPlace(precedence, sides);
    const weightOf = (row: number) =>
      sign * heads[row * (count - 1) + (row < starts[first + 1] ? second - 1 : first)];
    const support = new Int32Array(
      [first, second].flatMap((rank) => [...range(starts[rank], starts[rank + 1])]),
    ).filter(weightOf);
    return { ...sides, support, weights: Float64Array.from(support, weightOf), bias: -sign * rho[index] };
  });
  const model = { type, kernel, vectors, classes, precedence, machines, fits: [], ...readNames(text) };
  if (!isClassifier(type) || !header.has("probA")) return model;
  const [probA, probB] = [header.numbers("probA", rho.length), header.numbers("probB", rho.length)];
  const calibration = machines.map((machine) => {
    const { index, sign } = libsvmPlace(precedence, machine);
    return { slope: -probA[index], intercept: -sign * probB[index] };
  });
  return { ...model, calibration };
}
