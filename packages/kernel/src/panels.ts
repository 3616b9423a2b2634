import { roundUp } from "@svmface/simd";
import type { Basis, Compare } from "./compare.js";
import { finish } from "./finish.js";
import { isRadial, type Plan } from "./plan.js";
import { repair } from "./repair.js";
import { createStage } from "./stage.js";
import { forEachEntry, type Vectors } from "./vectors.js";
import { viewFloats } from "./wasm.js";

/** Rows in a panel: see assembly/layout.ts. */
export const PANEL = 32;
/** Skipping the zeros of one query beats taking four queries at once, below this share of filled cells. */
const LIST_DENSITY = 0.5;

/** `count` rows of the basis from `first` on, and `height` queries of the batch from `slot` on. */
interface Tile {
  readonly first: number;
  readonly count: number;
  readonly slot: number;
  readonly height: number;
}

interface Batch {
  readonly queries: Vectors;
  readonly queryRows: Int32Array;
  /** For each part, each query's squared distance from the centre. */
  readonly queryNorms: Float64Array;
}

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
  // So many rows and queries at a time that their dot products stay in the first-level cache.
  const chunk = Math.min(stride, parts.length > 1 ? 128 : 256);
  const lanes = parts.length > 1 ? 4 : Math.min(batch, 16);

  const groups = plan.groups.map((members) => {
    // Bytes go in pairs; an odd one is paired with the zero that follows the staged row.
    const padded = new Int32Array(roundUp(Math.max(1, members.length), input === 1 ? 2 : 1)).fill(columns);
    padded.set(members);
    const steps = input === 1 ? padded.length / 2 : padded.length;
    return {
      steps,
      width: padded.length,
      columns: measure.type === "parts" ? space.put(padded) : 0,
      panels: space.zeros(stride * steps * packedSize),
      cells: space.zeros(batch * steps * cellSize + 16),
      lists: space.allocate(batch * (steps + 1) * 12),
      norms: space.allocate(batch * 8),
    };
  });
  const groupBytes = lanes * chunk * cellSize;
  const dots = space.allocate(groups.length * groupBytes);
  const terms = parts.map((part) =>
    space.put(Int32Array.of(part.length, ...part.map((group) => group * groupBytes))),
  );
  const partDistances = space.allocate(lanes * chunk * output);
  const norms = space.zeros(parts.length * stride * cellSize);
  const stage = createStage(basis);
  const queryNormsAddress = space.zeros(parts.length * batch * 8);

  /** Writes the cells of a batch of rows, and returns their norms in each part. */
  function encode(source: Vectors, some: Int32Array): Float64Array {
    stage.load(source, some);
    const queryNorms = space.view(Float64Array, queryNormsAddress, parts.length * batch);
    for (const { cells, steps, norms, columns, width } of groups)
      wasm.encodeRows(input, cells, steps * cellSize, norms, stage.address, some.length, columns, width);
    for (let p = 0; isRadial(measure) && p < parts.length; p++) {
      const normsOf = (g: number) => space.view(Float64Array, groups[parts[p][g]].norms, some.length);
      queryNorms.set(normsOf(0), p * batch);
      for (let g = 1; g < parts[p].length; g++) {
        for (const [slot, norm] of normsOf(g).entries()) queryNorms[p * batch + slot] += norm;
      }
    }
    return queryNorms;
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

  function multiply({ first, count, slot, height }: Tile, inFours: number): void {
    for (let g = 0; g < groups.length; g++) {
      const { panels, cells, lists, steps } = groups[g];
      wasm.dotRows(
        input,
        dots + g * groupBytes,
        panels + first * steps * packedSize,
        count,
        steps,
        cells + slot * steps * cellSize,
        lists + slot * (steps + 1) * 12,
        height,
        inFours - slot,
      );
    }
  }

  /** Turns the tile's dot products into distances; or into kernel values, if there are parts to add up. */
  function conclude({ first, count, slot, height }: Tile, out: number, doubtful?: Batch): void {
    const results = out + (slot * stride + first) * output;
    for (let p = 0; p < parts.length; p++) {
      const target = p === 0 ? results : partDistances;
      const pitch = p === 0 ? stride : count;
      const rowNorms = norms + (p * stride + first) * cellSize;
      const ownNorms = queryNormsAddress + (p * batch + slot) * 8;
      wasm.distances(input, output, target, pitch, count, height, dots, terms[p], rowNorms, ownNorms);
      for (let i = 0; doubtful && i < height; i++) {
        const norm = doubtful.queryNorms[p * batch + slot + i];
        if (!(norm > plan.doubt.safeNorm)) continue;
        const columns = measure.type === "parts" ? measure.parts[p] : undefined;
        const query = { vectors: doubtful.queries, row: doubtful.queryRows[slot + i], norm, columns };
        repair(basis, query, target + i * pitch * output, first, count);
      }
      for (let i = 0; measure.type === "parts" && i < height; i++)
        wasm.gaussian(
          output,
          results + i * stride * output,
          target + i * pitch * output,
          count,
          measure.gamma,
          p > 0,
        );
    }
  }

  const normCount = parts.length * stride;
  const normView =
    input === 1 ? space.view(Int32Array, norms, normCount) : viewFloats(space, input, norms, normCount);
  for (let first = 0; first < rows.length; first += batch) {
    const some = rows.subarray(first, first + batch);
    const queryNorms = encode(vectors, some);
    for (const { panels, cells, steps } of groups)
      wasm.interleaveRows(input, panels, first, some.length, cells, steps);
    for (let p = 0; p < parts.length; p++)
      normView.set(queryNorms.subarray(p * batch, p * batch + some.length), p * stride + first);
  }

  return (queries, queryRows, out) => {
    const size = queryRows.length;
    const queryNorms = encode(queries, queryRows);
    const doubtful = plan.doubt.safeNorm < Infinity && queryNorms.some((norm) => norm > plan.doubt.safeNorm);
    const inFours = list(0) < LIST_DENSITY ? 0 : size - (size % 4);
    for (let slot = Math.max(1, inFours); slot < size; slot++) list(slot);
    for (let first = 0; first < stride; first += chunk) {
      for (let slot = 0; slot < size; slot += lanes) {
        const tile = {
          first,
          count: Math.min(chunk, stride - first),
          slot,
          height: Math.min(lanes, size - slot),
        };
        multiply(tile, inFours);
        conclude(tile, out, doubtful ? { queries, queryRows, queryNorms } : undefined);
      }
    }
    if (measure.type !== "parts") finish(space, plan, out, size * stride);
  };
}
