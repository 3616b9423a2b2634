// The slopes that tuning follows, beside differences of a loss that is written here from its definition.
import { createRandom } from "@svmface/kernel";
import { expect, test } from "vitest";
import { createNetwork } from "../src/tune/network.js";
import { createObjective } from "../src/tune/objective.js";

const READOUT_WEIGHT = 0.5;
const HUBER_LIMIT = 0.3;

function makeNetwork() {
  const random = createRandom(1);
  const floats = (length) => Float32Array.from({ length }, random.normal);
  const cloud = (centre) => Array.from({ length: 200 }, () => floats(6).map((value) => value + centre));
  const sum = (length) => ({ weights: floats(length), bias: random.normal() / 4 });
  const cascade = {
    shape: { columns: 2, rows: 1, channels: 3 },
    banks: [0, 1, 0].map((x) => ({
      region: { x, y: 0, columns: 1, rows: 1 },
      gamma: 0.2,
      vectors: floats(9),
    })),
    stages: [6, 9].map((length) => ({ ...sum(length), threshold: 0 })),
    readouts: [sum(9)],
    hinges: [0, 1].map(() => ({ ...sum(9), gains: floats(2) })),
  };
  const positives = cloud(0.5);
  // The target is the first value, so the loss below can read it off the batch.
  const examples = { positives, negatives: [cloud(-0.5), cloud(0)], targets: positives.map(([x]) => [x]) };
  const objective = createObjective(cascade, examples, READOUT_WEIGHT, random);
  const network = createNetwork(cascade, objective, random);
  objective.draw(network.input);
  return { network, spread: objective.units[2] };
}

const softplus = (x) => Math.log1p(Math.exp(x));
const huber = (error) =>
  Math.abs(error) < HUBER_LIMIT ? error ** 2 / (2 * HUBER_LIMIT) : Math.abs(error) - HUBER_LIMIT / 2;

/** Even rows are positives, and the odd ones alternate between the two pools. */
function lossOf({ input, sums }, spread) {
  let loss = 0;
  for (let row = 0; row * 6 < input.length; row++) {
    const [early, last, readout] = sums.subarray(row * 8);
    if (row % 2 === 0) {
      loss += (4 * softplus(-early) + softplus(-last)) / 2;
      loss += READOUT_WEIGHT * huber(readout - input[row * 6] / spread);
    } else if (row % 4 === 1) loss += softplus(early) + 0.1 * softplus(last);
    else loss += 0.1 * softplus(early) + softplus(last);
  }
  return loss;
}

test.for([
  ["the first region's vectors", ({ regions }) => regions[0].vectors, 2],
  ["the second region's vectors", ({ regions }) => regions[1].vectors, 2],
  ["the first region's weights", ({ regions }) => regions[0].weights, 1],
  ["the second region's weights", ({ regions }) => regions[1].weights, 1],
  ["the biases", ({ biases }) => biases, 1],
  ["the hinges' gains", ({ gains }) => gains, 1],
])("the slopes against %s are those of the loss", ([, pick, factor]) => {
  const { network, spread } = makeNetwork();
  network.forward();
  network.backward();
  const parameters = pick(network.parameters);
  const [values, slopes] = [parameters.values, parameters.slopes].map((address) =>
    network.workspace.view(Float32Array, address, parameters.count),
  );
  const steepest = factor * Math.max(...slopes.map(Math.abs));
  expect(steepest).toBeGreaterThan(1);

  function lossAt(i, value) {
    values[i] = value;
    network.forward();
    return lossOf(network, spread);
  }
  values.forEach((value, i) => {
    // Zeros are padding, or weights on vectors that come after their stage.
    if (value === 0) return;
    const difference = (lossAt(i, value + 1e-3) - lossAt(i, value - 1e-3)) / 2e-3;
    values[i] = value;
    expect(Math.abs(factor * slopes[i] - difference)).toBeLessThan(0.01 * steepest);
  });
});
