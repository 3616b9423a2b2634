import { POSE_READOUTS } from "@svmface/detector/engine";
import type { TaskOptions } from "@svmface/kernel";
import { type Cascade, quantiseCascade } from "@svmface/rsv-cascade";
import { setThresholds, tuneCascade } from "@svmface/rsv-cascade/build";
import { joinMined, type Mined } from "./mining/mine.js";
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
    const examples = joinMined([...mined.values()]);
    // A read-out with no targets stays at zero.
    for (
      let at = POSE_READOUTS.indexOf("roll");
      !plan.roll && at < examples.targets.data.length;
      at += readoutCount
    )
      examples.targets.data[at] = Number.NaN;
    return examples;
  }

  for (let round = 0; round < rounds; round++) {
    const tuned = await step(round + 1, async (task) => {
      const examples = await examplesFor(round, task);
      const rates = [rate * (1 - round / rounds), rate * (1 - (round + 1) / rounds)] as const;
      const cascade = await tuneCascade(cascades[round], examples, {
        ...tuning,
        ...task,
        rates,
        rounding: round === rounds - 1 ? plan.rounding : undefined,
        seed: seed + round,
      });
      return setThresholds(cascade, (mined.get(round) as Mined).positives, { recall });
    });
    cascades.push(tuned as Cascade);
  }
  return rounds > 0 ? cascades[rounds] : quantiseCascade(start);
};
