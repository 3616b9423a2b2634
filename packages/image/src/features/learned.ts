import { renderView } from "../octaves.js";
import {
  type Architecture,
  depthOf,
  findArchitectureProblem,
  gridsOf,
  LAYER_LIMITS,
} from "./architecture.js";
import type { FeatureKind } from "./kind.js";
import { type Layer, packNetwork, WINDOWS_AT_ONCE } from "./network.js";

/** Small convolutional layers, as `@svmface/layers` trains them. The last one's outputs are kept from 0 to 255. */
export interface LearnedFeatures extends Architecture<Layer> {
  readonly kind: "learned";
}

const isFloats = (values: unknown, length: number): values is Float32Array =>
  values instanceof Float32Array && values.length === length;

function areWeights(values: Float32Array): boolean {
  const limit = LAYER_LIMITS.weight;
  for (let i = 0; i < values.length; i++) {
    const value = values[i];
    if (value !== (value | 0) || value > limit || value < -limit) return false;
  }
  return true;
}

function findProblem(features: LearnedFeatures): string | undefined {
  const problem = findArchitectureProblem(features);
  if (problem) return problem;
  const grids = gridsOf(features);
  for (const [index, layer] of features.layers.entries()) {
    const { weights, scales, biases, outputs } = layer;
    if (!isFloats(weights, depthOf(layer, grids[index]) * outputs) || !areWeights(weights))
      return `layer ${index + 1} lacks a whole weight from −31 to 31 for each input and output`;
    if (![scales, biases].every((values) => isFloats(values, outputs) && values.every(Number.isFinite)))
      return `layer ${index + 1} lacks a scale and a bias for each output`;
  }
  return undefined;
}

/** A cell is what the layers make of a whole window. */
export const learned: FeatureKind<LearnedFeatures> = {
  layout: ({ side, colour, layers }) => ({
    cell: side,
    channels: layers[layers.length - 1].outputs,
    margin: 0,
    context: 0,
    colour,
  }),
  findProblem,
  createWriter(workspace, features) {
    const network = packNetwork(workspace, features);
    const { side, colour } = features;
    let [waiting, firstTarget] = [0, 0];

    function finish() {
      if (waiting > 0) network.run(waiting, firstTarget);
      waiting = 0;
    }

    const cellBytes = 2 * learned.layout(features).channels;
    return {
      finish,
      write(plane, { width, height }, target) {
        for (let cell = 0; cell < width * height; cell++) {
          const { top } = workspace;
          if (waiting === 0) firstTarget = target + cell * cellBytes;
          if (width * height === 1) network.load(waiting++, plane);
          else {
            const transform = [1, 0, 0, 1, (cell % width) * side, Math.floor(cell / width) * side] as const;
            network.load(
              waiting++,
              renderView(workspace, [plane], { width: side, height: side, transform }, colour),
            );
          }
          workspace.top = top;
          if (waiting === WINDOWS_AT_ONCE) finish();
        }
      },
    };
  },
};
