import { POSE_READOUTS } from "@svmface/detector/engine";
import type { TaskOptions } from "@svmface/kernel";
import { type Cascade, quantiseCascade, type Readout } from "@svmface/rsv-cascade";
import { setThresholds, tuneCascade } from "@svmface/rsv-cascade/build";
import { joinMined, type Mined } from "./mine.js";
import type { PassPlan } from "./plan.js";
import { startPass } from "./start.js";

/** What the training of one pass is given. */
export interface PassContext {
  /** Mines with a cascade in the place of the pass. `effort` scales the plan's amounts; equal `call`s give equal results. */
  mine(cascade: Cascade, call: number, effort: number, task: TaskOptions): Promise<Mined>;
  /** Does step number `index` of the pass, unless a checkpoint holds its result. Step 0 is the start, then come the rounds. */
  step(
    index: number,
    work: (task: TaskOptions) => Promise<Cascade | undefined>,
  ): Promise<Cascade | undefined>;
  readonly landmarkCount: number;
  readonly seed: number;
}

/** Makes a pass's cascade; or nothing, if no negative or no positive reaches the pass. */
export type PassTrainer = (plan: PassPlan, context: PassContext) => Promise<Cascade | undefined>;

/** A round tunes on the examples of this many rounds, as hard negatives are scarce. */
const REMEMBERED_ROUNDS = 3;

/** Rounds weights to 8 significant bits, which halves their size in a file. */
function shorten<Sum extends Readout>(sum: Sum): Sum {
  const bits = new Uint32Array(sum.weights.slice().buffer).map((word) => (word + 0x8000) & 0xffff0000);
  return { ...sum, weights: new Float32Array(bits.buffer) };
}

/** An SVM's reduced set, then rounds of mining and joint tuning at a falling rate. */
export const trainPass: PassTrainer = async (plan, { mine, step, landmarkCount, seed }) => {
  const { recall } = plan;
  const { rounds, rate, ...tuning } = plan.tuning;
  const readoutCount = POSE_READOUTS.length + (plan.landmarks ? 2 * landmarkCount : 0);
  const start = await step(0, (task) =>
    startPass(plan, (cascade, call) => mine(cascade, -1 - call, 0.25, task), { ...task, readoutCount, seed }),
  );
  if (!start) return undefined;

  // A resumed run mines again, from the saved cascades, just what the next round remembers.
  const cascades = [start];
  const mined = new Map<number, Mined>();
  async function examplesFor(round: number, task: TaskOptions): Promise<Mined> {
    mined.delete(round - REMEMBERED_ROUNDS);
    for (let earlier = Math.max(0, round - REMEMBERED_ROUNDS + 1); earlier <= round; earlier++) {
      if (!mined.has(earlier)) mined.set(earlier, await mine(cascades[earlier], earlier, 1, task));
    }
    return joinMined([...mined.values()]);
  }

  for (let round = 0; round < rounds; round++) {
    const tuned = await step(round + 1, async (task) => {
      const examples = await examplesFor(round, task);
      const rates = [rate * (1 - round / rounds), rate * (1 - (round + 1) / rounds)] as const;
      let cascade = await tuneCascade(cascades[round], examples, {
        ...tuning,
        ...task,
        rates,
        seed: seed + round,
      });
      if (round === rounds - 1) {
        const { stages, readouts } = cascade;
        cascade = {
          ...quantiseCascade(cascade, plan.quantisation),
          stages: stages.map(shorten),
          readouts: readouts.map(shorten),
        };
      }
      return setThresholds(cascade, (mined.get(round) as Mined).positives, { recall });
    });
    cascades.push(tuned as Cascade);
  }
  return rounds > 0 ? cascades[rounds] : quantiseCascade(start);
};
