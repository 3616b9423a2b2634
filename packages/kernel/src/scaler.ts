import { isSparse, toRows, wrapRows } from "./matrix.js";
import type { Scaler } from "./types.js";
import { toVectors, type Vectors } from "./vectors.js";

/** The scaled rows. Columns past the scaler's stay as they are. */
export function applyScaler({ offsets, factors }: Scaler, vectors: Vectors): Vectors {
  const columns = vectors.shape[1];
  if (isSparse(vectors) && offsets.every((offset) => offset === 0)) {
    const values = new Float64Array(vectors.values);
    for (let k = 0; k < values.length; k++) values[k] *= factors[vectors.indices[k]] ?? 1;
    return toVectors({ ...vectors, values });
  }
  const data = new Float64Array(toRows(vectors).data);
  const scaled = Math.min(columns, factors.length);
  for (let start = 0; start < data.length; start += columns) {
    for (let j = 0; j < scaled; j++) data[start + j] = (data[start + j] - offsets[j]) * factors[j];
  }
  return toVectors(wrapRows(data, columns));
}
