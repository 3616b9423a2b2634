// All the vectors that share a region and a gamma, while they are tuned. With X the batch, centred and scaled so that
// gamma is 1, and Z the vectors in columns:
//
//   K = exp(−‖x − z‖²),   H = K with each column standardised over the batch,   outputs += H · U.
//
// Standardising makes the outputs blind to how far a vector is from the data, so vectors can move fast without
// throwing the weights off. It is linear, so it folds back into ordinary weights and biases at the end.
import { roundUp, type Workspace } from "@svmface/simd";
import type { Exports } from "../module.js";
import { createParameters } from "./parameters.js";

/** Vectors are kept within this many kernel widths of the mean example. Much further out, their kernel values underflow. */
const TETHER = 4;
const TETHER_PERIOD = 10;

/** Addresses and sizes that all regions share. Outputs are the stages' sums, then the read-outs. */
export interface Batch {
  readonly rows: number;
  readonly dimension: number;
  readonly input: number;
  /** The number of outputs, rounded up to a multiple of 8. */
  readonly width: number;
  readonly outputs: number;
  readonly outputSlopes: number;
}

export interface RegionLayout {
  readonly columns: Int32Array;
  readonly gamma: number;
  /** Views of the vectors. `RegionTuner.storeVectors` writes through them. */
  readonly vectors: Float32Array[];
  /** Each vector's number in the cascade. */
  readonly numbers: number[];
}

export type RegionTuner = ReturnType<typeof createRegionTuner>;

export function createRegionTuner(
  workspace: Workspace<Exports>,
  batch: Batch,
  layout: RegionLayout,
  mean: Float64Array,
) {
  const { wasm } = workspace;
  const { rows, width } = batch;
  const { length } = layout.columns;
  const scale = Math.sqrt(layout.gamma);
  const centre = Float32Array.from(layout.columns, (column) => mean[column]);
  const dimension = roundUp(length, 4);
  const count = roundUp(layout.vectors.length, 8);
  // Strides are kept off powers of two, where a column would fall into a single cache set.
  const inputStride = (dimension + 4) * 4;
  const pitch = count + 8;
  const stride = pitch * 4;

  const columns = workspace.put(layout.columns);
  const centreAt = workspace.put(centre);
  const input = workspace.zeros(rows * inputStride);
  const lengths = workspace.allocate(rows * 4);
  const scores = workspace.allocate(rows * stride);
  const scoreSlopes = workspace.allocate(rows * stride);
  const statistics = workspace.allocate(2 * stride);
  const transposed = workspace.zeros(width * stride);
  const vectors = createParameters(workspace, dimension * pitch);
  const weights = createParameters(workspace, count * width);

  const floats = (address: number, size: number) => workspace.view(Float32Array, address, size);
  function forEachCoordinate(visit: (z: Float32Array, at: number, vector: Float32Array, i: number) => void) {
    const z = floats(vectors.values, dimension * pitch);
    layout.vectors.forEach((vector, n) => {
      for (let i = 0; i < length; i++) visit(z, i * pitch + n, vector, i);
    });
  }
  const loadVectors = () =>
    forEachCoordinate((z, at, vector, i) => {
      z[at] = (vector[i] - centre[i]) * scale;
    });
  loadVectors();

  function tether() {
    const z = floats(vectors.values, dimension * pitch);
    for (let n = 0; n < count; n++) {
      let squares = 0;
      for (let at = n; at < z.length; at += pitch) squares += z[at] ** 2;
      const shrink = TETHER / Math.sqrt(squares);
      for (let at = n; shrink < 1 && at < z.length; at += pitch) z[at] *= shrink;
    }
  }

  return {
    numbers: layout.numbers,
    parameters: { vectors, weights },
    /** U, with a row for each vector. */
    weights: () => floats(weights.values, count * width),
    /** The mean and the deviation of each vector's kernel values, over the last batch. */
    statistics: () => [floats(statistics, count), floats(statistics + stride, count)],

    /** Writes the vectors back, rounded to multiples of `step` if there is one, and goes on with them as written. */
    storeVectors(step?: number) {
      forEachCoordinate((z, at, vector, i) => {
        const value = z[at] / scale + centre[i];
        vector[i] = step ? Math.round(value / step) * step + 0 : value;
      });
      loadVectors();
    },

    forward() {
      wasm.gather(
        input,
        inputStride,
        lengths,
        batch.input,
        batch.dimension * 4,
        rows,
        columns,
        centreAt,
        length,
        scale,
      );
      floats(scores, rows * pitch).fill(0);
      wasm.multiplyAdd(scores, stride, input, inputStride, 4, vectors.values, stride, rows, count, dimension);
      wasm.activate(
        scores,
        stride,
        rows,
        count,
        lengths,
        vectors.values,
        dimension,
        statistics,
        statistics + stride,
      );
      wasm.multiplyAdd(
        batch.outputs,
        width * 4,
        scores,
        stride,
        4,
        weights.values,
        width * 4,
        rows,
        width,
        count,
      );
    },

    /** Finds the slopes; those of the vectors are halved, which Adam does not notice. Output `o` may use only the cascade's first `reach[o]` vectors. */
    backward(reach: readonly number[]) {
      wasm.multiplyAdd(
        weights.slopes,
        width * 4,
        scores,
        4,
        stride,
        batch.outputSlopes,
        width * 4,
        count,
        width,
        rows,
      );
      const u = floats(weights.values, count * width);
      const slopes = floats(weights.slopes, count * width);
      const flipped = floats(transposed, width * pitch);
      for (let n = 0; n < count; n++) {
        for (let output = 0; output < reach.length; output++) {
          if (layout.numbers[n] < reach[output]) flipped[output * pitch + n] = u[n * width + output];
          else slopes[n * width + output] = 0;
        }
      }
      floats(scoreSlopes, rows * pitch).fill(0);
      wasm.multiplyAdd(
        scoreSlopes,
        stride,
        batch.outputSlopes,
        width * 4,
        4,
        transposed,
        stride,
        rows,
        count,
        reach.length,
      );
      wasm.propagate(scoreSlopes, scores, stride, rows, count, statistics, statistics + stride);
      wasm.multiplyAdd(
        vectors.slopes,
        stride,
        input,
        4,
        inputStride,
        scoreSlopes,
        stride,
        dimension,
        count,
        rows,
      );
    },

    descend(step: number, vectorRate: number, weightRate: number, decay: number) {
      vectors.descend(step, vectorRate / Math.sqrt(length), 0);
      weights.descend(step, weightRate, decay);
      if (vectorRate > 0 && step % TETHER_PERIOD === 0) tether();
    },
  };
}
