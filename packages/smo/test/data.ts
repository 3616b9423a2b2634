import { createRandom } from "@svmface/kernel";

/** Overlapping clouds of points, one for each of `classes`, in turn. */
export function clouds(rows, classes, { columns = 4, spread = 0.6, seed = 0 } = {}) {
  const centring = createRandom(1);
  const centres = classes.map(() => Array.from({ length: columns }, () => centring.normal()));
  const random = createRandom(2, seed);
  return {
    vectors: Array.from({ length: rows }, (_, i) =>
      centres[i % classes.length].map((x) => x + spread * random.normal()),
    ),
    labels: Array.from({ length: rows }, (_, i) => classes[i % classes.length]),
  };
}

export const agreement = (a, b) => a.filter((value, i) => value === b[i]).length / a.length;

export const largestDifference = (a, b) =>
  [...a].reduce((most, value, i) => Math.max(most, Math.abs(value - b[i])), 0);
