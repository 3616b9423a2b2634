// Each kind of SVM as a problem for the one solver, and that problem's optimum as a decision function.
import { demand } from "@svmface/checks";
import type { TaskOptions } from "@svmface/kernel";
import { range, type WeightedSum } from "@svmface/kernel/internal";
import { combine, largest, pick, placesOfNonzero } from "./arrays.js";
import type { Fit } from "./fits.js";
import type { KernelRows } from "./rows.js";
import { DEFAULT_TOLERANCE, type Optimum, type Problem, type SolverSettings, solve } from "./solve.js";

export type SvmType = "c-svc" | "nu-svc" | "one-class" | "epsilon-svr" | "nu-svr";

export interface Formulation {
  readonly type: SvmType;
  readonly C: number;
  readonly nu: number;
  readonly epsilon: number;
}

/** The examples of one decision function. All arrays run in step with `examples`. */
export interface Sample {
  readonly examples: Int32Array;
  /** +1 or −1 for a classifier, and the value for a regression. */
  readonly targets: Float64Array;
  /** How much each example counts. In a C-SVC it may be 0, and otherwise it is above. */
  readonly importance: Float64Array;
  /** The weights of an earlier decision function. */
  readonly hint?: Float64Array;
}

/** The parameters that each type of SVM uses. */
export const PARAMETERS: Record<SvmType, readonly ("C" | "nu" | "epsilon")[]> = {
  "c-svc": ["C"],
  "nu-svc": ["nu"],
  "one-class": ["nu"],
  "epsilon-svr": ["C", "epsilon"],
  "nu-svr": ["C", "nu"],
};

/** The sample, starting from an earlier fit's weights times `factor`. */
export function withHint(sample: Sample, earlier: WeightedSum | undefined, factor = 1): Sample {
  if (!earlier) return sample;
  const weights = new Float64Array(largest(sample.examples) + 1);
  for (let i = 0; i < earlier.support.length; i++) weights[earlier.support[i]] = earlier.weights[i] * factor;
  return { ...sample, hint: pick(weights, sample.examples) };
}

/** The largest nu of a ν-SVC, given the summed importance of each class. */
export const largestNu = (one: number, other: number): number => (2 * Math.min(one, other)) / (one + other);

/** The summed size of each class's weights in a ν-SVC. @throws RangeError if one class cannot hold that much. */
export function massOfNu(nu: number, one: number, other: number): number {
  const most = largestNu(one, other);
  if (nu > most) demand(false, "nu", nu, `at most ${most}, twice the share of the smaller class`);
  return (nu * (one + other)) / 2;
}

/** A ν-SVC finds its own margin, from its two classes' levels. Dividing by it puts the margin at ±1, as in a C-SVC. */
export const marginOf = (type: SvmType, positive: number, negative: number): number =>
  type === "nu-svc" && negative > positive ? (negative - positive) / 2 : 1;

const sum = (values: Float64Array) => values.reduce((total, value) => total + value, 0);

/** Variables that run from 0 to their signed `limits`. */
function boxed(examples: Int32Array, targets: Float64Array, limits: Float64Array, hint?: Float64Array) {
  const { length } = limits;
  const [lower, upper, weights] = [0, 1, 2].map(() => new Float64Array(length));
  const signed: number[][] = [[], []];
  for (let i = 0; i < length; i++) {
    if (limits[i] === 0) continue;
    (limits[i] > 0 ? upper : lower)[i] = limits[i];
    signed[limits[i] > 0 ? 0 : 1].push(i);
    if (hint) weights[i] = Math.min(Math.max(hint[i % hint.length], lower[i]), upper[i]);
  }
  return {
    problem: { examples, targets, lower, upper, weights, groups: [range(0, length)] },
    limits,
    signed,
  };
}

type Box = ReturnType<typeof boxed>;

function massOf(values: Float64Array, variables: readonly number[]): number {
  let mass = 0;
  for (let k = 0; k < variables.length; k++) mass += Math.abs(values[variables[k]]);
  return mass;
}

/** Brings the summed size of weights of one sign to `mass`: by scaling them down, or by filling them up in turn. */
function setMass({ problem: { weights }, limits }: Box, variables: readonly number[], mass: number): void {
  const present = massOf(weights, variables);
  if (Math.abs(present - mass) <= 1e-13 * mass) return;
  if (present > mass) for (const i of variables) weights[i] *= mass / present;
  let missing = mass - present;
  for (const i of variables) {
    if (missing <= 0) return;
    const room = Math.abs(limits[i] - weights[i]);
    weights[i] = room <= missing ? limits[i] : weights[i] + Math.sign(limits[i]) * missing;
    missing -= room;
  }
}

/** One group that sums to 0. */
function balanced(box: Box): Problem {
  const mass = Math.min(...box.signed.map((variables) => massOf(box.problem.weights, variables)));
  for (const variables of box.signed) setMass(box, variables, mass);
  return box.problem;
}

/** One group for each sign, of the given mass. */
function withMass(box: Box, mass: number): Problem {
  for (const variables of box.signed) setMass(box, variables, mass);
  return { ...box.problem, groups: box.signed.filter((variables) => variables.length > 0) };
}

function limitsOf(signs: Float64Array, importance: Float64Array, bound: number): Float64Array {
  const limits = new Float64Array(signs.length);
  for (let i = 0; i < limits.length; i++) limits[i] = signs[i] * bound * importance[i];
  return limits;
}

function pose(
  { type, C, nu, epsilon }: Formulation,
  { examples, targets, importance, hint }: Sample,
): Problem {
  const zeros = new Float64Array(examples.length);
  if (type === "c-svc") return balanced(boxed(examples, targets, limitsOf(targets, importance, C), hint));
  if (type === "one-class") return withMass(boxed(examples, zeros, importance, hint), nu * sum(importance));
  if (type === "nu-svc") {
    const massOn = (side: number) => sum(importance.filter((_, i) => targets[i] === side));
    const mass = massOfNu(nu, massOn(1), massOn(-1));
    // A hint comes from a decision function, whose weights were divided by its margin.
    const hinted = hint ? sum(hint.map(Math.abs)) / 2 : 0;
    const box = boxed(
      examples,
      zeros,
      limitsOf(targets, importance, 1),
      hint?.map((weight) => weight && (weight * mass) / hinted),
    );
    return withMass(box, mass);
  }
  // A regression has two variables for each example: one pulls the function up, and one down.
  const { length } = examples;
  const twice = (value: (i: number, sign: number) => number) =>
    new Float64Array(2 * length).map((_, i) => value(i % length, i < length ? 1 : -1));
  const tube = type === "epsilon-svr" ? epsilon : 0;
  const box = boxed(
    new Int32Array(twice((i) => examples[i])),
    twice((i, sign) => targets[i] - sign * tube),
    twice((i, sign) => sign * C * importance[i]),
    hint,
  );
  return type === "epsilon-svr" ? balanced(box) : withMass(box, (C * nu * sum(importance)) / 2);
}

/**
 * The error allowed in a kernel value. Errors add up at random over the support vectors, of which few are at the
 * bound when that is large, and should leave the gradients within the solver's tolerance.
 */
export function kernelTolerance(
  { type, C }: Formulation,
  importance: number,
  settings: SolverSettings,
): number {
  // The bound of a ν-SVC is the inverse of its margin, which may be tiny and is not known beforehand.
  const bound = type === "nu-svc" ? Infinity : type === "one-class" ? 1 : C;
  return (settings.tolerance ?? DEFAULT_TOLERANCE) / (30 * bound * importance);
}

function toFit({ type }: Formulation, sample: Sample, problem: Problem, optimum: Optimum): Fit {
  const [first, second = first] = optimum.levels;
  const margin = marginOf(type, first, second);
  const { length } = sample.examples;
  const net = new Float64Array(length);
  let bounded = 0;
  for (let i = 0; i < optimum.weights.length; i++) {
    const weight = optimum.weights[i];
    if (weight === 0) continue;
    net[i % length] += weight / margin;
    if (weight === problem.lower[i] || weight === problem.upper[i]) bounded++;
  }
  const used = placesOfNonzero(net);
  return {
    support: pick(sample.examples, used),
    weights: pick(net, used),
    bias: (first + second) / 2 / margin,
    ...optimum.report,
    objective: optimum.report.objective / margin ** 2,
    bounded,
    ...(type === "nu-svc" && { C: 1 / margin }),
    ...(type === "nu-svr" && { epsilon: (first - second) / 2 }),
  };
}

/** Trains one decision function. */
export async function fit(
  pool: KernelRows,
  formulation: Formulation,
  sample: Sample,
  options: SolverSettings & TaskOptions,
): Promise<Fit> {
  const problem = pose(formulation, sample);
  return toFit(formulation, sample, problem, await solve(pool, problem, options));
}

/** Trains a decision function for each call, starting from the one before unless C has fallen. */
export type Path = (
  formulation: Formulation,
  options: SolverSettings & TaskOptions,
) => Promise<{
  readonly fit: Fit;
  /** Of a C-SVC: its value on each example of the sample, less its bias. */
  readonly sums?: Float64Array;
}>;

export function createPath(pool: KernelRows, sample: Sample): Path {
  let last: { C: number; fit: Fit; sums?: Float64Array } | undefined;
  return async (formulation, options) => {
    const { type, C } = formulation;
    if (last && C < last.C) last = undefined;
    // Weights at the bound follow it up; a solution with few of them is already near its limit.
    const growth = last && last.fit.bounded > last.fit.weights.length / 2 ? C / last.C : 1;
    const problem = pose(formulation, withHint(sample, last?.fit, growth));
    // Only a C-SVC starts from its hint just as it is given.
    const optimum = await solve(
      pool,
      { ...problem, sums: last?.sums && combine(last.sums, growth - 1, last.sums) },
      options,
    );
    last = {
      C,
      fit: toFit(formulation, sample, problem, optimum),
      sums: type === "c-svc" ? optimum.sums : undefined,
    };
    return last;
  };
}
