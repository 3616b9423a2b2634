import { checkOptions } from "@svmface/checks";
import { sizeOf } from "@svmface/detector";
import type {
  Confusion,
  Evaluation,
  LabelFigures,
  LabelledPhoto,
  OperatingPoint,
  Outcome,
} from "@svmface/train";
import { drawChart, type Pair, SHARES } from "./chart.js";
import { drawGallery, type Mistake } from "./gallery.js";
import { type Html, html } from "./html.js";
import { drawLabelTables } from "./labels.js";
import { renderPage } from "./page.js";

export interface ReportInput {
  readonly title: string;
  readonly photos: readonly LabelledPhoto[];
  /** One for each photo, with the detections at every score. */
  readonly outcomes: readonly Outcome[];
  /** Of those outcomes. */
  readonly evaluation: Evaluation;
  /** The threshold that the report is about, and its figures. */
  readonly point: OperatingPoint;
  /** For a model of several labels: the figures of each at that threshold, and which are taken for which. */
  readonly labels?: readonly LabelFigures[];
  readonly confusions?: readonly Confusion[];
}

const SHOWN = 24;
const BUDGETS = [0.001, 0.01, 0.1, 1, 10];

/** The objects that are not found at the threshold: first those that no threshold finds, the largest first. */
function missesOf({ photos, outcomes, evaluation, point, labels }: ReportInput): Mistake[] {
  const scores = new Map(evaluation.judged.map(({ found, detection }) => [found, detection.score]));
  return outcomes
    .flatMap(({ boxes }, index) => boxes.map((box) => ({ index, box, score: scores.get(box) ?? -1 })))
    .filter(({ box, score }) => !box.ignore && score < point.threshold)
    .sort((a, b) => a.score - b.score || sizeOf(b.box) - sizeOf(a.box))
    .map(({ index, box, score }) => ({
      photo: photos[index],
      box,
      others: outcomes[index].detections.filter((detection) => detection.score >= point.threshold),
      remark: `${labels ? `${box.label}, ` : ""}${score < 0 ? "not found at any score" : `found at score ${score.toFixed(3)}`}`,
    }));
}

function falsePositivesOf({ photos, outcomes, evaluation, point, labels }: ReportInput): Mistake[] {
  return evaluation.judged
    .filter(({ found, detection }) => !found && detection.score >= point.threshold)
    .map(({ photo, detection }) => ({
      photo: photos[photo],
      box: detection,
      others: outcomes[photo].boxes,
      remark: `${labels ? `${detection.label}, ` : ""}score ${detection.score.toFixed(3)}`,
    }));
}

function drawCurves({ evaluation: { curve, photos }, point }: ReportInput): Html[] {
  const byRecall = ({ recall, precision }: OperatingPoint): Pair => [recall, precision];
  const byBudget = ({ falsePositives, recall }: OperatingPoint): Pair => [
    Math.log10(falsePositives / photos / BUDGETS[0]) / (BUDGETS.length - 1),
    recall,
  ];
  const chart = (across: string, up: string, ticks: number[], place: typeof byRecall) =>
    drawChart({ across, up, ticks, points: curve.map(place), marked: place(point) });
  return [
    chart("recall", "precision", SHARES, byRecall),
    chart("false positives per image", "recall", BUDGETS, byBudget),
  ];
}

/** One HTML page that needs no other file and runs no script: the figures, two curves, and the worst mistakes. */
export async function renderReport(input: ReportInput): Promise<string> {
  checkOptions(input, ["title", "photos", "outcomes", "evaluation", "point", "labels", "confusions"]);
  const { title, evaluation, point, labels, confusions = [] } = input;
  const figures = {
    Images: evaluation.photos,
    Objects: evaluation.objects,
    Threshold: point.threshold,
    Recall: point.recall.toFixed(3),
    Precision: point.precision.toFixed(3),
    "Average precision": evaluation.averagePrecision.toFixed(3),
  };
  const section = async (name: string, mistakes: Mistake[], legend: string) => {
    const count = mistakes.length > SHOWN ? `the worst ${SHOWN} of ${mistakes.length}` : mistakes.length;
    return html`<h2>${name}: ${count}</h2><p>${legend}</p>${await drawGallery(mistakes.slice(0, SHOWN))}`;
  };
  const body = html`${labels ? drawLabelTables(labels, confusions) : ""}<div class="charts">${drawCurves(input)}</div><p>The dot marks the threshold.</p>
${await section("Misses", missesOf(input), "Red is the labelled box, and green what was detected.")}
${await section("False positives", falsePositivesOf(input), "Red is the detection, and green what was labelled. Where it looks right, a label is missing or is drawn to another convention.")}`;
  return renderPage(title, figures, body);
}
