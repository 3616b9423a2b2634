import { type Candidate, widthOf, wrapAngle } from "./pose.js";

/** Two candidates belong together if their rolls differ by less than `roll`, and they are above either other limit. */
export interface Nearness {
  readonly iou: number;
  /** The share of the smaller box that the larger covers. */
  readonly cover: number;
  readonly roll: number;
}

/** Each candidate has this many numbers in a table: its box's left, top, right and bottom, and then its area and its roll. */
const FIELDS = 6;

function tabulate(candidates: readonly Candidate[], aspect: number): Float64Array {
  const table = new Float64Array(FIELDS * candidates.length);
  for (let i = 0, at = 0; i < candidates.length; i++, at += FIELDS) {
    const { x, y, size, roll } = candidates[i];
    const width = widthOf(candidates[i], aspect);
    const height = (size * size) / width;
    table[at] = x - width / 2;
    table[at + 1] = y - height / 2;
    table[at + 2] = x + width / 2;
    table[at + 3] = y + height / 2;
    table[at + 4] = size * size;
    table[at + 5] = roll;
  }
  return table;
}

function areNear(table: Float64Array, a: number, b: number, { iou, cover, roll }: Nearness): boolean {
  if (
    table[a] >= table[b + 2] ||
    table[b] >= table[a + 2] ||
    table[a + 1] >= table[b + 3] ||
    table[b + 1] >= table[a + 3]
  )
    return false;
  const width = Math.min(table[a + 2], table[b + 2]) - Math.max(table[a], table[b]);
  const shared = width * (Math.min(table[a + 3], table[b + 3]) - Math.max(table[a + 1], table[b + 1]));
  return (
    (shared / (table[a + 4] + table[b + 4] - shared) > iou ||
      shared > cover * Math.min(table[a + 4], table[b + 4])) &&
    Math.abs(wrapAngle(table[a + 5] - table[b + 5])) < roll
  );
}

/** A grid over all the boxes, whose squares are about as large as a box; or larger, if that makes more squares than boxes. */
function gridOver(table: Float64Array) {
  let [left, top, right, bottom, sizes] = [Infinity, Infinity, -Infinity, -Infinity, 0];
  for (let at = 0; at < table.length; at += FIELDS) {
    left = Math.min(left, table[at]);
    top = Math.min(top, table[at + 1]);
    right = Math.max(right, table[at + 2]);
    bottom = Math.max(bottom, table[at + 3]);
    sizes += Math.sqrt(table[at + 4]);
  }
  const count = table.length / FIELDS;
  const perPixel = count / Math.max(sizes, Math.sqrt((right - left) * (bottom - top) * count));
  const columns = Math.floor((right - left) * perPixel) + 1;
  return { left, top, perPixel, columns, squares: columns * (Math.floor((bottom - top) * perPixel) + 1) };
}

/**
 * Best first, each candidate joins the best cluster whose leader it is near, or else leads a new one. Leaders are listed in
 * the squares of a grid that they touch, so the cost grows only with the number of candidates.
 */
export function cluster<Kind extends Candidate>(
  candidates: readonly Kind[],
  aspect: number,
  nearness: Nearness,
): Kind[][] {
  if (candidates.length < 2) return candidates.map((candidate) => [candidate]);
  const ranked = candidates.toSorted((a, b) => b.score - a.score);
  const table = tabulate(ranked, aspect);
  const { left, top, perPixel, columns, squares } = gridOver(table);
  const leadersIn: (number[] | undefined)[] = new Array(squares);
  const clusters: Kind[][] = [];
  const clusterOf = new Int32Array(ranked.length);

  for (let rank = 0, at = 0; rank < ranked.length; rank++, at += FIELDS) {
    const first = ((table[at] - left) * perPixel) | 0;
    const last = ((table[at + 2] - left) * perPixel) | 0;
    const firstRow = (((table[at + 1] - top) * perPixel) | 0) * columns;
    const lastRow = (((table[at + 3] - top) * perPixel) | 0) * columns;
    let best = rank;
    for (let row = firstRow; row <= lastRow; row += columns) {
      for (let square = row + first; square <= row + last; square++) {
        const leaders = leadersIn[square];
        for (let i = 0; leaders && i < leaders.length && leaders[i] < best; i++) {
          if (areNear(table, FIELDS * leaders[i], at, nearness)) best = leaders[i];
        }
      }
    }
    if (best < rank) {
      clusters[clusterOf[best]].push(ranked[rank]);
      continue;
    }
    clusterOf[rank] = clusters.push([ranked[rank]]) - 1;
    for (let row = firstRow; row <= lastRow; row += columns) {
      for (let square = row + first; square <= row + last; square++) {
        leadersIn[square] ??= [];
        leadersIn[square]?.push(rank);
      }
    }
  }
  return clusters;
}
