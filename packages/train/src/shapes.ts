import { type LabelledPhoto, objectsOf } from "@svmface/detector/internal";
import type { Dataset } from "./dataset.js";

/** Labels share a scan if none is more than this many times as wide, for its height, as another. */
const LIKE_SHAPE = 1.5;
/** In a scan's training, a label's objects are repeated until they are at least this share of the commonest label's. */
const LEAST_SHARE = 0.3;

/** The labels in groups of like shape. */
export function groupByShape(photos: readonly LabelledPhoto[], labels: readonly string[]): string[][] {
  const shapes = labels.map((label) => ({ label, aspect: objectsOf(photos, label).aspect }));
  const groups: (typeof shapes)[] = [];
  for (const shape of shapes.sort((a, b) => a.aspect - b.aspect)) {
    const last = groups.at(-1);
    if (last && shape.aspect <= LIKE_SHAPE * last[0].aspect) last.push(shape);
    else groups.push([shape]);
  }
  return groups.map((group) => group.map(({ label }) => label));
}

/** The data set with the objects of its rare labels repeated, or a shared scan could drop them all at little cost. */
export function balanceLabels(dataset: Dataset): Dataset {
  const labels = new Set(dataset.patches.map(({ label }) => label));
  const lists = Array.from(labels, (name) => dataset.patches.filter(({ label }) => label === name));
  const least = LEAST_SHARE * Math.max(...lists.map(({ length }) => length));
  return {
    ...dataset,
    patches: lists.flatMap((list) =>
      Array(Math.ceil(least / list.length))
        .fill(list)
        .flat(),
    ),
  };
}
