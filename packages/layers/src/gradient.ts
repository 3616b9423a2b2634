import type { Job } from "@svmface/kernel";
import { labelLoss, targetLoss } from "./loss.js";
import { createNetwork, type Network } from "./network.js";
import { layoutFor, type Problem } from "./parameters.js";
import { simd } from "./wasm.js";

/** Windows that are normalised together, with their labels and targets. */
export interface Shard {
  readonly pixels: Uint8Array;
  readonly labels: Int32Array;
  readonly targets: Float32Array;
}

export interface GradientInput extends Shard {
  readonly problem: Problem;
  readonly parameters: Float32Array;
}

export interface GradientOutput {
  /** Summed over the windows, as is its gradient. */
  readonly loss: number;
  readonly gradient: Float32Array;
  readonly statistics: Float32Array;
  /** For each window, the chance that is given to the wrong labels. */
  readonly errors: Float32Array;
}

/** Setting a network up costs a tenth of a shard's time, so a thread keeps its last one for as long as memory allows. */
let kept: WeakRef<{ key: string; network: Network }> | undefined;

function networkFor(problem: Problem, count: number): Network {
  const key = JSON.stringify([problem, count]);
  let entry = kept?.deref();
  if (entry?.key !== key) {
    entry = {
      key,
      network: createNetwork(simd.instantiate(), problem.architecture, layoutFor(problem), count),
    };
    kept = new WeakRef(entry);
  }
  return entry.network;
}

function run({ problem, parameters, pixels, labels, targets }: GradientInput): GradientOutput {
  const { depth, outputs, weights, biases } = layoutFor(problem).head;
  const network = networkFor(problem, labels.length);
  const features = network.forward(parameters, pixels);
  const featureSlopes = new Float32Array(features.length);
  // The head's weights, and then its biases.
  const headSlopes = new Float64Array((depth + 1) * outputs);
  const [sums, slopes] = [new Float64Array(outputs), new Float64Array(outputs)];
  const errors = new Float32Array(labels.length);
  const targetCount = problem.targetWeights.length;
  let loss = 0;

  for (let window = 0; window < labels.length; window++) {
    const at = window * depth;
    for (let j = 0; j < outputs; j++) {
      let sum = parameters[biases + j];
      for (let i = 0; i < depth; i++) sum += features[at + i] * parameters[weights + i * outputs + j];
      sums[j] = sum;
    }
    const wrong = labelLoss(sums, problem.labels, labels[window], slopes);
    errors[window] = 1 - Math.exp(-wrong);
    loss += wrong + targetLoss(sums, targets.subarray(window * targetCount), problem.targetWeights, slopes);
    for (let j = 0; j < outputs; j++) {
      headSlopes[depth * outputs + j] += slopes[j];
      for (let i = 0; i < depth && slopes[j] !== 0; i++) {
        headSlopes[i * outputs + j] += slopes[j] * features[at + i];
        featureSlopes[at + i] += slopes[j] * parameters[weights + i * outputs + j];
      }
    }
  }
  const { gradient, statistics } = network.backward(featureSlopes);
  gradient.set(headSlopes, weights);
  return { loss, gradient, statistics, errors };
}

/** The loss of one shard, and its gradient. It is exported so that an executor's workers can import it. */
export const gradientJob: Job<GradientInput, GradientOutput> = {
  module: "@svmface/layers/internal",
  name: "gradientJob",
  run,
};
