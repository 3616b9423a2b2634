// What a user is told about a new model: how well it should do, and which labels to check.
import type { Box } from "@svmface/detector";
import { evaluateLabels, type LabelFigures } from "./evaluate-labels.js";
import { chanceUnder, type Scoring, straysOf } from "./fit-scores.js";
import type { TriedPhoto } from "./trial.js";

/** One label's figures on photos that the model did not learn from. Recall and precision are at the default threshold. */
export interface LabelEstimate extends LabelFigures {
  /** False if there were under 10 objects, which is too few to tell. */
  readonly enough: boolean;
}

/** A confident detection away from every labelled box. */
export interface UnlabelledObject extends Box {
  /** The photo's name. */
  readonly photo: string;
  readonly label: string;
  readonly score: number;
}

export interface Estimate {
  /** The number of photos that the figures come from. It is 0 if there were too few to hold any out. */
  readonly photos: number;
  readonly labels: readonly LabelEstimate[];
  /** Objects that probably lack a box, surest first. */
  readonly unlabelled: readonly UnlabelledObject[];
}

const ENOUGH_OBJECTS = 10;

/** The figures come from the trial on `unseen` photos. That on `known` ones only adds to the objects that lack a box. */
export function estimateFrom(
  labels: readonly string[],
  { calibration, threshold }: Scoring,
  unseen: readonly TriedPhoto[],
  known: readonly TriedPhoto[] = [],
): Estimate {
  const calibrated = [...unseen, ...known].map((photo) => ({
    ...photo,
    detections: photo.detections.map((each) => ({ ...each, score: chanceUnder(calibration, each.score) })),
  }));
  const figures = evaluateLabels(calibrated.slice(0, unseen.length), labels)
    .figuresAt(threshold)
    .map((each) => ({ ...each, enough: each.objects >= ENOUGH_OBJECTS }));
  const unlabelled = [...evaluateLabels(calibrated, labels).labels].flatMap(([label, evaluation]) =>
    straysOf(evaluation, calibrated)
      .filter(({ detection }) => detection.score >= Math.max(0.5, threshold))
      .map(({ photo, detection }) => ({ photo: calibrated[photo].name, ...detection, label })),
  );
  return { photos: unseen.length, labels: figures, unlabelled: unlabelled.sort((a, b) => b.score - a.score) };
}
