// All that training changes lies in one array of floats. Its gradient, and each of the optimiser's memories, has the same layout.
import type { Architecture } from "@svmface/image";
import { depthOf, gridsOf, LAYER_LIMITS } from "@svmface/image/internal";
import type { Random } from "@svmface/kernel";

/** What is learned: the layers, and on top of them a linear sum for each label and each target, which is dropped afterwards. */
export interface Problem {
  readonly architecture: Architecture;
  readonly labels: number;
  readonly targetWeights: readonly number[];
}

/** Where a matrix of `depth` × `outputs` starts, and then a bias for each output. */
export interface Block {
  readonly depth: number;
  readonly outputs: number;
  readonly weights: number;
  readonly biases: number;
}

export interface LayerBlock extends Block {
  readonly gains: number;
  /** Where its means, and then the inverses of its deviations, lie in an array of statistics. */
  readonly statistics: number;
}

export interface Layout {
  readonly layers: readonly LayerBlock[];
  readonly head: Block;
  readonly length: number;
  readonly statisticsLength: number;
}

export function layoutFor({ architecture, labels, targetWeights }: Problem): Layout {
  const grids = gridsOf(architecture);
  let [length, statisticsLength] = [0, 0];
  const take = (count: number) => {
    length += count;
    return length - count;
  };
  const block = (depth: number, outputs: number) => ({
    depth,
    outputs,
    weights: take(depth * outputs),
    biases: take(outputs),
  });
  const layers = architecture.layers.map((layer, index) => {
    const statistics = statisticsLength;
    statisticsLength += 2 * layer.outputs;
    return { ...block(depthOf(layer, grids[index]), layer.outputs), gains: take(layer.outputs), statistics };
  });
  const head = block(grids[layers.length].channels, labels + targetWeights.length);
  return { layers, head, length, statisticsLength };
}

export const weightsOf = (values: Float32Array, { weights, biases }: Block): Float32Array =>
  values.subarray(weights, biases);

/** Gives each output's weights the length 1. Batch normalisation ignores that length, so a step is then an angle. */
export function normaliseColumns(weights: Float32Array, outputs: number): void {
  const factors = new Float64Array(outputs);
  for (let row = 0; row < weights.length; row += outputs) {
    for (let j = 0; j < outputs; j++) factors[j] += weights[row + j] * weights[row + j];
  }
  for (let j = 0; j < outputs; j++) factors[j] = 1 / Math.sqrt(factors[j]);
  for (let row = 0; row < weights.length; row += outputs) {
    for (let j = 0; j < outputs; j++) weights[row + j] *= factors[j];
  }
}

export function startParameters(layout: Layout, random: Random): Float32Array {
  const parameters = new Float32Array(layout.length);
  for (const layer of layout.layers) {
    const weights = weightsOf(parameters, layer);
    for (let i = 0; i < weights.length; i++) weights[i] = random.normal();
    normaliseColumns(weights, layer.outputs);
    parameters.fill(1, layer.gains, layer.gains + layer.outputs);
  }
  return parameters;
}

/** For each output, the step at which its largest weight is the largest that a file holds. */
export function stepsOf(weights: Float32Array, outputs: number): Float64Array {
  const largest = new Float64Array(outputs);
  for (let row = 0; row < weights.length; row += outputs) {
    for (let j = 0; j < outputs; j++) largest[j] = Math.max(largest[j], Math.abs(weights[row + j]));
  }
  return largest.map((size) => size / LAYER_LIMITS.weight);
}

/** The parameters with their weights rounded as a file holds them. Gradients are taken there, and applied to the exact ones. */
export function roundParameters(layout: Layout, parameters: Float32Array): Float32Array {
  const rounded = parameters.slice();
  for (const layer of layout.layers) {
    const weights = weightsOf(rounded, layer);
    const steps = stepsOf(weights, layer.outputs);
    for (let row = 0; row < weights.length; row += layer.outputs) {
      for (let j = 0; j < layer.outputs; j++)
        weights[row + j] = Math.floor(weights[row + j] / steps[j] + 0.5) * steps[j];
    }
  }
  return rounded;
}
