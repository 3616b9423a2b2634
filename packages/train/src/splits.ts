// Which photos are held out of a training, so that its scores can be fitted on photos that are new to it.
import type { LabelledPhoto } from "@svmface/detector/internal";
import { createRandom } from "@svmface/kernel";

/** From these numbers up, fifths of the photos are held out. */
const PLENTY = { photos: 10, objects: 125 };
/** It takes about this many `objects` to place a threshold. */
const HELD_OUT = { period: 5, most: 300, objects: 80 };
const FOLDS = 3;

const objectsIn = ({ boxes }: LabelledPhoto) => boxes.filter(({ ignore }) => !ignore);

/** The photos' numbers in random order, but with like photos together: those with the same rarest label, then those with none. */
function inStrata(photos: readonly LabelledPhoto[], seed: number): number[] {
  const counts = new Map<string | undefined, number>();
  for (const { label } of photos.flatMap(objectsIn)) counts.set(label, (counts.get(label) ?? 0) + 1);
  const rarestFirst = [...counts].sort((a, b) => a[1] - b[1]).map(([label]) => label);
  const strata = photos.map((photo) =>
    objectsIn(photo).reduce((rank, { label }) => Math.min(rank, rarestFirst.indexOf(label)), counts.size),
  );
  return [...createRandom(seed, -3).permutation(photos.length)].sort((a, b) => strata[a] - strata[b]);
}

/**
 * The numbers of the photos to hold out, for each trial training: one or two fifths if there are plenty, three folds if there are
 * fewer, and nothing below `fewest` photos that show an object.
 */
export function chooseSplits(photos: readonly LabelledPhoto[], fewest: number, seed: number): Set<number>[] {
  const shown = photos.filter((photo) => objectsIn(photo).length > 0);
  if (shown.length < fewest) return [];
  const order = inStrata(photos, seed);
  const everyOther = (period: number, first: number) => new Set(order.filter((_, i) => i % period === first));
  const objects = shown.flatMap(objectsIn).length;
  if (shown.length < PLENTY.photos || objects < PLENTY.objects)
    return Array.from({ length: FOLDS }, (_, fold) => everyOther(FOLDS, fold));
  const period = Math.max(HELD_OUT.period, Math.ceil(photos.length / HELD_OUT.most));
  const firsts = objects / period < HELD_OUT.objects ? [1, period - 2] : [period >> 1];
  return firsts.map((first) => everyOther(period, first));
}
