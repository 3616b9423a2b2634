// Gaussians of many long rows, from 16-bit integers, whose products take half the time of float32's.
import { roundUp } from "@svmface/simd";
import type { Basis, Compare } from "./compare.js";
import { readRow } from "./matrix.js";
import { areLongAndFull, PANEL } from "./panels.js";
import { range, type Vectors } from "./vectors.js";
import { viewFloats } from "./wasm.js";

/** Up to this length, the squared distance of two rows fits in 32 bits. */
export const MAX_LENGTH = 23_170;
/** Fewer queries do not pay for a second layout of the vectors. */
const MANY_QUERIES = 64;

export const suitsShorts = (queries: Vectors): boolean =>
  queries.shape[0] >= MANY_QUERIES && areLongAndFull(queries);

/** Bytes are exact. Floats are centred, scaled and rounded; a query that is then too long gets NaN for all its results. */
export function compareAsShorts(
  { space, plan, vectors, rows, stride, batch }: Basis,
  gamma: number,
  scale: number,
): Compare {
  const { wasm } = space;
  const { input, output } = plan;
  const columns = vectors.shape[1];
  const steps = Math.ceil(columns / 2);
  const panels = space.zeros(stride * steps * 4);
  const norms = space.zeros(stride * 4);
  const cells = space.zeros(batch * steps * 4 + 16);
  const dots = space.allocate(batch * stride * 4);
  const [staged, centre] = [0, 1].map(() => space.zeros((columns + 1) * 8));
  if (plan.centre) space.write(centre, plan.centre);
  const offsets = (count: number, bytes: number) => space.put(range(0, count).map((i) => i * bytes));
  const [dotRows, cellRows, cellSteps] = [
    offsets(batch, stride * 4),
    offsets(batch, steps * 4),
    offsets(steps, 4),
  ];
  const term = space.put(Int32Array.of(1, 0));
  const viewStage = () =>
    input === 1 ? space.view(Uint8Array, staged, columns) : space.view(Float64Array, staged, columns);

  /** Writes a row's cells to place `slot` of the batch, and returns its squared length. */
  function encode(source: Vectors, row: number, slot: number, stage: Uint8Array | Float64Array): number {
    readRow(source, row, stage);
    const target = cells + slot * steps * 4;
    return input === 1
      ? wasm.encodeWholeRow(1, target, staged, columns, centre)
      : wasm.encodeRounded(target, staged, columns, centre, scale);
  }

  const [stage, normView] = [viewStage(), space.view(Int32Array, norms, stride)];
  for (let i = 0; i < rows.length; i++) {
    normView[i] = encode(vectors, rows[i], 0, stage);
    wasm.interleaveRow(4, panels, i, cells, steps);
  }

  const queryNorms = new Float64Array(batch);
  return (queries, queryRows, out) => {
    const stage = viewStage();
    const size = queryRows.length;
    for (let slot = 0; slot < size; slot++) queryNorms[slot] = encode(queries, queryRows[slot], slot, stage);
    for (let first = 0; first < rows.length; first += PANEL) {
      const [panel, count] = [panels + first * steps * 4, Math.min(PANEL, roundUp(rows.length - first, 8))];
      wasm.multiplyShorts(
        dots + first * 4,
        dotRows,
        cells,
        cellRows,
        cellSteps,
        panel,
        PANEL * 4,
        roundUp(size, 4),
        count,
        steps,
      );
    }
    for (let slot = 0; slot < size; slot++) {
      const results = out + slot * stride * output;
      if (input === 1 || queryNorms[slot] <= MAX_LENGTH ** 2) {
        wasm.distances(1, output, results, stride, dots + slot * stride * 4, term, norms, queryNorms[slot]);
        wasm.gaussian(output, results, results, stride, gamma / scale ** 2, false);
      } else viewFloats(space, output, results, stride).fill(Number.NaN);
    }
  };
}
