import { quantile, type RareSize } from "@svmface/detector/internal";
import type { Dataset } from "../dataset.js";

/** A size is rare if no more than this share of a label's objects are smaller. */
const RARE = 0.1;

/** For each label, the size under which its objects are rare. No size is, for a label that has no objects. */
export function rareSizesOf(labels: readonly string[], datasets: readonly Dataset[]): RareSize[] {
  const objects = datasets.flatMap(({ patches }) => patches);
  return labels.map((name) => {
    const own = objects.filter(({ label }) => label === name);
    const sizes = own.map(({ size }) => size);
    const shares = own.map(({ size, photo }) => size / Math.sqrt(photo.width * photo.height));
    return { pixels: quantile(sizes, RARE) ?? 0, share: quantile(shares, RARE) ?? 0 };
  });
}
