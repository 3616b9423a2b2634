// How `train`, `calibrate` and `eval` print each label's figures.
import type { Estimate, LabelFigures } from "@svmface/train";

const UNLABELLED_SHOWN = 10;

/** A table with a row for each label. */
export function describeLabels(labels: readonly LabelFigures[], remarks: readonly string[] = []): string[] {
  const width = Math.max(5, ...labels.map(({ label }) => label.length));
  const heads = ["Objects", "Recall", "Precision", "Average precision"];
  const row = (name: string, cells: string[], remark = "") =>
    [name.padEnd(width), ...cells.map((cell, i) => cell.padStart(heads[i].length)), remark]
      .join("  ")
      .trimEnd();
  return [
    row("Label", heads),
    ...labels.map(({ label, objects, recall, precision, averagePrecision }, i) => {
      const shares = [recall, precision, averagePrecision].map((share) =>
        objects > 0 ? share.toFixed(3) : "-",
      );
      return row(label, [String(objects), ...shares], remarks[i]);
    }),
  ];
}

/** `heading` says what the figures were measured on. */
export function describeEstimate({ labels, unlabelled }: Estimate, heading: string): string[] {
  const figures = [
    heading,
    ...describeLabels(
      labels,
      labels.map(({ enough }) => (enough ? "" : "too few to tell")),
    ),
  ];
  if (unlabelled.length === 0) return figures;
  const surest = unlabelled.length > UNLABELLED_SHOWN ? ` The surest ${UNLABELLED_SHOWN}:` : "";
  return [
    ...figures,
    `Objects that seem to lack a box, and are worth checking: ${unlabelled.length}.${surest}`,
    ...unlabelled.slice(0, UNLABELLED_SHOWN).map(({ photo, label, score, ...box }) => {
      const [x, y, width, height] = [box.x, box.y, box.width, box.height].map((value) => Math.round(value));
      return `  ${photo}: ${label}, ${width}×${height} at (${x}, ${y}), score ${score.toFixed(2)}`;
    }),
  ];
}
