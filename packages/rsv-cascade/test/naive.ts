import { createRandom } from "@svmface/kernel";
import { bankSize } from "../src/cascade.js";

/** A cascade's verdict on one input, straight from the definition. */
export function naiveCascade(cascade, input) {
  const { columns, channels } = cascade.shape;
  const values = cascade.banks.flatMap(({ region, gamma, vectors }) => {
    const covered = [];
    for (let y = region.y; y < region.y + region.rows; y++) {
      const start = (y * columns + region.x) * channels;
      covered.push(...input.slice(start, start + region.columns * channels));
    }
    return Array.from({ length: vectors.length / covered.length }, (_, n) =>
      Math.exp(
        -gamma * covered.reduce((sum, value, i) => sum + (value - vectors[n * covered.length + i]) ** 2, 0),
      ),
    );
  });
  const sum = ({ weights, bias }) => weights.reduce((total, weight, i) => total + weight * values[i], bias);
  const hinged = (output) =>
    (cascade.hinges ?? []).reduce((total, hinge) => total + hinge.gains[output] * Math.max(0, sum(hinge)), 0);
  const sums = cascade.stages.map(sum);
  sums[sums.length - 1] += hinged(0);
  const failed = cascade.stages.findIndex(({ threshold }, i) => sums[i] < threshold);
  return {
    depth: failed < 0 ? sums.length : failed,
    score: sums.at(failed),
    readouts: cascade.readouts.map((readout, i) => sum(readout) + hinged(i + 1)),
    // Rounding may send an input this close to a threshold either way.
    borderline: cascade.stages.some(({ threshold }, i) => Math.abs(sums[i] - threshold) < 2e-3),
  };
}

/** A random cascade over bytes, with up to three banks on random regions. */
export function randomCascade(seed, shape, readoutCount = 5) {
  const random = createRandom(seed);
  const banks = Array.from({ length: 1 + random.below(3) }, () => {
    const [x, y] = [random.below(shape.columns), random.below(shape.rows)];
    const region = {
      x,
      y,
      columns: 1 + random.below(shape.columns - x),
      rows: 1 + random.below(shape.rows - y),
    };
    const length = region.columns * region.rows * shape.channels;
    const vectors = Float32Array.from({ length: length * (1 + random.below(9)) }, () => random.below(256));
    return { region, gamma: 1e-4 / length, vectors };
  });
  const size = banks.reduce((sum, bank) => sum + bankSize(bank, shape), 0);
  const readout = (length) => ({
    weights: Float32Array.from({ length }, random.normal),
    bias: random.normal() / 4,
  });
  const stages = [Math.ceil(size / 3), Math.ceil(size / 2), size].map((n) => ({
    ...readout(n),
    threshold: -0.5,
  }));
  const readouts = Array.from({ length: readoutCount }, () => readout(size));
  const hinges = Array.from({ length: random.below(2) * random.below(7) }, () => ({
    ...readout(size),
    gains: Float32Array.from({ length: readoutCount + 1 }, () => random.normal() / 4),
  }));
  return { shape, banks, stages, readouts, hinges };
}
