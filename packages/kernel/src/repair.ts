// A distance that is computed as x·x − 2x·z + z·z is off by about ε (x·x + z·z), where ε is the format's rounding. That
// matters only if z is near x, and then z·z is near x·x. So the query's own norm tells whether any of its distances can
// be spoilt, and which: those are taken again from exact differences.
import type { Basis } from "./compare.js";
import { type DistanceOf, distancesFrom } from "./distance.js";
import type { Vectors } from "./vectors.js";
import { viewFloats } from "./wasm.js";

/** A row that is being compared with the basis. */
export interface Query {
  readonly vectors: Vectors;
  readonly row: number;
  /** Its squared distance from the plan's centre. */
  readonly norm: number;
  /** The columns that count, if not all do. */
  readonly columns?: readonly number[];
}

/** Mends the distances at `address`, which are those of the query from `count` rows of the basis, from `first` on. */
export function repair(
  { space, plan, vectors, rows }: Basis,
  query: Query,
  address: number,
  first: number,
  count: number,
): void {
  const distances = viewFloats(space, plan.output, address, Math.min(count, rows.length - first));
  const limit = plan.doubt.horizon + plan.doubt.share * query.norm;
  let exact: DistanceOf | undefined;
  for (let j = 0; j < distances.length; j++) {
    // An overflow leaves NaN, which fails this test too.
    if (distances[j] > limit) continue;
    exact ??= distancesFrom(query.vectors, query.row, vectors, query.columns);
    distances[j] = exact(rows[first + j]);
  }
}
