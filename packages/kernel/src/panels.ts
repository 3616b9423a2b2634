import { roundUp } from "@svmface/simd";
import type { Basis, Compare } from "./compare.js";
import { finish } from "./finish.js";
import { readRow } from "./matrix.js";
import { isRadial, type Plan } from "./plan.js";
import { repair } from "./repair.js";
import { forEachEntry, type Vectors } from "./vectors.js";
import { viewFloats } from "./wasm.js";

/** Rows in a panel: see assembly/layout.ts. */
export const PANEL = 32;
/** Skipping the zeros of one query beats taking four queries at once, below this share of filled cells. */
const LIST_DENSITY = 0.5;

/** Whether the rows are so long and so full that most of the time goes into their dot products. */
export function areLongAndFull(vectors: Vectors): boolean {
  const [rows, columns] = vectors.shape;
  if (columns < 64) return false;
  const samples = Math.min(rows, 16);
  let filled = 0;
  for (let i = 0; i < samples; i++) forEachEntry(vectors, Math.floor((i * rows) / samples), () => filled++);
  return filled >= LIST_DENSITY * samples * columns;
}

/** Whether four queries at once cost much less than four apart. */
export const prefersBatches = ({ indexed, measure }: Plan, vectors: Vectors): boolean =>
  !indexed && measure.type !== "custom" && areLongAndFull(vectors);

/** For dense rows: interleaves them in panels, and takes their dot products with one or four queries at a time. */
export function compareByPanels(basis: Basis): Compare {
  const { space, plan, vectors, rows, stride, batch } = basis;
  const { wasm } = space;
  const { measure, input, output, parts } = plan;
  const columns = vectors.shape[1];
  const cellSize = input === 8 ? 8 : 4;
  const packedSize = input === 1 ? 2 : input;
  // So many rows at a time that their dot products stay in the first-level cache.
  const chunk = Math.min(stride, parts.length > 1 ? 128 : 512);

  const groups = plan.groups.map((members) => {
    // Bytes go in pairs; an odd one is paired with the zero that follows the staged row.
    const padded = new Int32Array(roundUp(Math.max(1, members.length), input === 1 ? 2 : 1)).fill(columns);
    padded.set(members);
    const steps = input === 1 ? padded.length / 2 : padded.length;
    return {
      steps,
      width: padded.length,
      columns: space.put(padded),
      panels: space.zeros(stride * steps * packedSize),
      cells: space.zeros(batch * steps * cellSize + 16),
      lists: space.allocate(batch * (steps + 1) * 12),
    };
  });
  const groupBytes = 4 * chunk * cellSize;
  const dots = space.allocate(groups.length * groupBytes);
  const terms = parts.map((part) =>
    space.put(Int32Array.of(part.length, ...part.map((group) => group * groupBytes))),
  );
  const partDistances = space.allocate(chunk * output);
  const norms = space.zeros(parts.length * stride * cellSize);
  const staged = space.zeros((columns + 1) * 8);
  const centre = space.zeros((columns + 1) * 8);
  if (plan.centre) space.write(centre, plan.centre);

  const radial = isRadial(measure);
  const groupNorms = new Float64Array(groups.length);
  const queryNorms = new Float64Array(batch * parts.length);
  const viewStage = () =>
    input === 1 ? space.view(Uint8Array, staged, columns) : space.view(Float64Array, staged, columns);

  /** Writes a row's cells and its parts' norms to place `slot` of the batch. */
  function encode(source: Vectors, row: number, slot: number, stage: Uint8Array | Float64Array): void {
    readRow(source, row, stage);
    for (let g = 0; g < groups.length; g++) {
      const { cells, steps, columns, width } = groups[g];
      const target = cells + slot * steps * cellSize;
      groupNorms[g] =
        measure.type === "parts"
          ? wasm.encodeRow(input, target, staged, columns, width, centre)
          : wasm.encodeWholeRow(input, target, staged, width, centre);
    }
    for (let p = 0; radial && p < parts.length; p++) {
      let norm = 0;
      for (const group of parts[p]) norm += groupNorms[group];
      queryNorms[slot * parts.length + p] = norm;
    }
  }

  /** Lists the filled cells of the query in `slot`, and returns their share. */
  function list(slot: number): number {
    let filled = 0;
    let total = 0;
    for (const { lists, cells, steps } of groups) {
      filled += wasm.listNonzero(
        input,
        lists + slot * (steps + 1) * 12,
        cells + slot * steps * cellSize,
        steps,
      );
      total += steps;
    }
    return filled / total;
  }

  /** Dot products of `count` rows from `first` on, with the four queries from `slot` on or with that one alone. */
  function multiply(first: number, count: number, slot: number, four: boolean): void {
    for (let g = 0; g < groups.length; g++) {
      const { panels, cells, lists, steps } = groups[g];
      const source = panels + first * steps * packedSize;
      if (four)
        wasm.dotsOfFour(input, dots + g * groupBytes, source, count, steps, cells + slot * steps * cellSize);
      else
        wasm.dotsOfOne(input, dots + g * groupBytes, source, count, steps, lists + slot * (steps + 1) * 12);
    }
  }

  /** Turns the dot products of the query in `slot`, which is that `row` of `queries`, into results. */
  function conclude(
    first: number,
    count: number,
    slot: number,
    products: number,
    out: number,
    queries: Vectors,
    row: number,
  ): void {
    const results = out + (slot * stride + first) * output;
    for (let p = 0; p < parts.length; p++) {
      const target = p === 0 ? results : partDistances;
      const rowNorms = norms + (p * stride + first) * cellSize;
      const norm = queryNorms[slot * parts.length + p];
      wasm.distances(input, output, target, count, products, terms[p], rowNorms, norm);
      if (norm > plan.doubt.safeNorm) {
        const columns = measure.type === "parts" ? measure.parts[p] : undefined;
        repair(basis, { vectors: queries, row, norm, columns }, target, first, count);
      }
      if (measure.type === "parts") wasm.gaussian(output, results, target, count, measure.gamma, p > 0);
      else finish(space, plan, results, count);
    }
  }

  const stage = viewStage();
  const normCount = parts.length * stride;
  const normView =
    input === 1 ? space.view(Int32Array, norms, normCount) : viewFloats(space, input, norms, normCount);
  for (let i = 0; i < rows.length; i++) {
    encode(vectors, rows[i], 0, stage);
    for (const { panels, cells, steps } of groups) wasm.interleaveRow(input, panels, i, cells, steps);
    for (let p = 0; p < parts.length; p++) normView[p * stride + i] = queryNorms[p];
  }

  return (queries, queryRows, out) => {
    const stage = viewStage();
    const size = queryRows.length;
    for (let slot = 0; slot < size; slot++) encode(queries, queryRows[slot], slot, stage);
    const inFours = list(0) < LIST_DENSITY ? 0 : size - (size % 4);
    for (let slot = Math.max(1, inFours); slot < size; slot++) list(slot);
    for (let first = 0; first < stride; first += chunk) {
      const count = Math.min(chunk, stride - first);
      for (let slot = 0; slot < size; slot++) {
        const lane = slot < inFours ? slot % 4 : 0;
        if (lane === 0) multiply(first, count, slot, slot < inFours);
        conclude(first, count, slot, dots + lane * count * cellSize, out, queries, queryRows[slot]);
      }
    }
  };
}
