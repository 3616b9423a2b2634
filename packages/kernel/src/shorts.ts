// Gaussians of many long rows, from 16-bit integers, whose products take half the time of float32's.
import { roundUp } from "@svmface/simd";
import type { Basis, Compare } from "./compare.js";
import { areLongAndFull, PANEL } from "./panels.js";
import { createStage } from "./stage.js";
import { range, type Vectors } from "./vectors.js";
import { viewFloats } from "./wasm.js";

/** Up to this length, the squared distance of two rows fits in 32 bits. */
export const MAX_LENGTH = 23_170;
/** Fewer queries do not pay for a second layout of the vectors. */
const MANY_QUERIES = 64;

export const suitsShorts = (queries: Vectors): boolean =>
  queries.shape[0] >= MANY_QUERIES && areLongAndFull(queries);

/** Bytes are exact. Floats are centred, scaled and rounded; a query that is then too long gets NaN for all its results. */
export function compareAsShorts(basis: Basis, gamma: number, scale: number): Compare {
  const { space, plan, vectors, rows, stride, batch } = basis;
  const { wasm } = space;
  const { input, output } = plan;
  const columns = vectors.shape[1];
  const steps = Math.ceil(columns / 2);
  const panels = space.zeros(stride * steps * 4);
  const norms = space.zeros(stride * 4);
  const cells = space.zeros(batch * steps * 4 + 16);
  const dots = space.allocate(batch * stride * 4);
  const stage = createStage(basis);
  const queryNorms = space.allocate(batch * 8);
  const offsets = (count: number, bytes: number) => space.put(range(0, count).map((i) => i * bytes));
  const [dotRows, cellRows, cellSteps] = [
    offsets(batch, stride * 4),
    offsets(batch, steps * 4),
    offsets(steps, 4),
  ];
  const term = space.put(Int32Array.of(1, 0));

  /** Writes the cells of a batch of rows, and returns their squared lengths. */
  function encode(source: Vectors, some: Int32Array): Float64Array {
    stage.load(source, some);
    if (input === 1) wasm.encodeRows(1, cells, steps * 4, queryNorms, stage.address, some.length, 0, columns);
    else wasm.encodeRoundedRows(cells, steps * 4, queryNorms, stage.address, some.length, columns, scale);
    return space.view(Float64Array, queryNorms, some.length);
  }

  for (let first = 0; first < rows.length; first += batch) {
    const lengths = encode(vectors, rows.subarray(first, first + batch));
    space.view(Int32Array, norms, stride).set(lengths, first);
    wasm.interleaveRows(4, panels, first, lengths.length, cells, steps);
  }

  return (queries, queryRows, out) => {
    const size = queryRows.length;
    const lengths = encode(queries, queryRows);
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
    wasm.distances(1, output, out, stride, stride, size, dots, term, norms, queryNorms);
    wasm.gaussian(output, out, out, size * stride, gamma / scale ** 2, false);
    for (let slot = 0; input !== 1 && slot < size; slot++) {
      if (!(lengths[slot] <= MAX_LENGTH ** 2))
        viewFloats(space, output, out + slot * stride * output, stride).fill(Number.NaN);
    }
  };
}
