import { checkOptions, demandCount } from "@svmface/checks";
import { createRandom, type Matrix, type Rows, rowOf, wrapRows } from "@svmface/kernel";
import { Matrix as DenseMatrix, EigenvalueDecomposition } from "ml-matrix";
import { combine } from "./multiply.js";
import { allocateRows, BATCH, batched, checkedRows, difference, type Samples } from "./samples.js";

/** The eigenvectors take time in the cube of the dimension: minutes, beyond this. */
const MAX_DIMENSION = 2048;

/** A normal distribution, given by its principal axes. */
export interface PcaModel {
  readonly mean: Float64Array;
  /** One unit vector in each row, the longest axis first. */
  readonly components: Rows<Float64Array>;
  /** The variance along each component. */
  readonly variances: Float64Array;
  /** The share of the examples' variance that the components hold. */
  readonly explained: number;
  /** Whether the examples were bytes, as the samples then are. */
  readonly bytes: boolean;
}

export interface PcaOptions {
  /** The most components to keep. Default: all. */
  readonly components?: number;
}

export interface PcaSampleOptions {
  /** The number of samples. */
  readonly count: number;
  /** Default: 0. */
  readonly seed?: number;
}

function covarianceOf(examples: Rows, mean: Float64Array): DenseMatrix {
  const [count, columns] = examples.shape;
  const covariance = new DenseMatrix(columns, columns);
  // Float32 sums stay short; float64 adds them up.
  for (let first = 0; first < count; first += BATCH) {
    const length = Math.min(BATCH, count - first);
    const centred = Array.from({ length }, (_, i) => difference(rowOf(examples, first + i), mean));
    const transposed = new Float32Array(columns * length).map(
      (_, at) => centred[at % length][Math.floor(at / length)],
    );
    covariance.add(new DenseMatrix(combine(transposed, centred)));
  }
  return covariance.div(count);
}

/**
 * The PCA model of Definition 6.1, with the covariance taken over N.
 * @throws RangeError if there are no examples, a value is not finite, or they have more than 2,048 columns.
 */
export function fitPca(vectors: Matrix, options: PcaOptions = {}): PcaModel {
  checkOptions(options, ["components"]);
  const examples = checkedRows(vectors);
  const [count, columns] = examples.shape;
  const { components = columns } = options;
  demandCount("components", components, 1);
  if (columns > MAX_DIMENSION) {
    throw new RangeError(`PCA takes at most ${MAX_DIMENSION} columns, but the examples have ${columns}.`);
  }
  const sums = new Float64Array(columns);
  for (let at = 0; at < examples.data.length; at++) sums[at % columns] += examples.data[at];
  const mean = sums.map((sum) => sum / count);

  const covariance = covarianceOf(examples, mean);
  const { realEigenvalues, eigenvectorMatrix } = new EigenvalueDecomposition(covariance, {
    assumeSymmetric: true,
  });
  const kept = [...realEigenvalues.keys()]
    .sort((a, b) => realEigenvalues[b] - realEigenvalues[a])
    .slice(0, components);
  const variances = Float64Array.from(kept, (i) => Math.max(0, realEigenvalues[i]));
  return {
    mean,
    components: wrapRows(Float64Array.from(kept.flatMap((i) => eigenvectorMatrix.getColumn(i))), columns),
    variances,
    explained: covariance.trace() > 0 ? variances.reduce((a, b) => a + b) / covariance.trace() : 1,
    bytes: examples.data instanceof Uint8Array,
  };
}

/**
 * Draws from the model's normal distribution (Definition 6.2). Bytes are rounded and clamped; all else is float64.
 * @example
 * const more = stackRows([...pcaSamples(fitPca(positives, { components: 50 }), { count: 1000 })]);
 * @throws RangeError if `count` is no whole number, or the model is not one of `fitPca`.
 */
export function pcaSamples(model: PcaModel, options: PcaSampleOptions): Samples {
  checkOptions(options, ["count", "seed"]);
  const { count, seed = 0 } = options;
  if (![model?.mean, model?.variances, model?.components?.data].every(ArrayBuffer.isView)) {
    throw new RangeError("The model must be one that fitPca made. Its typed arrays do not survive JSON.");
  }
  demandCount("count", count, 0);
  const { mean, components, variances, bytes } = model;
  const axes = Array.from(variances, (variance, i) =>
    rowOf(components, i).map((x) => x * Math.sqrt(variance)),
  );
  return batched(count, BATCH, (first, end) => {
    const random = createRandom(seed, first);
    const coordinates = new Float32Array((end - first) * axes.length).map(() => random.normal());
    const { rows, setSum } = allocateRows(bytes ? new Uint8Array() : mean, end - first, mean.length);
    for (const [i, offset] of combine(coordinates, axes).entries()) setSum(i, mean, offset);
    return rows;
  });
}
