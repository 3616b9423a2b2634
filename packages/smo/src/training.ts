// What training, cross-validation and grid search share: checked data, and its division among machines.
import { demand, demandPositive } from "@svmface/checks";
import type { Kernel, Progress, Scaler, TaskOptions } from "@svmface/kernel";
import { applyScaler, type Gram, range, type Vectors } from "@svmface/kernel/internal";
import { checkEach, toFormulation, toTrainingVectors } from "./checks.js";
import { type Formulation, kernelTolerance, type Sample } from "./formulations.js";
import { isClassifier, type Label, NO_SIDES, pairsOf, type Sides, sortLabels } from "./model.js";
import { checkOptions, type SvmOptions, type TrainingData, toKernel } from "./options.js";
import { KernelRows } from "./rows.js";
import { fitScaler } from "./scaler.js";
import { simd } from "./wasm.js";

const MAX_CLASSES = 1000;

export interface Training<L extends Label = Label> {
  readonly formulation: Formulation;
  readonly kernel: Kernel;
  readonly vectors: Vectors;
  readonly scaler?: Scaler;
  readonly classes: L[];
  readonly precedence: number[];
  /** Each row's position in `classes`, or its value. */
  readonly targets: Float64Array;
  readonly importance: Float64Array;
  readonly sides: readonly Sides[];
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
  if (seen.length < 2)
    throw new RangeError(`All labels are ${JSON.stringify(seen[0])}, but a classifier needs two classes.`);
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

function weighExamples(
  { exampleWeights, classWeights }: SvmOptions,
  classes: Label[],
  targets: Float64Array,
): Float64Array {
  const importance = new Float64Array(targets.length).fill(1);
  if (exampleWeights) {
    checkEach(
      "exampleWeights",
      exampleWeights,
      targets.length,
      "a finite number from 0 up",
      (weight) => Number.isFinite(weight) && weight >= 0,
    );
    importance.set(exampleWeights);
  }
  const total = importance.reduce((sum, weight) => sum + weight, 0);
  demandPositive("The sum of exampleWeights", total);
  const masses = classes.map(() => 0);
  for (let row = 0; classes.length > 0 && row < targets.length; row++)
    masses[targets[row]] += importance[row];
  for (const [i, mass] of masses.entries())
    demandPositive(`The sum of exampleWeights in class ${classes[i]}`, mass);
  if (classWeights === undefined) return importance;

  demand(classes.length > 0, "classWeights", "given", "left out unless the SVM is a classifier");
  const factors = masses.map((mass) => (classWeights === "balanced" ? total / classes.length / mass : 1));
  if (classWeights !== "balanced") {
    demand(
      classWeights?.constructor === Object,
      "classWeights",
      classWeights,
      '"balanced" or a plain object',
    );
    for (const [key, weight] of Object.entries(classWeights)) {
      const position = classes.findIndex(
        (label) => label === (typeof label === "number" ? Number(key) : key),
      );
      if (position < 0)
        throw new RangeError(`There is a class weight for ${key}, but no example has that label.`);
      demandPositive(`The weight of class ${key}`, weight);
      factors[position] = weight;
    }
  }
  return importance.map((weight, row) => weight * factors[targets[row]]);
}

/** Checks the data and the options, and fills in the defaults. */
export function prepareTraining<L extends Label>(data: TrainingData<L>, options: SvmOptions): Training<L> {
  if (data?.vectors === undefined) throw new TypeError("Expected the examples as { vectors, labels }.");
  checkOptions(options);
  const formulation = toFormulation(options);
  const raw = toTrainingVectors(data.vectors);
  const rows = raw.shape[0];
  const labelled = isClassifier(formulation.type)
    ? readClasses(data.labels, rows)
    : readValues(data.labels, rows, formulation);
  const { classes, targets } = labelled;
  const importance = weighExamples(options, classes, targets);
  const scaler = options.scale && fitScaler(raw, options.scale);
  const vectors = scaler ? applyScaler(scaler, raw) : raw;
  const againstAll = options.multiclass === "one-vs-all" && classes.length > 2;
  const sides = againstAll
    ? classes.map((_, positive) => ({ positive, negative: -1 }))
    : classes.length > 0
      ? pairsOf(classes.length)
      : [NO_SIDES];
  return { ...labelled, formulation, kernel: toKernel(options, vectors), vectors, scaler, importance, sides };
}

/** The error allowed in a kernel value, for costs up to `C`. */
export function toleranceFor(
  { formulation, importance }: Training,
  options: SvmOptions,
  C = formulation.C,
): number {
  return kernelTolerance(
    { ...formulation, C },
    importance.reduce((most, weight) => Math.max(most, weight)),
    options,
  );
}

/** Those of `rows` that a machine trains on. */
export function sampleOf(
  { targets, importance }: Training,
  { positive, negative }: Sides,
  rows: Int32Array,
): Sample {
  const examples = rows.filter(
    (row) => importance[row] > 0 && (negative < 0 || targets[row] === positive || targets[row] === negative),
  );
  const each = (value: (row: number) => number) => new Float64Array(examples).map(value);
  return {
    examples,
    targets: each((row) => (positive < 0 ? targets[row] : targets[row] === positive ? 1 : -1)),
    importance: each((row) => importance[row]),
  };
}

/**
 * Calls `visit` for each machine in turn, with a pool of kernel rows that covers its examples.
 * @param shared Whether all machines use one pool over all rows, or each has its own.
 */
export async function forEachMachine(
  training: Training,
  gram: Gram,
  { shared, cacheSize }: { shared: boolean; cacheSize?: number },
  visit: (sides: Sides, pool: KernelRows, index: number) => Promise<void>,
): Promise<void> {
  const space = simd.instantiate();
  const rows = range(0, training.targets.length);
  const common = shared ? KernelRows.pool(space, gram, rows, cacheSize) : undefined;
  for (const [index, sides] of training.sides.entries()) {
    await space.scopedAsync(() =>
      gram.scoped(() =>
        visit(
          sides,
          common ?? KernelRows.pool(space, gram, sampleOf(training, sides, rows).examples, cacheSize),
          index,
        ),
      ),
    );
  }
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
