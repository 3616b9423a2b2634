// Where rows wait in SIMD memory, a batch at a time, to be turned into cells: see assembly/layout.ts.
import { roundUp } from "@svmface/simd";
import type { Basis } from "./compare.js";
import { readRow } from "./matrix.js";
import type { Vectors } from "./vectors.js";

export interface Stage {
  /** Of the record that assembly/layout.ts declares. */
  readonly address: number;
  /** Takes up to a batch of rows, in place of those before. */
  load(source: Vectors, rows: Int32Array): void;
}

function readRows(source: Vectors, rows: Int32Array, target: Uint8Array | Float64Array, pitch: number): void {
  for (let i = 0; i < rows.length; i++) readRow(source, rows[i], target, i * pitch);
}

export function createStage({ space, plan, vectors, batch }: Basis): Stage {
  const size = plan.input === 1 ? 1 : 8;
  // The encoders read past the end of a row, and must find zeros there.
  const pitch = roundUp(vectors.shape[1] + 1, 8);
  const values = space.zeros(batch * pitch * size);
  const centre = space.zeros(pitch * 8);
  if (plan.centre) space.write(centre, plan.centre);
  const type = size === 1 ? Uint8Array : Float64Array;
  return {
    address: space.put(Int32Array.of(values, pitch * size, centre)),
    load: (source, rows) =>
      readRows(source, rows, space.view<Uint8Array | Float64Array>(type, values, batch * pitch), pitch),
  };
}
