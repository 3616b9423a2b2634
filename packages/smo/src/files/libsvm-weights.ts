// From the weights on a LIBSVM model's lines to the machines' sums. With a thousand classes they take 40 MB, so each goes
// straight to its machine's place, and no table of them is kept.
import type { PackedSums } from "@svmface/kernel/internal";
import { type Layout, pairIndex, sidesIn } from "../machines.js";
import { libsvmPlaces } from "./libsvm-model.js";

export interface WeightList {
  /** Takes the next vector's weights, one for each other class, from `read`. */
  addLine(read: () => number): void;
  /** The sums, without the weights that are 0. */
  finish(): PackedSums;
}

/** @param sizes How many of the vectors each class has, by rank. A model without classes has all of them in the first of two. */
export function createWeightList(
  layout: Layout,
  precedence: readonly number[],
  sizes: Float64Array,
  rho: Float64Array,
): WeightList {
  const count = sizes.length;
  const [sidesOf, placeOf] = [sidesIn(layout), libsvmPlaces(precedence)];
  const firstRows = new Int32Array(count + 1);
  for (let rank = 0; rank < count; rank++) firstRows[rank + 1] = firstRows[rank] + sizes[rank];
  // Until `finish`, a machine has a weight for every vector of its first class, and then of its second.
  const starts = new Int32Array(rho.length + 1);
  for (let machine = 0; machine < rho.length; machine++) {
    const { first, second } = placeOf(sidesOf(machine));
    starts[machine + 1] = starts[machine] + sizes[first] + sizes[second];
  }
  const weights = new Float64Array(starts[rho.length]);
  const positions = layout.classCount > 0 ? precedence : [0, 1];
  let [row, rank] = [0, 0];

  return {
    addLine(read) {
      while (row === firstRows[rank + 1]) rank++;
      const own = positions[rank];
      const place = row++ - firstRows[rank];
      for (let other = 0; other < count; other++) {
        if (other === rank) continue;
        const machine = pairIndex(count, Math.min(own, positions[other]), Math.max(own, positions[other]));
        weights[starts[machine] + (other < rank ? sizes[other] : 0) + place] = read();
      }
    },
    finish() {
      const support = new Int32Array(weights.length);
      const biases = new Float64Array(rho.length);
      let [next, filled] = [0, 0];
      function gather(rank: number, sign: number): void {
        for (let row = firstRows[rank]; row < firstRows[rank + 1]; row++, next++) {
          if (weights[next] === 0) continue;
          support[filled] = row;
          weights[filled++] = sign * weights[next];
        }
      }
      for (let machine = 0; machine < rho.length; starts[++machine] = filled) {
        const { index, sign, first, second } = placeOf(sidesOf(machine));
        gather(first, sign);
        gather(second, sign);
        biases[machine] = -sign * rho[index];
      }
      return { starts, support: support.subarray(0, filled), weights: weights.subarray(0, filled), biases };
    },
  };
}
