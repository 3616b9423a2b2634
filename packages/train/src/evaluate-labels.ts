import { boxesFor } from "@svmface/detector/internal";
import {
  atThreshold,
  type EvaluateOptions,
  type Evaluation,
  evaluateDetections,
  HIT_IOU,
  nearest,
  type Outcome,
} from "./evaluate.js";

/** How often an object with one label was detected as another. */
export interface Confusion {
  readonly labelled: string;
  readonly detected: string;
  readonly count: number;
}

/** One label's figures. Recall and precision are those at some threshold. */
export interface LabelFigures {
  readonly label: string;
  readonly objects: number;
  readonly recall: number;
  readonly precision: number;
  readonly averagePrecision: number;
}

export interface LabelsEvaluation {
  /** All labels in one ranking. A detection is right only on a box with its own label. */
  readonly all: Evaluation;
  /** Each label's figures, from its own boxes and detections. */
  readonly labels: ReadonlyMap<string, Evaluation>;
  /** Over the labels that have a box. */
  readonly meanAveragePrecision: number;
  figuresAt(threshold: number): LabelFigures[];
  /** The confusions among the detections that reach a threshold, commonest first. */
  confusionsAt(threshold: number): Confusion[];
}

/** Only what matters to one label. A box or a detection with no label matters to all. */
const outcomesFor = (outcomes: readonly Outcome[], label: string): Outcome[] =>
  outcomes.map((outcome) => ({
    boxes: boxesFor(outcome, label),
    detections: outcome.detections.filter((detection) => (detection.label ?? label) === label),
  }));

/**
 * As `evaluateDetections`, for each of several labels.
 * @example
 * const { labels, meanAveragePrecision } = evaluateLabels([{ boxes, detections }], labelsOf(model));
 */
export function evaluateLabels(
  outcomes: readonly Outcome[],
  names: readonly string[],
  options: EvaluateOptions = {},
): LabelsEvaluation {
  const labels = new Map(
    names.map((name) => [name, evaluateDetections(outcomesFor(outcomes, name), options)]),
  );
  // Each label is judged on its own copy of the photos.
  const copies = evaluateDetections(
    names.flatMap((name) => outcomesFor(outcomes, name)),
    options,
  );
  const judged = copies.judged.map((each) => ({ ...each, photo: each.photo % outcomes.length }));
  const shown = [...labels.values()].filter(({ objects }) => objects > 0);

  function confusionsAt(threshold: number): Confusion[] {
    const pairs = [...labels].flatMap(([detected, { judged }]) => {
      const counts = new Map<string, number>();
      for (const { photo, detection, found } of judged) {
        if (found || detection.score < threshold) continue;
        const { label = detected, ignore } = nearest(outcomes[photo].boxes, detection, HIT_IOU) ?? {};
        if (label !== detected && !ignore) counts.set(label, (counts.get(label) ?? 0) + 1);
      }
      return Array.from(counts, ([labelled, count]) => ({ labelled, detected, count }));
    });
    return pairs.sort((a, b) => b.count - a.count);
  }
  return {
    all: { ...copies, photos: outcomes.length, judged },
    labels,
    meanAveragePrecision:
      shown.reduce((sum, { averagePrecision }) => sum + averagePrecision, 0) / (shown.length || 1),
    figuresAt: (threshold) =>
      Array.from(labels, ([label, evaluation]) => {
        const { recall, precision } = atThreshold(evaluation, threshold);
        return {
          label,
          objects: evaluation.objects,
          recall,
          precision,
          averagePrecision: evaluation.averagePrecision,
        };
      }),
    confusionsAt,
  };
}
