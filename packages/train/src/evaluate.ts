import { checkOptions } from "@svmface/checks";
import type { LabelledBox } from "@svmface/detector/internal";
import { quantile } from "@svmface/detector/internal";
import { type Box, iou, sharedArea } from "@svmface/image";

export interface Scored extends Box {
  readonly score: number;
  readonly label?: string;
}

/** What was labelled in a photo, and what was found there. */
export interface Outcome {
  readonly boxes: readonly LabelledBox[];
  readonly detections: readonly Scored[];
}

/** A detection, with the labelled box that it found, if any. */
export interface Judged {
  /** The photo's place among the outcomes. */
  readonly photo: number;
  readonly detection: Scored;
  readonly found?: LabelledBox;
}

/** The figures when only detections of at least `threshold` are kept. */
export interface OperatingPoint {
  readonly threshold: number;
  readonly recall: number;
  readonly precision: number;
  readonly falsePositives: number;
}

export interface Evaluation {
  readonly photos: number;
  /** Labelled boxes, apart from those to ignore. */
  readonly objects: number;
  /** Every detection that counts, best first. */
  readonly judged: readonly Judged[];
  /** A point for each distinct score, from the highest down. */
  readonly curve: readonly OperatingPoint[];
  /** The area under the curve of precision against recall, with precision made never to rise. */
  readonly averagePrecision: number;
}

export interface EvaluateOptions {
  /**
   * First shifts and stretches all detections alike, by the median that would fit the best of them to their labels.
   * This compares fairly across conventions for drawing boxes. Default false.
   */
  readonly fitShape?: boolean;
}

export const HIT_IOU = 0.5;
export const LOOSE_IOU = 0.3;

/** The box that overlaps another most, if by an IoU of at least `least`. */
export function nearest(boxes: readonly LabelledBox[], box: Box, least: number): LabelledBox | undefined {
  const overlaps = boxes.map((other) => iou(other, box));
  const best = overlaps.reduce((a, b) => Math.max(a, b), least);
  return boxes[overlaps.indexOf(best)];
}

function fitShape(best: readonly Judged[], outcomes: readonly Outcome[]): (box: Box) => Box {
  const pairs = best.flatMap(({ photo, detection }) => {
    const label = nearest(outcomes[photo].boxes, detection, LOOSE_IOU);
    return label ? [[detection, label]] : [];
  });
  if (pairs.length === 0) return (box) => box;
  const fitAxis = (start: "x" | "y", side: "width" | "height") => {
    const centre = (box: Box) => box[start] + box[side] / 2;
    const shift = quantile(
      pairs.map(([from, to]) => (centre(to) - centre(from)) / from[side]),
      0.5,
    );
    const stretch = quantile(
      pairs.map(([from, to]) => to[side] / from[side]),
      0.5,
    );
    return (box: Box) => [centre(box) + box[side] * (shift - stretch / 2), box[side] * stretch];
  };
  const [across, down] = [fitAxis("x", "width"), fitAxis("y", "height")];
  return (box) => {
    const [[x, width], [y, height]] = [across(box), down(box)];
    return { x, y, width, height };
  };
}

/**
 * Judges detections, best first. One is right if its IoU with a box that is not yet found is at least 0.5. A wrong one
 * does not count if half of it lies in a box to ignore.
 * @example
 * const evaluation = evaluateDetections([{ boxes, detections: detector.detect(image, { threshold: 0 }) }]);
 * console.log(evaluation.averagePrecision, atFalsePositives(evaluation, 0.1).recall);
 */
export function evaluateDetections(outcomes: readonly Outcome[], options: EvaluateOptions = {}): Evaluation {
  checkOptions(options, ["fitShape"]);
  const missing = outcomes.map(({ boxes }) => boxes.filter(({ ignore }) => !ignore));
  const objects = missing.flat().length;
  const ranked = outcomes
    .flatMap(({ detections }, photo) => detections.map((detection): Judged => ({ photo, detection })))
    .sort((a, b) => b.detection.score - a.detection.score);
  const reshape = options.fitShape ? fitShape(ranked.slice(0, objects), outcomes) : (box: Box) => box;

  const judged = ranked.flatMap(({ photo, detection }): Judged[] => {
    const box = reshape(detection);
    const found = nearest(missing[photo], box, HIT_IOU);
    if (found) missing[photo].splice(missing[photo].indexOf(found), 1);
    const excuses = (region: LabelledBox) =>
      region.ignore && sharedArea(region, box) >= (box.width * box.height) / 2;
    return found || !outcomes[photo].boxes.some(excuses) ? [{ photo, detection, found }] : [];
  });

  const curve: OperatingPoint[] = [];
  let hits = 0;
  judged.forEach(({ detection: { score }, found }, rank) => {
    if (found) hits++;
    if (judged[rank + 1]?.detection.score === score) return;
    curve.push({
      threshold: score,
      recall: hits / (objects || 1),
      precision: hits / (rank + 1),
      falsePositives: rank + 1 - hits,
    });
  });
  let precision = 0;
  const averagePrecision = curve.reduceRight((area, point, i) => {
    precision = Math.max(precision, point.precision);
    return area + precision * (point.recall - (curve[i - 1]?.recall ?? 0));
  }, 0);
  return { photos: outcomes.length, objects, judged, curve, averagePrecision };
}

const NOTHING_KEPT: OperatingPoint = { threshold: 1, recall: 0, precision: 1, falsePositives: 0 };

/** The figures at a threshold. */
export const atThreshold = ({ curve }: Evaluation, threshold: number): OperatingPoint => ({
  ...(curve.findLast((point) => point.threshold >= threshold) ?? NOTHING_KEPT),
  threshold,
});

/** The figures at the lowest threshold that gives at most `perPhoto` false positives in a photo, on average. */
export const atFalsePositives = ({ curve, photos }: Evaluation, perPhoto: number): OperatingPoint =>
  curve.findLast(({ falsePositives }) => falsePositives <= perPhoto * photos) ?? NOTHING_KEPT;
