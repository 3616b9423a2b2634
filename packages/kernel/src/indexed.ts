import type { Basis, Compare } from "./compare.js";
import { finish } from "./finish.js";
import { isRadial } from "./plan.js";
import { repair } from "./repair.js";
import { forEachEntry } from "./vectors.js";

function addNorms(sums: Float64Array, norms: Float64Array, norm: number): void {
  for (let j = 0; j < sums.length; j++) sums[j] = norms[j] + norm;
}

/** For mostly empty rows: lists the rows that fill each column, so that a query meets only what it overlaps. */
export function compareByIndex(basis: Basis): Compare {
  const { space, plan, vectors, rows, stride } = basis;
  const radial = isRadial(plan.measure);
  // Each column's list is filled from its end, which leaves `starts` at its start.
  const starts = new Int32Array(vectors.shape[1] + 1);
  for (const row of rows) forEachEntry(vectors, row, (column) => starts[column]++);
  for (let column = 1; column < starts.length; column++) starts[column] += starts[column - 1];
  const owners = new Int32Array(starts[starts.length - 1]);
  const values = new Float64Array(owners.length);
  const norms = new Float64Array(stride);
  rows.forEach((row, position) => {
    forEachEntry(vectors, row, (column, value) => {
      owners[--starts[column]] = position;
      values[starts[column]] = -2 * value;
      if (radial) norms[position] += value * value;
    });
  });

  const [ownersAddress, valuesAddress] = [space.put(owners), space.put(values)];

  return (queries, queryRows, out) => {
    queryRows.forEach((queryRow, i) => {
      const address = out + i * stride * 8;
      let norm = 0;
      if (radial)
        forEachEntry(queries, queryRow, (_, value) => {
          norm += value * value;
        });
      addNorms(space.view(Float64Array, address, stride), norms, norm);
      forEachEntry(queries, queryRow, (column, value) => {
        space.wasm.scatter(address, ownersAddress, valuesAddress, starts[column], starts[column + 1], value);
      });
      if (norm > plan.doubt.safeNorm)
        repair(basis, { vectors: queries, row: queryRow, norm }, address, 0, stride);
      finish(space, plan, address, stride);
    });
  };
}
