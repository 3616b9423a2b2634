// What the ways of comparing rows have in common: see panels.ts, shorts.ts, indexed.ts and basis.ts.
import type { Plan } from "./plan.js";
import type { Vectors } from "./vectors.js";
import type { Space } from "./wasm.js";

/** Rows that others are to be compared with. */
export interface Basis {
  readonly space: Space;
  readonly plan: Plan;
  readonly vectors: Vectors;
  readonly rows: Int32Array;
  /** The number of results for each query: one for each of `rows`, then padding. */
  readonly stride: number;
  /** The most queries at a time. */
  readonly batch: number;
}

/** Writes a row of results for each of `rows` in `queries`, from the address `out` on. */
export type Compare = (queries: Vectors, rows: Int32Array, out: number) => void;
