import { prepareBasis } from "./basis.js";
import { allocateRows, type Matrix, type Rows } from "./matrix.js";
import { viewRows } from "./ndarray.js";
import { type Measure, planFor } from "./plan.js";
import type { Kernel } from "./types.js";
import { range, toVectors, valuesOf } from "./vectors.js";
import { simd, viewFloats } from "./wasm.js";

function pairwise(measure: Measure, a: Matrix, b: Matrix, tolerance: number): Rows<Float32Array> {
  const queries = toVectors(a, "a");
  const basis = a === b ? queries : toVectors(b, "b");
  const [height, width] = [queries.shape[0], basis.shape[0]];
  const results = allocateRows(new Float32Array(), [height, width], "the result") as Float32Array;
  if (results.length === 0) return viewRows(results, height, width);
  if (queries.shape[1] !== basis.shape[1]) {
    throw new RangeError(
      `The rows of a have ${queries.shape[1]} values, but those of b have ${basis.shape[1]}.`,
    );
  }
  const plan = planFor(measure, basis, valuesOf(queries) instanceof Uint8Array, tolerance);
  simd.borrow((space) => {
    prepareBasis(
      space,
      plan,
      basis,
      range(0, width),
    )(queries, range(0, height), (address, row) => {
      results.set(viewFloats(space, plan.output, address, width), row * width);
    });
  });
  return viewRows(results, height, width);
}

/**
 * k(a[i], b[j]) in row i and column j. A Gaussian value is within about 10⁻⁵ at worst, and 10⁻⁷ on bytes.
 * @throws RangeError if the widths differ, a value is not finite, or the result would pass 2²⁸ values.
 * @example
 * kernelMatrix({ type: "gaussian", gamma: 1 }, [[0], [1]], [[0]]).get(1, 0); // exp(−1)
 */
export function kernelMatrix(kernel: Kernel, a: Matrix, b: Matrix): Rows<Float32Array> {
  return pairwise(kernel, a, b, 1e-5);
}

/**
 * ‖a[i] − b[j]‖² in row i and column j. On bytes it is exact before it is rounded to float32; on floats it is within about
 * one part in 10⁴ at worst.
 * @throws As `kernelMatrix` does.
 */
export function squaredDistances(a: Matrix, b: Matrix): Rows<Float32Array> {
  return pairwise({ type: "distance" }, a, b, 1e-4);
}
