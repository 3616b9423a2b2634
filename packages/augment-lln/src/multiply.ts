import { defineModule, roundUp } from "@svmface/simd";
import inlined, { type Exports } from "../wasm/augment-lln.js";

const simd = /* @__PURE__ */ defineModule<Exports>(inlined);

/** Supplies `augment-lln.wasm` as a compiled `WebAssembly.Module`, for runtimes that refuse to compile bytes. */
export const useWasm = (compiled: object): void => simd.use(compiled);

/** Weighted sums of the `vectors`: one for each row of `weights`, which has a column for each vector. */
export function combine(weights: Float32Array, vectors: readonly ArrayLike<number>[]): Float32Array[] {
  const depth = vectors.length;
  const [rows, columns] = [weights.length / depth, vectors[0].length];
  const [height, width] = [roundUp(rows, 4), roundUp(columns, 8)];
  return simd.borrow((workspace) => {
    const left = workspace.zeros(4 * height * depth);
    const right = workspace.zeros(4 * depth * width);
    const product = workspace.zeros(4 * height * width);
    workspace.write(left, weights);
    const stacked = workspace.view(Float32Array, right, depth * width);
    for (const [i, vector] of vectors.entries()) stacked.set(vector, i * width);
    workspace.wasm.multiplyAdd(
      product,
      4 * width,
      left,
      4 * depth,
      4,
      right,
      4 * width,
      height,
      width,
      depth,
    );
    const sums = workspace.view(Float32Array, product, rows * width).slice();
    return Array.from({ length: rows }, (_, i) => sums.subarray(i * width, i * width + columns));
  });
}
