// From a trial on photos that the model has not learnt from, to scores that are chances, and a threshold.
import type { Calibration } from "@svmface/detector";
import { fitSigmoid } from "@svmface/smo/internal";
import { calibrationPixels } from "./dataset.js";
import { atFalsePositives, type Evaluation, type Judged, LOOSE_IOU, nearest } from "./evaluate.js";
import { evaluateLabels } from "./evaluate-labels.js";
import type { TriedPhoto } from "./trial.js";

export interface Scoring {
  readonly calibration: Calibration;
  readonly threshold: number;
}

export const chanceUnder = ({ gain, bias }: Calibration, raw: number): number =>
  1 / (1 + Math.exp(-gain * raw - bias));

/** The detections that lie away from all labelled boxes, best first. */
export const straysOf = ({ judged }: Evaluation, tried: readonly TriedPhoto[]): Judged[] =>
  judged.filter(({ photo, detection }) => !nearest(tried[photo].boxes, detection, LOOSE_IOU));

/**
 * The strays that are probably objects without a box. Half of such objects would score above the middle of the right
 * detections, where few real mistakes do, so that gives their number.
 */
function findUnlabelled(evaluation: Evaluation, tried: readonly TriedPhoto[]): Judged[] {
  const right = evaluation.judged.filter(({ found }) => found);
  const middle = right[right.length >> 1]?.detection.score ?? Infinity;
  const strays = straysOf(evaluation, tried);
  return strays.slice(0, 2 * strays.filter(({ detection }) => detection.score > middle).length);
}

/** Under scores that are chances, a detection raises the expected F1 if its score is above half of that F1 (Lipton et al., 2014). */
function thresholdOfBestF1(judged: readonly Judged[], objects: number): number {
  let [hits, best] = [0, 0];
  judged.forEach(({ found }, rank) => {
    if (found) best = Math.max(best, (2 * ++hits) / (objects + rank + 1));
  });
  return best / 2;
}

function thresholdAllowing(falsePositives: number, evaluation: Evaluation, calibration: Calibration): number {
  const kept = atFalsePositives(evaluation, falsePositives);
  const isKept = evaluation.curve.includes(kept);
  const dropped = evaluation.curve[evaluation.curve.indexOf(kept) + 1];
  // Any threshold in the gap does as well on these photos, and its middle is safest on others.
  const [high, low] = [
    isKept ? chanceUnder(calibration, kept.threshold) : 1,
    dropped ? chanceUnder(calibration, dropped.threshold) : 0,
  ];
  const middle = (high + low) / 2;
  const rounded = [2, 3, 4].map((digits) => Number(middle.toFixed(digits)));
  return rounded.find((threshold) => threshold > low && threshold <= high) ?? middle;
}

/**
 * The threshold allows `falsePositives` in a photo; without that, it is the one of best F1.
 * @returns undefined if the trial found none of the objects, or scored them below its mistakes.
 */
export function fitScores(
  tried: readonly TriedPhoto[],
  labels: readonly string[],
  falsePositives?: number,
): Scoring | undefined {
  const { all: pooled, labels: apart } = evaluateLabels(tried, labels);
  const unlabelled = new Set(
    [...apart.values()].flatMap((own) => findUnlabelled(own, tried)).map(({ detection }) => detection),
  );
  const judged = pooled.judged.filter(({ detection }) => !unlabelled.has(detection));
  const right = judged.map(({ found }) => found !== undefined);
  if (!right.includes(true)) return undefined;

  // With no mistake to go by, the passes' own toss-up stands for one.
  const scores = judged.map(({ detection }) => detection.score);
  const { slope, intercept } = right.includes(false)
    ? fitSigmoid(scores, right)
    : fitSigmoid(
        [...scores, Math.min(0, ...scores.slice(-1).map((lowest) => lowest - 1))],
        [...right, false],
      );
  if (slope <= 0) return undefined;
  const calibration = { gain: slope, bias: intercept, pixels: calibrationPixels(tried) };
  const threshold =
    falsePositives === undefined
      ? Math.max(0.01, Math.round(100 * thresholdOfBestF1(judged, pooled.objects)) / 100)
      : thresholdAllowing(falsePositives, pooled, calibration);
  return { calibration, threshold };
}
