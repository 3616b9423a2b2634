import { demand } from "@svmface/checks";
import { demandArrays } from "./errors.js";
import { kindOf, prepareEvaluator } from "./evaluator.js";
import type { Matrix } from "./matrix.js";
import { applyScaler } from "./scaler.js";
import { packSums } from "./sums.js";
import type { Expansion } from "./types.js";
import { range, toVectors, type Vectors } from "./vectors.js";
import { simd } from "./wasm.js";

/**
 * Checks an expansion, and returns its vectors in their fastest form.
 * @throws If it is no expansion, went through JSON, or has a weight or a bias that is not finite.
 */
export function checkExpansion(expansion: Expansion): Vectors {
  if (expansion?.weights === undefined) {
    throw new TypeError(
      "Expected an expansion, which is { kernel, vectors, weights, bias }: toExpansion makes one from an SVM.",
    );
  }
  const { weights, bias, scaler } = expansion;
  demandArrays("The expansion", weights, ...(scaler ? [scaler.offsets, scaler.factors] : []));
  const basis = toVectors(expansion.vectors, "expansion.vectors");
  const [count] = basis.shape;
  demand(weights.length === count, "The number of weights", weights.length, `${count}, one for each vector`);
  const bad = weights.findIndex((weight) => !Number.isFinite(weight));
  demand(bad < 0, "A weight", weights[bad], "a finite number");
  demand(Number.isFinite(bias), "The bias", bias, "a finite number");
  return basis;
}

/**
 * f(x) for each row x of `vectors`, within about 10⁻⁴ at worst.
 * @throws RangeError if the widths differ or a value is not finite.
 * @example
 * const kernel = { type: "gaussian", gamma: 0.5 } as const;
 * evaluateExpansion({ kernel, vectors: [[0], [1]], weights: Float64Array.of(1, -1), bias: 0 }, [[0]]); // 0.393
 */
export function evaluateExpansion(expansion: Expansion, vectors: Matrix): Float64Array {
  const basis = checkExpansion(expansion);
  const { kernel, weights, bias, scaler } = expansion;
  const queries = scaler ? applyScaler(scaler, toVectors(vectors)) : toVectors(vectors);
  const sums = packSums([{ support: range(0, weights.length), weights, bias }]);
  const results = new Float64Array(queries.shape[0]);
  simd.borrow((space) => {
    const evaluate = prepareEvaluator(space, kernel, basis, sums, kindOf(queries, basis));
    evaluate(queries, (sumOf, row) => {
      results[row] = sumOf(0);
    });
  });
  return results;
}
