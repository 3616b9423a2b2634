import { demand } from "@svmface/checks";
import { checkEach } from "./checks.js";
import { type Label, sortLabels } from "./model.js";

/** What happens if every score from `threshold` up counts as positive. */
export interface RocPoint {
  readonly threshold: number;
  readonly truePositiveRate: number;
  readonly falsePositiveRate: number;
}

export interface RocCurve {
  /** From (0, 0) at an infinite threshold to (1, 1), with one point for each distinct score. */
  readonly points: RocPoint[];
  /** The chance that a positive example outscores a negative one; a tie counts half. */
  readonly area: number;
}

/**
 * The ROC curve of one score for each example, such as `decisionValues(model, vectors).data`.
 * @param positive The label that should score high. By default the later of two.
 * @throws RangeError if a score is NaN, or either side has no example.
 */
export function rocCurve<L extends Label>(
  scores: ArrayLike<number>,
  labels: ArrayLike<L>,
  positive?: L,
): RocCurve {
  checkEach(
    "scores",
    scores,
    labels.length,
    "a number",
    (score) => typeof score === "number" && !Number.isNaN(score),
  );
  const list = Array.from(labels);
  if (positive === undefined) {
    const classes = sortLabels(new Set(list));
    demand(
      classes.length === 2,
      "The number of classes",
      classes.length,
      "2, unless the positive one is named",
    );
    positive = classes[1];
  }
  const positives = list.filter((label) => label === positive).length;
  demand(
    positives > 0 && positives < list.length,
    `The number of labels that are ${positive}`,
    positives,
    `from 1 to ${list.length - 1}`,
  );
  const order = [...list.keys()].sort((a, b) => scores[b] - scores[a]);
  const points = [{ threshold: Infinity, truePositiveRate: 0, falsePositiveRate: 0 }];
  let found = 0;
  let area = 0;
  order.forEach((row, i) => {
    if (list[row] === positive) found++;
    if (scores[order[i + 1]] === scores[row]) return;
    const last = points[points.length - 1];
    const point = {
      threshold: scores[row],
      truePositiveRate: found / positives,
      falsePositiveRate: (i + 1 - found) / (list.length - positives),
    };
    area +=
      ((point.falsePositiveRate - last.falsePositiveRate) *
        (point.truePositiveRate + last.truePositiveRate)) /
      2;
    points.push(point);
  });
  return { points, area };
}
