import type { Confusion, LabelFigures } from "@svmface/train";
import { type Html, html } from "./html.js";

const drawTable = (heads: readonly string[], rows: readonly (string | number)[][]): Html =>
  html`<table><tr>${heads.map((head) => html`<th>${head}</th>`)}</tr>
${rows.map((row) => html`<tr>${row.map((cell) => html`<td>${cell}</td>`)}</tr>`)}</table>`;

/** Each label's figures with their mean, and which labels are taken for which. */
export function drawLabelTables(labels: readonly LabelFigures[], confusions: readonly Confusion[]): Html {
  const shares = ["recall", "precision", "averagePrecision"] as const;
  const shown = labels.filter(({ objects }) => objects > 0);
  const mean = (share: (typeof shares)[number]) =>
    shown.reduce((sum, each) => sum + each[share], 0) / shown.length;
  const rows = [
    ...shown.map((each) => [each.label, each.objects, ...shares.map((share) => each[share].toFixed(3))]),
    ["Mean", "", ...shares.map((share) => mean(share).toFixed(3))],
  ];
  const mixed = confusions.map(({ labelled, detected, count }) => [labelled, detected, count]);
  return html`<h2>Labels</h2>${drawTable(["Label", "Objects", "Recall", "Precision", "Average precision"], rows)}
<h2>Confusions</h2>${mixed.length > 0 ? drawTable(["Labelled as", "Detected as", "Times"], mixed) : html`<p>None.</p>`}
<h2>All labels together</h2>`;
}
