import { type Rows, rowOf, squaredDistances, wrapRows } from "@svmface/kernel";

/** Distances are computed for this many rows at a time, which bounds their memory. */
const BLOCK = 256;

/** The indices of the `count` least distances, least first. */
function nearest(distances: Float32Array, count: number): Int32Array {
  const indices = new Int32Array(count);
  const least = new Float32Array(count).fill(Infinity);
  for (let index = 0; index < distances.length; index++) {
    const distance = distances[index];
    if (distance >= least[count - 1]) continue;
    let slot = count - 1;
    for (; slot > 0 && least[slot - 1] > distance; slot--) {
      least[slot] = least[slot - 1];
      indices[slot] = indices[slot - 1];
    }
    least[slot] = distance;
    indices[slot] = index;
  }
  return indices;
}

/** For any row, the `size` rows nearest to it, itself first. They are found when first asked for, and kept. */
export function createNeighbourhoods(rows: Rows, size: number): (index: number) => Int32Array {
  const columns = rows.shape[1];
  const blocks: Int32Array[][] = [];

  function search(first: number): Int32Array[] {
    const queries = wrapRows(rows.data.subarray(first * columns, (first + BLOCK) * columns), columns);
    const distances = squaredDistances(queries, rows);
    return Array.from({ length: queries.shape[0] }, (_, i) => {
      const row = rowOf(distances, i);
      // Ahead of any copy of itself.
      row[first + i] = -Infinity;
      return nearest(row, size);
    });
  }

  return (index) => {
    const block = Math.floor(index / BLOCK);
    blocks[block] ??= search(block * BLOCK);
    return blocks[block][index % BLOCK];
  };
}
