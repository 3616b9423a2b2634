// The sliding window. Level n of the pyramid is the image made scaleStepⁿ times smaller, whatever sizes are asked for,
// so scans can share levels, and a detection does not move when `minSize` changes.
import { layoutOf, pixelsAlong } from "@svmface/image/internal";
import { evaluateWindows } from "@svmface/rsv-cascade/internal";
import { cascadeOf, type Frame, renderCells, type Verdicts } from "./frame.js";
import type { Scan } from "./model.js";
import { type Candidate, type Pose, pointFrom, refine, viewAround } from "./pose.js";
import { findRangeProblem, limitsOfScan } from "./problems.js";

/** A scan, and the sizes of object that it is to cover, in pixels. */
export interface Search {
  readonly scan: Scan;
  readonly minSize: number;
  readonly maxSize: number;
}

/** One scan's verdicts on a band of one level. */
export interface ScannedBand extends Verdicts {
  readonly search: Search;
}

/** The share of a window that may hang over the image's edge. */
const OVERHANG = 1 / 6;
/** A level is scanned in bands of about this many values, which bounds the memory and keeps it in the cache. */
const BAND_VALUES = 2 ** 18;

function levelsOf({ scan, minSize, maxSize }: Search, frame: Frame): [first: number, last: number] {
  const { cell } = layoutOf(scan.features);
  const { columns, rows } = scan.cascade.shape;
  const levelOf = (scale: number) => Math.log(scale) / Math.log(scan.scaleStep);
  const largest = Math.min(frame.width / columns, frame.height / rows) / (cell * (1 - 2 * OVERHANG));
  const last = Math.min(Math.round(levelOf(maxSize / scan.objectSize)), Math.floor(levelOf(largest)));
  return [Math.round(levelOf(minSize / scan.objectSize)), last];
}

/**
 * The columns that hold some of the image, between two rows of a level. All are counted in cells from its centre. A
 * turned level of a long image is mostly empty.
 */
function spanOfImage(
  { width, height }: Frame,
  { size, roll }: Pose,
  top: number,
  bottom: number,
): [number, number] {
  const [cos, sin] = [Math.cos(roll), Math.sin(roll)];
  // The image lies between two pairs of parallel edges: |a · column + b · row| ≤ reach.
  const between = (a: number, b: number, reach: number) => {
    if (Math.abs(a) < 0.01) return [-Infinity, Infinity];
    const ends = [reach - b * top, -reach - b * top, reach - b * bottom, -reach - b * bottom].map(
      (end) => end / a,
    );
    return [Math.min(...ends), Math.max(...ends)];
  };
  const [sides, ends] = [between(cos, -sin, width / size / 2), between(sin, cos, height / size / 2)];
  return [Math.max(sides[0], ends[0]), Math.min(sides[1], ends[1])];
}

/** Scans one level for searches that share their features and their scale step. */
function scanLevel(
  frame: Frame,
  searches: Search[],
  scale: number,
  roll: number,
  visit: (band: ScannedBand) => void,
) {
  const { features } = searches[0].scan;
  const { cell, channels, context } = layoutOf(features);
  const widest = Math.max(...searches.map(({ scan }) => scan.cascade.shape.columns));
  const tallest = Math.max(...searches.map(({ scan }) => scan.cascade.shape.rows));
  const [cos, sin] = [Math.abs(Math.cos(roll)), Math.abs(Math.sin(roll))];
  const cellsOver = (pixels: number, window: number) =>
    Math.ceil(pixels / scale / cell) + 2 * Math.round(window * OVERHANG);
  const columns = cellsOver(cos * frame.width + sin * frame.height, widest);
  const rows = cellsOver(sin * frame.width + cos * frame.height, tallest);
  const level: Pose = { x: frame.width / 2, y: frame.height / 2, size: cell * scale, roll };
  const strides = [...new Set(searches.map(({ scan }) => scan.stride))].reduce((a, b) => a * b);
  const bandRows = Math.max(4 * tallest, Math.floor(BAND_VALUES / (columns * channels)));

  // Each band holds the windows whose top row is from `start` to just before `start` + bandRows.
  for (let start = 0; start < rows; start += bandRows) {
    const top = Math.max(0, start - context);
    const bottom = Math.min(rows, start + bandRows + tallest - 1 + context);
    const [from, to] = spanOfImage(frame, level, top - rows / 2, bottom - rows / 2);
    const left = Math.max(0, Math.floor((from + columns / 2 - widest) / strides) * strides);
    const across = Math.min(columns, Math.ceil(to + columns / 2 + widest)) - left;
    if (across <= 0) continue;
    const centre = { ...pointFrom(level, left + (across - columns) / 2, (top + bottom - rows) / 2), roll };
    const view = viewAround(
      centre,
      scale,
      pixelsAlong(features, across),
      pixelsAlong(features, bottom - top),
    );
    frame.workspace.scoped(() => {
      const cells = renderCells(frame, features, [view]);
      for (const search of searches) {
        const { cascade, stride, objectSize } = search.scan;
        const first = Math.ceil(start / stride) * stride;
        const end = Math.min(rows, start + bandRows + cascade.shape.rows - 1);
        if (end - first < cascade.shape.rows) continue;
        const map = {
          address: cells.address + (first - top) * across * channels * 2,
          columns: across,
          rows: end - first,
        };
        const scores = evaluateWindows(frame.workspace, cascadeOf(frame, search.scan), map, stride);
        const poseOf = (window: number): Pose => {
          const right = left + (window % scores.across) * stride + (cascade.shape.columns - columns) / 2;
          const down = first + Math.floor(window / scores.across) * stride + (cascade.shape.rows - rows) / 2;
          const { x, y } = pointFrom(level, right, down);
          return { x, y, size: objectSize * scale, roll };
        };
        visit(Object.assign(scores, { search, map, step: stride, poseOf }));
      }
    });
  }
}

/** Scans the frame, turned by `roll` radians, and shows `visit` every window. Each level is made once for all that can share it. */
export function scanWindows(
  frame: Frame,
  searches: readonly Search[],
  roll: number,
  visit: (band: ScannedBand) => void,
) {
  const levels = new Map<string, { scale: number; searches: Search[] }>();
  for (const search of searches) {
    const problem = findRangeProblem([
      ...limitsOfScan(search.scan),
      ["minSize", search.minSize, 1, Infinity],
    ]);
    if (problem) throw new RangeError(`This scan cannot be run: ${problem}.`);
    const [first, last] = levelsOf(search, frame);
    for (let index = first; index <= last; index++) {
      const scale = search.scan.scaleStep ** index;
      const key = `${searches.findIndex(({ scan }) => scan.features === search.scan.features)} ${scale}`;
      levels.set(key, { scale, searches: [...(levels.get(key)?.searches ?? []), search] });
    }
  }
  for (const level of levels.values()) scanLevel(frame, level.searches, level.scale, roll, visit);
}

/** The band's accepted windows whose centre is in the image. */
export function candidatesOf(frame: Frame, band: ScannedBand): Candidate[] {
  const candidates: Candidate[] = [];
  const count = band.search.scan.cascade.readouts.length;
  for (let index = 0; index < band.accepted.length; index++) {
    const window = band.accepted[index];
    const candidate = refine(
      band.poseOf(window),
      band.scores[window],
      band.readouts,
      index * band.readoutStride,
      count,
    );
    const { x, y } = candidate;
    if (x >= 0 && y >= 0 && x <= frame.width && y <= frame.height) candidates.push(candidate);
  }
  return candidates;
}
