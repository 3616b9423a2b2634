import { checkOptions, demand, demandCount } from "@svmface/checks";
import { createRandom, type Matrix, type Random, rowOf } from "@svmface/kernel";
import { combine } from "./multiply.js";
import { createNeighbourhoods } from "./neighbours.js";
import { allocateRows, BATCH, batched, checkedRows, difference, type Samples } from "./samples.js";

export interface LlnOptions {
  /** The number of samples for each example: M in the thesis. Default: 1. */
  readonly factor?: number;
  /** The size of a neighbourhood, its centre included: k in the thesis. Default: 40, or all the examples if fewer. */
  readonly neighbours?: number;
  /**
   * Enlarges each neighbourhood about its mean by the factor 1 + `extension` (§6.5), so that samples may leave its
   * hull. Default: 0.
   */
  readonly extension?: number;
  /** Default: 0. */
  readonly seed?: number;
}

/** Rows of `size` weights that sum to 1, uniform on the simplex after it is stretched about its centre. */
function drawWeights(random: Random, rows: number, size: number, stretch: number): Float32Array {
  const weights = new Float32Array(rows * size);
  for (let start = 0; start < weights.length; start += size) {
    // Exponential draws over their sum are uniform on the simplex.
    let total = 0;
    for (let i = start; i < start + size; i++) {
      weights[i] = -Math.log(random.uniform(Number.EPSILON, 1));
      total += weights[i];
    }
    for (let i = start; i < start + size; i++)
      weights[i] = (stretch * weights[i]) / total + (1 - stretch) / size;
  }
  return weights;
}

/**
 * Local Linear Neighbourhoods (Algorithm 6.1): random points in the convex hull of each example and its nearest
 * neighbours. The samples of example i are rows i · `factor` onward; the examples themselves are not included. Bytes stay
 * bytes, rounded and clamped.
 * @example
 * const more = stackRows([...llnSamples(positives, { factor: 10, neighbours: 20 })]);
 * @throws RangeError if there are no examples, a value is not finite, or an option is out of range.
 */
export function llnSamples(vectors: Matrix, options: LlnOptions = {}): Samples {
  checkOptions(options, ["factor", "neighbours", "extension", "seed"]);
  const { factor = 1, neighbours = 40, extension = 0, seed = 0 } = options;
  demandCount("factor", factor, 1);
  demandCount("neighbours", neighbours, 1);
  demand(extension >= 0 && extension < Infinity, "extension", extension, "a finite number of at least 0");
  const examples = checkedRows(vectors);
  const [count, columns] = examples.shape;
  const size = Math.min(neighbours, count);
  const neighbourhoodOf = createNeighbourhoods(examples, size);

  return batched(count, Math.ceil(BATCH / factor), (first, end) => {
    const { rows, setSum } = allocateRows(examples.data, (end - first) * factor, columns);
    for (let index = first; index < end; index++) {
      const centre = rowOf(examples, index);
      const spokes = Array.from(neighbourhoodOf(index), (i) => difference(rowOf(examples, i), centre));
      const offsets = combine(drawWeights(createRandom(seed, index), factor, size, 1 + extension), spokes);
      for (const [i, offset] of offsets.entries()) setSum((index - first) * factor + i, centre, offset);
    }
    return rows;
  });
}
