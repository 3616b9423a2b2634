// What training, cross-validation and grid search share: checked data, and its division among machines.
import { demand, demandPositive } from "@svmface/checks";
import type { Progress, TaskOptions } from "@svmface/kernel";
import { applyScaler, range, type Vectors } from "@svmface/kernel/internal";
import { pick } from "./arrays.js";
import { checkEach, toExampleWeights, toFormulation, toTrainingVectors } from "./checks.js";
import { type Formulation, kernelTolerance, type Sample } from "./formulations.js";
import type { Layout, ModelFields } from "./machines.js";
import { isClassifier, type Label, type Sides, sortLabels } from "./model.js";
import { type MatrixData, type SvmOptions, type TrainingData, toKernel } from "./options.js";
import type { SvmKernel } from "./precomputed.js";
import { describeImbalance, toScaler } from "./scaler.js";
import type { SolverSettings } from "./solve.js";
import { columnsOf, describeLeftOut } from "./tables/encoding.js";
import { readRecords } from "./tables/records.js";

const MAX_CLASSES = 1000;

/** Plain data, so that it can be sent to a worker. */
export interface Training<L extends Label = Label> extends Layout {
  readonly formulation: Formulation;
  readonly kernel: SvmKernel;
  /** After scaling. */
  readonly vectors: Vectors;
  readonly labels?: ArrayLike<L>;
  readonly classes: L[];
  readonly precedence: number[];
  /** Each row's position in `classes`, or its value. */
  readonly targets: Float64Array;
  readonly exampleWeights: Float64Array;
  /** Each row's own weight times its class's. */
  readonly importance: Float64Array;
  /** For each class, its rows that count. */
  readonly members: readonly Int32Array[];
  /** What else the model keeps. */
  readonly kept: Partial<ModelFields<L>>;
}

function readClasses<L extends Label>(labels: ArrayLike<L> | undefined, rows: number) {
  const named = typeof labels?.[0] === "string";
  const fits = (label: L) => (named ? typeof label === "string" : Number.isFinite(label));
  checkEach(
    "labels",
    labels,
    rows,
    named ? "a string, as row 0 is" : "a finite number (or all labels strings)",
    fits,
  );
  const seen = [...new Set(Array.from(labels))];
  demand(
    seen.length <= MAX_CLASSES,
    "The number of classes",
    seen.length,
    `at most ${MAX_CLASSES} (to predict values, use a regression)`,
  );
  const classes = sortLabels(seen);
  const positions = new Map(classes.map((label, i) => [label, i]));
  const positionOf = (label: L) => positions.get(label) as number;
  // LIBSVM makes this one exception, so that its decision values are positive on +1.
  const precedence = classes.join() === "-1,1" ? [1, 0] : seen.map(positionOf);
  return { classes, precedence, targets: new Float64Array(Array.from(labels, positionOf)) };
}

function readValues(labels: ArrayLike<Label> | undefined, rows: number, { type }: Formulation) {
  const targets = new Float64Array(rows).fill(1);
  if (type !== "one-class") {
    checkEach("labels", labels, rows, "a finite number", Number.isFinite);
    targets.set(labels as ArrayLike<number>);
  }
  return { classes: [], precedence: [], targets };
}

/** How much the examples of each class count, or nothing if all count the same. */
function weighClasses(
  { classWeights }: SvmOptions,
  classes: Label[],
  masses: number[],
): number[] | undefined {
  if (classWeights === undefined) return undefined;
  demand(classes.length > 0, "classWeights", "given", "left out unless the SVM is a classifier");
  const total = masses.reduce((sum, mass) => sum + mass);
  if (classWeights === "balanced") return masses.map((mass) => total / classes.length / mass);
  demand(classWeights?.constructor === Object, "classWeights", classWeights, '"balanced" or a plain object');
  const factors = classes.map(() => 1);
  for (const [key, weight] of Object.entries(classWeights)) {
    const position = classes.findIndex((label) => label === (typeof label === "number" ? Number(key) : key));
    if (position < 0)
      throw new RangeError(`There is a class weight for ${key}, but no example has that label.`);
    demandPositive(`The weight of class ${key}`, weight);
    factors[position] = weight;
  }
  return factors.some((factor) => factor !== 1) ? factors : undefined;
}

function weighExamples(options: SvmOptions, classes: Label[], targets: Float64Array) {
  const exampleWeights = toExampleWeights(options.exampleWeights, targets.length);
  const lists = classes.map((): number[] => []);
  const masses = classes.map(() => 0);
  demand(
    exampleWeights.some((weight) => weight > 0),
    "The sum of exampleWeights",
    0,
    "a finite number above 0",
  );
  for (let row = 0; classes.length > 0 && row < targets.length; row++) {
    masses[targets[row]] += exampleWeights[row];
    if (exampleWeights[row] > 0) lists[targets[row]].push(row);
  }
  for (const [i, mass] of masses.entries())
    demandPositive(`The sum of exampleWeights in class ${classes[i]}`, mass);
  const classWeights = weighClasses(options, classes, masses);
  const importance = classWeights
    ? exampleWeights.map((weight, row) => weight * classWeights[targets[row]])
    : exampleWeights;
  return { exampleWeights, importance, classWeights, members: lists.map((rows) => new Int32Array(rows)) };
}

/**
 * Checks the data and the options' values, and fills in the defaults.
 * @param leastClasses LIBSVM lets a classifier have just one class. In code, that is sure to be a mistake.
 */
export function prepareTraining<L extends Label>(
  given: TrainingData<L>,
  options: SvmOptions,
  leastClasses = 2,
): Training<L> {
  const data: MatrixData<L> = "records" in given ? readRecords(given) : given;
  const { scale, multiclass = "one-vs-one", onWarning } = options;
  demand(
    ["one-vs-one", "one-vs-all"].includes(multiclass),
    "multiclass",
    multiclass,
    '"one-vs-one" or "one-vs-all"',
  );
  const formulation = toFormulation(options);
  const raw = toTrainingVectors(data.vectors);
  const rows = raw.shape[0];
  const labelled = isClassifier(formulation.type)
    ? readClasses(data.labels, rows)
    : readValues(data.labels, rows, formulation);
  const { classes, targets } = labelled;
  if (classes.length === 1 && leastClasses > 1)
    throw new RangeError(`All labels are ${JSON.stringify(classes[0])}, but a classifier needs two classes.`);
  const { classWeights, ...weights } = weighExamples(options, classes, targets);
  const scaler = scale === undefined ? undefined : toScaler(scale, raw);
  const vectors = scaler ? applyScaler(scaler, raw) : raw;
  const kernel = toKernel(options, vectors);
  const precomputed = kernel.type === "precomputed";
  demand(!(precomputed && scaler), "scale", "given", "left out with a precomputed kernel");
  if (onWarning) {
    const imbalance = scaler || precomputed ? undefined : describeImbalance(vectors);
    for (const message of [...describeLeftOut(data), ...(imbalance ? [imbalance] : [])]) onWarning(message);
  }
  return {
    ...labelled,
    ...weights,
    formulation,
    kernel,
    vectors,
    labels: data.labels,
    classCount: classes.length,
    againstAll: multiclass === "one-vs-all" && classes.length > 2,
    kept: { ...columnsOf(data), ...(scaler && { scaler }), ...(classWeights && { classWeights }) },
  };
}

/** The same training, in which some rows do not count. */
export function withoutRows<L extends Label>(
  training: Training<L>,
  isLeftOut: (row: number) => boolean,
): Training<L> {
  return {
    ...training,
    importance: training.importance.map((weight, row) => (isLeftOut(row) ? 0 : weight)),
    members: training.members.map((rows) => rows.filter((row) => !isLeftOut(row))),
  };
}

/** The error allowed in a kernel value, for costs up to `C`. */
export function toleranceFor(
  { formulation, importance }: Training,
  settings: SolverSettings,
  C = formulation.C,
): number {
  return kernelTolerance(
    { ...formulation, C },
    importance.reduce((most, weight) => Math.max(most, weight)),
    settings,
  );
}

function rowsOf({ importance, members }: Training, { positive, negative }: Sides): Int32Array {
  if (negative < 0 || members.length === 2)
    return range(0, importance.length).filter((row) => importance[row] > 0);
  const rows = new Int32Array(members[negative].length + members[positive].length);
  rows.set(members[negative]);
  rows.set(members[positive], members[negative].length);
  return rows;
}

/** The examples that a machine trains on. */
export function sampleOf(training: Training, sides: Sides): Sample {
  const examples = rowsOf(training, sides);
  const targets = pick(training.targets, examples);
  const { positive } = sides;
  for (let i = 0; positive >= 0 && i < targets.length; i++) targets[i] = targets[i] === positive ? 1 : -1;
  return { examples, targets, importance: pick(training.importance, examples) };
}

/** A fold may hold all the examples of a rare class. A machine that is left with one side has only one answer. */
export function onlyAnswer({ targets }: Sample, { positive }: Sides): number | undefined {
  if (targets.length === 0) return 0;
  return positive < 0 || targets.includes(-targets[0]) ? undefined : targets[0];
}

/** Options whose progress counts as piece `index` of `count`. */
export function pieceOf<Options extends TaskOptions>(
  options: Options,
  index: number,
  count: number,
): Options {
  const { onProgress } = options;
  if (!onProgress) return options;
  return {
    ...options,
    onProgress: ({ step, fraction }: Progress) => onProgress({ step, fraction: (index + fraction) / count }),
  };
}
