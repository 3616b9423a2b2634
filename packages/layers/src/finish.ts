import type { Architecture, Layer, LearnedFeatures } from "@svmface/image";
import { ACTIVATION_UNIT } from "@svmface/image/internal";
import { type Layout, stepsOf, weightsOf } from "./parameters.js";

/** The largest feature reaches 255 at this many deviations above its mean. */
const DEVIATIONS = 4;

/** The layers as they run: whole weights, with the normalisation folded into each output's scale and bias. */
export function toFeatures(
  architecture: Architecture,
  layout: Layout,
  parameters: Float32Array,
  statistics: Float32Array,
): LearnedFeatures {
  const layers = layout.layers.map((block, index): Layer => {
    const { outputs } = block;
    const [gains, biases] = [block.gains, block.biases].map((at) => parameters.subarray(at, at + outputs));
    const [means, inverses] = [0, outputs].map((at) => statistics.subarray(block.statistics + at));
    const reach = Math.max(...biases.map((bias, j) => bias + DEVIATIONS * Math.abs(gains[j])));
    const unit = index === layout.layers.length - 1 ? 255 / Math.max(1, reach) : ACTIVATION_UNIT;
    const weights = weightsOf(parameters, block);
    const steps = stepsOf(weights, outputs);
    return {
      ...architecture.layers[index],
      weights: weights.map((weight, i) => Math.round(weight / steps[i % outputs]) + 0),
      scales: gains.map((gain, j) => (gain * inverses[j] * steps[j] * unit) / ACTIVATION_UNIT),
      biases: biases.map((bias, j) => (bias - gains[j] * inverses[j] * means[j]) * unit),
    };
  });
  return { kind: "learned", side: architecture.side, colour: architecture.colour, layers };
}
