import { createRandom } from "@svmface/kernel";
import fc from "fast-check";
import { expect, test } from "vitest";
import { mapValues, naiveInput, naiveSums } from "../../image/test/layer-oracle.js";
import { gradientJob } from "../src/gradient.js";
import { layoutFor, startParameters } from "../src/parameters.js";
import { architectures } from "./architectures.js";

const COUNT = 8;

/** The loss in doubles, so that its finite differences are exact enough to judge by. */
function naiveLoss({ problem, parameters, pixels, labels, targets }) {
  const { architecture, targetWeights } = problem;
  const { side, colour } = architecture;
  const { layers, head } = layoutFor(problem);
  let windows = [...labels].map((_, i) => naiveInput(pixels.subarray(i * 1.5 * side * side), side, colour));
  architecture.layers.forEach((layer, index) => {
    const { weights, gains, biases } = layers[index];
    const sums = windows.map((input) => naiveSums(input, layer, parameters.subarray(weights)));
    const places = sums.flat(2);
    const meanOf = (value) =>
      places[0].map((_, c) => places.reduce((sum, place) => sum + value(place[c], c), 0) / places.length);
    const means = meanOf((value) => value);
    const variances = meanOf((value, c) => (value - means[c]) ** 2);
    windows = sums.map((grid, i) =>
      mapValues(grid, (sum, c, x, y) => {
        const normal = (sum - means[c]) / Math.sqrt(variances[c] + 1e-5);
        return Math.max(
          0,
          normal * parameters[gains + c] +
            parameters[biases + c] +
            (layer.shortcut ? windows[i][y][x][c] : 0),
        );
      }),
    );
  });
  return windows.reduce((loss, grid, i) => {
    const [[linear]] = naiveSums(
      grid,
      { size: 1, stride: 1, padding: 0, outputs: head.outputs },
      parameters.subarray(head.weights),
    );
    const sums = [0, ...linear.map((sum, j) => sum + parameters[head.biases + j])];
    const errors = targetWeights.map((weight, j) => {
      const error = Math.abs(sums[1 + problem.labels + j] - targets[i * targetWeights.length + j]) || 0;
      return weight * (error < 0.3 ? error ** 2 / 0.6 : error - 0.15);
    });
    const total = sums.slice(0, 1 + problem.labels).reduce((sum, value) => sum + Math.exp(value), 0);
    return loss + Math.log(total) - sums[labels[i]] + errors.reduce((a, b) => a + b);
  }, 0);
}

test("the loss is the naive one, and its gradient equals that one's finite differences", () => {
  const check = (architecture, seed) => {
    const random = createRandom(seed);
    const problem = { architecture, labels: 2, targetWeights: [0.5, 2] };
    const layout = layoutFor(problem);
    const { side } = architecture;
    // Two grey levels in equal numbers have a deviation of 60, and chroma comes in steps that the 16-bit input holds exactly.
    const pixels = new Uint8Array(COUNT * 1.5 * side * side).map(() => 128 + 7 * (random.below(9) - 4));
    for (let i = 0; i < COUNT; i++)
      pixels.set(
        random.permutation(side * side).map((rank) => (rank % 2 ? 20 : 140)),
        i * 1.5 * side * side,
      );
    const input = {
      problem,
      pixels,
      parameters: startParameters(layout, random).map((value) => value + 0.2 * random.normal()),
      labels: new Int32Array(COUNT).map(() => random.below(3)),
      targets: new Float32Array(2 * COUNT).map(() => (random.uniform() < 0.3 ? Number.NaN : random.normal())),
    };
    const { loss, gradient } = gradientJob.run(input);
    expect(loss).toBeCloseTo(naiveLoss(input), 2);

    const starts = [...layout.layers, layout.head].flatMap(({ weights, biases, gains = biases, outputs }) => [
      weights + random.below(biases - weights),
      biases + random.below(outputs),
      gains + random.below(outputs),
    ]);
    for (const at of starts) {
      const [below, above] = [-1e-7, 1e-7].map((step) => {
        const parameters = Float64Array.from(input.parameters);
        parameters[at] += step;
        return naiveLoss({ ...input, parameters });
      });
      const slope = (above - below) / 2e-7;
      expect(Math.abs(gradient[at] - slope)).toBeLessThan(2e-3 * (1 + Math.abs(slope)));
    }
  };
  fc.assert(fc.property(architectures, fc.nat(), check), { numRuns: 12 });
});
