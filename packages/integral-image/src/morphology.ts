// The two steps that give a pattern a block structure (Rätsch et al., §3).
import { demandCount } from "@svmface/checks";
import type { Size } from "@svmface/image";
import { checkPattern, checkSides, type Pattern } from "./pattern.js";

/**
 * The pattern in at most `levels` levels. Its pixels are split at their quantiles, and each takes the mean of its share.
 * @throws RangeError if the pattern is not valid, or `levels` is no positive integer.
 */
export function quantise(pattern: Pattern, levels: number): Pattern {
  checkPattern(pattern);
  demandCount("levels", levels);
  const sorted = pattern.data.slice().sort();
  const means = new Map<number, number>();
  for (let start = 0; start < sorted.length; ) {
    const share = Math.floor((start * levels) / sorted.length) + 1;
    // Equal pixels stay together.
    const end = sorted.lastIndexOf(sorted[Math.ceil((share * sorted.length) / levels) - 1]) + 1;
    let sum = 0;
    for (let i = start; i < end; i++) sum += sorted[i];
    for (let i = start; i < end; i++) means.set(sorted[i], sum / (end - start));
    start = end;
  }
  return { ...pattern, data: new Float32Array(pattern.data).map((level) => means.get(level) as number) };
}

type Extreme = (a: number, b: number) => number;

/** Fits the element everywhere within the pattern. Each pixel takes the `outer` extreme of the `inner` ones that cover it. */
function filter(pattern: Pattern, element: Size, inner: Extreme, outer: Extreme): Pattern {
  checkPattern(pattern);
  checkSides("a structuring element", element);
  const { data, width, height } = pattern;
  const [across, down] = [Math.min(element.width, width), Math.min(element.height, height)];
  const offsets = Array.from(
    { length: across * down },
    (_, i) => Math.floor(i / across) * width + (i % across),
  );
  const result = new Float32Array(data.length).fill(inner(-Infinity, Infinity));
  for (let y = 0; y + down <= height; y++) {
    for (let at = y * width; at + across <= (y + 1) * width; at++) {
      let level = data[at];
      for (const offset of offsets) level = inner(level, data[at + offset]);
      for (const offset of offsets) result[at + offset] = outer(result[at + offset], level);
    }
  }
  return { data: result, width, height };
}

/**
 * An erosion, then a dilation: removes the bright details that a rectangle of the size `element` does not fit in.
 * @throws RangeError if the pattern or the size is not valid.
 */
export const opening = (pattern: Pattern, element: Size): Pattern =>
  filter(pattern, element, Math.min, Math.max);

/** A dilation, then an erosion: like `opening`, for dark details. */
export const closing = (pattern: Pattern, element: Size): Pattern =>
  filter(pattern, element, Math.max, Math.min);
