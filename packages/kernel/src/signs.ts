// A vote needs only the signs of its sums. Rows rounded to 16 bits settle nearly all of those, in half the time.
import { centreOf, normsAbout } from "./distance.js";
import { type Evaluator, gainOf, kindOf, prepareKernel, type SumOf } from "./evaluator.js";
import { planFor } from "./plan.js";
import { MAX_LENGTH, suitsShorts } from "./shorts.js";
import type { PackedSums } from "./sums.js";
import type { GaussianKernel, Kernel } from "./types.js";
import { pickVectors, type Vectors } from "./vectors.js";
import { simd } from "./wasm.js";

/** Queries may lie so many times further from the centre than any of the vectors. */
const HEADROOM = 1.25;
/** A margin is 1. If signs were in doubt further out than this, too many rows would be taken twice. */
const MAX_DOUBT = 0.25;

/** An evaluator on rounded rows, and the size below which its sums may have the wrong sign. */
function prepareRough(kernel: GaussianKernel, vectors: Vectors, sums: PackedSums) {
  const centre = centreOf(vectors);
  const longest = Math.sqrt(normsAbout(centre, vectors).reduce((most, norm) => Math.max(most, norm), 0));
  const shortScale = MAX_LENGTH / HEADROOM / longest;
  // Rounding moves a row by about √(columns / 12) steps, and no Gaussian is steeper than √(2 gamma / e). This takes both
  // rows of every pair to move straight along the steepest slope, where in fact they move in any direction.
  const move = Math.sqrt(vectors.shape[1] / 12) / shortScale;
  const doubt = gainOf(sums) * 2 * move * Math.sqrt((2 * kernel.gamma) / Math.E);
  if (!(doubt > 0 && doubt <= MAX_DOUBT)) return undefined;
  const plan = { ...planFor(kernel, vectors, false, 1), input: 8, output: 4, centre, shortScale } as const;
  return { doubt, evaluate: prepareKernel(simd.instantiate(), plan, vectors, sums) };
}

/**
 * Like the `exact` evaluator of the same sums, where only their signs matter. It visits a row again, with exact sums, if
 * a sign that was asked for was in doubt.
 */
export function createSignEvaluator(
  kernel: Kernel,
  vectors: Vectors,
  sums: PackedSums,
  exact: Evaluator,
): Evaluator {
  let prepared: [ReturnType<typeof prepareRough>] | undefined;
  return (queries, visit) => {
    if (kernel.type !== "gaussian" || kindOf(queries, vectors) !== "floats" || !suitsShorts(queries))
      return exact(queries, visit);
    prepared ??= [prepareRough(kernel, vectors, sums)];
    const [rough] = prepared;
    if (!rough) return exact(queries, visit);
    const doubtful: number[] = [];
    rough.evaluate(queries, (sumOf, row) => {
      const checked: SumOf = (index) => {
        const sum = sumOf(index);
        if (!(Math.abs(sum) > rough.doubt) && doubtful.at(-1) !== row) doubtful.push(row);
        return sum;
      };
      visit(checked, row);
    });
    if (doubtful.length > 0) exact(pickVectors(queries, doubtful), (sumOf, i) => visit(sumOf, doubtful[i]));
  };
}
