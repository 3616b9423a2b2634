import type { LearnedFeatures } from "@svmface/image";
import { createRandom, inProcess } from "@svmface/kernel";
import { pace } from "@svmface/kernel/internal";
import { createDrawer, type DrawnShard, SHARD_SIZE, type WindowPool } from "./batches.js";
import { toFeatures } from "./finish.js";
import { type GradientOutput, gradientJob } from "./gradient.js";
import { descend } from "./optimiser.js";
import { checkLayerOptions, checkPools, type LayerOptions } from "./options.js";
import { layoutFor, roundParameters } from "./parameters.js";
import { encodeState, restoreState, type State } from "./state.js";

const STEPS_PER_CHECKPOINT = 200;
const WARM_UP_STEPS = 30;
/** The running statistics are about the mean of this many of the last shards. */
const STATISTICS_SHARDS = 200;

/** Notes what the shards of a step showed, and returns the sum of their gradients. */
function gather(
  state: State,
  shards: readonly DrawnShard[],
  outputs: readonly GradientOutput[],
  steps: number,
): Float32Array {
  const total = outputs[0].gradient;
  outputs.forEach(({ gradient, statistics, errors }, shard) => {
    if (shard > 0) for (let i = 0; i < total.length; i++) total[i] += gradient[i];
    const pull =
      1 /
      Math.min(STATISTICS_SHARDS, 1 + (steps * shards.length) / 20, state.step * shards.length + shard + 1);
    for (let i = 0; i < statistics.length; i++)
      state.statistics[i] += pull * (statistics[i] - state.statistics[i]);
    shards[shard].examples.forEach((example, i) => {
      state.errors[example] = (state.errors[example] + errors[i]) / 2;
    });
  });
  return total;
}

/**
 * Trains convolutional layers whose outputs tell the labels of windows apart, and tell their targets. The result is the same
 * for any `executor`.
 * @throws RangeError or TypeError, naming the option, the pool or the window that cannot be used.
 * @example
 * const pool = { size: windows.length, draw: (index) => windows[index] };
 * const features = await trainLayers([pool], { architecture, steps: 500 });
 */
export async function trainLayers(
  pools: readonly WindowPool[],
  options: LayerOptions,
): Promise<LearnedFeatures> {
  const settings = { ...checkLayerOptions(options), pools: checkPools(pools) };
  const { problem, steps, batchSize, rate, seed } = settings;
  const { executor = inProcess, checkpoint, signal, onProgress } = options;
  const layout = layoutFor(problem);
  const examples = pools.reduce((sum, { size }) => sum + size, 0);
  const state = restoreState(await checkpoint?.load(), JSON.stringify(settings), layout, examples, seed);
  const drawShard = createDrawer(pools, problem, state.errors);
  const draw = (step: number) =>
    Array.from({ length: batchSize / SHARD_SIZE }, (_, shard) => drawShard(createRandom(seed, step, shard)));

  let [next, loss]: [DrawnShard[] | undefined, number] = [undefined, 0];
  while (state.step < steps) {
    const { step } = state;
    const shards: DrawnShard[] = next ?? draw(step);
    const parameters = roundParameters(layout, state.parameters);
    const running = Promise.all(
      shards.map((shard) => executor.run(gradientJob, { ...shard, problem, parameters }, signal)),
    );
    // Drawing may throw before this is awaited.
    running.catch(() => {});
    // The next batch is drawn while the workers are busy; but not across a checkpoint, which could not hold it.
    const pausing = (step + 1) % STEPS_PER_CHECKPOINT === 0 || step + 1 === steps;
    next = pausing ? undefined : draw(step + 1);
    const outputs = await running;

    const stepRate = rate * Math.min(1, (step + 1) / WARM_UP_STEPS) * (1 - step / steps);
    descend(layout, state, gather(state, shards, outputs, steps), step, stepRate);
    state.step++;
    const batchLoss = outputs.reduce((sum, output) => sum + output.loss, 0) / batchSize;
    loss = loss ? loss + (batchLoss - loss) / 50 : batchLoss;
    if (pausing) await checkpoint?.save(encodeState(state));
    await pace(
      { signal, onProgress: (now) => onProgress?.({ ...now, loss }) },
      "Training the layers",
      state.step / steps,
    );
  }
  return toFeatures(problem.architecture, layout, state.parameters, state.statistics);
}
