// How well held-out predictions match their labels. Higher is always better.
import { demand } from "@svmface/checks";
import { isClassifier, type Label } from "./model.js";
import { rocCurve } from "./roc.js";
import type { Training } from "./training.js";

const SCORES = ["accuracy", "balanced-accuracy", "f1", "auc"] as const;

export type Score = (typeof SCORES)[number];

export interface ScoreOptions {
  /** Of a classifier; or of a one-class SVM whose rows are labelled 1 (inside) and −1. Default "accuracy". */
  readonly score?: Score;
  /** The class whose F1 counts. By default the later of two, and the mean over all of more. */
  readonly positive?: Label;
}

/** What cross-validation found for each row. */
export interface Verdicts {
  /** Its class's position, or its decision value if there are no classes. */
  readonly votes: Float64Array;
  /** For the AUC, a value for each class: of the machine for that class against the row's own, or against all. */
  readonly margins?: Float64Array;
}

type Scorer = (verdicts: Verdicts) => number;

const mean = (values: readonly number[]) => values.reduce((sum, value) => sum + value, 0) / values.length;

function weightedMean(weights: Float64Array, merit: (row: number) => number): number {
  let [sum, total] = [0, 0];
  for (let row = 0; row < weights.length; row++) {
    sum += weights[row] * merit(row);
    total += weights[row];
  }
  return sum / total;
}

/** For each class, the weight of its rows, of the rows given to it, and of those that are both. */
function tally(count: number, truths: Float64Array, votes: Float64Array, weights: Float64Array) {
  const classes = Array.from({ length: count }, () => ({ present: 0, chosen: 0, right: 0 }));
  weights.forEach((weight, row) => {
    classes[truths[row]].present += weight;
    classes[votes[row]].chosen += weight;
    if (votes[row] === truths[row]) classes[votes[row]].right += weight;
  });
  return classes;
}

function areaOf(negatives: readonly number[], positives: readonly number[]): number {
  return rocCurve([...negatives, ...positives], [...negatives.map(() => 0), ...positives.map(() => 1)]).area;
}

/** The mean over all machines of the area under each one's ROC curve, on the rows of its own classes. */
function meanArea({ members, classCount, againstAll }: Training, margins: Float64Array): number {
  const read = (own: number, other: number) =>
    Array.from(members[own], (row) => margins[row * classCount + other]);
  const positions = [...members.keys()];
  return mean(
    positions.flatMap((positive) =>
      againstAll
        ? areaOf(
            positions.flatMap((own) => (own === positive ? [] : read(own, positive))),
            read(positive, positive),
          )
        : positions
            .slice(0, positive)
            .map((negative) => areaOf(read(negative, positive), read(positive, negative))),
    ),
  );
}

function scoreClasses(
  { importance, exampleWeights }: Training,
  classes: readonly Label[],
  truths: Float64Array,
  { score = "accuracy", positive }: ScoreOptions,
): (votes: Float64Array) => number {
  if (score === "accuracy")
    return (votes) => weightedMean(importance, (row) => Number(votes[row] === truths[row]));
  const chosen = positive ?? (classes.length === 2 ? classes[1] : undefined);
  demand(chosen === undefined || classes.includes(chosen), "positive", positive, "one of the labels");
  return (votes) => {
    const counts = tally(classes.length, truths, votes, exampleWeights);
    if (score !== "f1") return mean(counts.map(({ right, present }) => right / present));
    const f1 = counts.map(({ right, present, chosen }) => (2 * right) / (present + chosen));
    return chosen === undefined ? mean(f1) : f1[classes.indexOf(chosen)];
  };
}

function scoreOneClass(training: Training, options: ScoreOptions): Scorer {
  const { importance, labels } = training;
  if (options.score === undefined)
    return ({ votes }) => weightedMean(importance, (row) => Number(votes[row] > 0));
  const all = Array.from(labels ?? []);
  if (
    all.length !== importance.length ||
    new Set(all).size !== 2 ||
    all.some((label) => label !== 1 && label !== -1)
  )
    throw new RangeError(
      `To score a one-class SVM by ${options.score}, label some rows 1 (inside) and the others -1.`,
    );
  if (options.score === "auc") return ({ votes }) => rocCurve(votes, all).area;
  const scoreVotes = scoreClasses(
    training,
    [-1, 1],
    Float64Array.from(all, (label) => Number(label === 1)),
    options,
  );
  return ({ votes }) => scoreVotes(votes.map((value) => Number(value > 0)));
}

/** @throws RangeError if the score does not suit the SVM or its labels. */
export function createScorer(training: Training, options: ScoreOptions): Scorer {
  const { formulation, classes, targets, importance } = training;
  const { score } = options;
  demand(score === undefined || SCORES.includes(score), "score", score, `one of ${SCORES.join(", ")}`);
  if (formulation.type === "one-class") return scoreOneClass(training, options);
  if (!isClassifier(formulation.type)) {
    demand(
      score === undefined,
      "score",
      score,
      "left out for a regression, which is scored by its squared error",
    );
    return ({ votes }) => -weightedMean(importance, (row) => (votes[row] - targets[row]) ** 2);
  }
  if (score === "auc") return ({ margins }) => meanArea(training, margins as Float64Array);
  const scoreVotes = scoreClasses(training, classes, targets, options);
  return ({ votes }) => scoreVotes(votes);
}
