import { demand } from "@svmface/checks";
import { roundUp } from "@svmface/simd";
import type { Basis, Compare } from "./compare.js";
import { compareByIndex } from "./indexed.js";
import { readRow } from "./matrix.js";
import { compareByPanels, PANEL } from "./panels.js";
import type { Plan } from "./plan.js";
import { compareAsShorts } from "./shorts.js";
import type { CustomKernel } from "./types.js";
import type { Vectors } from "./vectors.js";
import type { Space } from "./wasm.js";

/** Calls `visit` with the address of the results for each of `rows` in `queries`, and with its position in `rows`. */
export type Sweep = (
  queries: Vectors,
  rows: Int32Array,
  visit: (address: number, position: number) => void,
) => void;

function compareByFunction({ space, vectors, rows, stride }: Basis, { evaluate }: CustomKernel): Compare {
  const x = new Float64Array(vectors.shape[1]);
  const z = new Float64Array(vectors.shape[1]);
  return (queries, queryRows, out) => {
    const results = space.view(Float64Array, out, queryRows.length * stride).fill(0);
    queryRows.forEach((queryRow, i) => {
      readRow(queries, queryRow, x);
      rows.forEach((row, j) => {
        readRow(vectors, row, z);
        const value = evaluate(x, z);
        if (!Number.isFinite(value))
          demand(false, `The kernel of rows ${queryRow} and ${row}`, value, "a finite number");
        results[i * stride + j] = value;
      });
    });
  };
}

function comparerOf(basis: Basis): Compare {
  const { measure, indexed, shortScale } = basis.plan;
  if (measure.type === "custom") return compareByFunction(basis, measure);
  if (measure.type === "gaussian" && shortScale) return compareAsShorts(basis, measure.gamma, shortScale);
  return indexed ? compareByIndex(basis) : compareByPanels(basis);
}

/** Lays out the given rows of `vectors` in `space`, to be compared with any number of queries. */
export function prepareBasis(space: Space, plan: Plan, vectors: Vectors, rows: Int32Array): Sweep {
  const stride = roundUp(rows.length, PANEL);
  // A batch shares each trip through the basis, but its results should stay in the processor's cache.
  const batch = Math.max(stride, vectors.shape[1]) <= 2 ** 15 ? 32 : 4;
  const basis = { space, plan, vectors, rows, stride, batch };
  const compare = comparerOf(basis);
  const out = space.allocate(batch * stride * plan.output);
  return (queries, queryRows, visit) => {
    for (let first = 0; first < queryRows.length; first += batch) {
      const some = queryRows.subarray(first, first + batch);
      compare(queries, some, out);
      for (let i = 0; i < some.length; i++) visit(out + i * stride * plan.output, first + i);
    }
  };
}
