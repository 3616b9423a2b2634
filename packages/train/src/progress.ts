import type { Progress } from "@svmface/kernel";
import type { PassPlan, Plan } from "./plan.js";

export interface TrainingProgress extends Progress {
  /** The share of the whole training that is done. */
  readonly fraction: number;
  /** An estimate, once there is enough to base one on. */
  readonly secondsLeft?: number;
}

/** Rough seconds for one round of a pass. Only their ratios matter. */
function roundCost({ mining }: Plan, { regions, stages, shape, tuning }: PassPlan): number {
  const values = regions.reduce((sum, { columns, rows }) => sum + columns * rows * shape.channels, 0);
  return (
    mining.patches * 1.5e-4 +
    mining.photos * 4e-3 +
    tuning.steps * (3e-4 + 3e-8 * values * Math.max(...stages))
  );
}

/** Turns the progress of each step into that of the whole training. */
export function createProgress(plan: Plan, onProgress?: (progress: TrainingProgress) => void) {
  const costs = [plan.scan, ...plan.verifiers].map((pass) => roundCost(plan, pass));
  const total = [plan.scan, ...plan.verifiers].reduce(
    (sum, { tuning }, i) => sum + costs[i] * (tuning.rounds + 1),
    0,
  );
  const started = performance.now();
  let [done, restored, reported] = [0, 0, 0];
  return {
    /** Reports on the current step, which belongs to pass number `pass`. */
    report(pass: number, name: string, { step, fraction }: Progress) {
      // A step mines first, and each half reports its own fraction.
      const within = step === "Mining" ? fraction / 2 : (1 + fraction) / 2;
      reported = Math.max(reported, done + costs[pass] * within);
      const seconds = (performance.now() - started) / 1000;
      const secondsLeft =
        seconds > 1 && reported > restored
          ? (seconds * (total - reported)) / (reported - restored)
          : undefined;
      onProgress?.({ step: `${name}: ${step.toLowerCase()}`, fraction: reported / total, secondsLeft });
    },
    finishStep(pass: number, fromCheckpoint: boolean) {
      done += costs[pass];
      if (fromCheckpoint) restored += costs[pass];
    },
  };
}

/** The options for the part of a task that lies between two fractions of it. The part's steps get its `name`, if it has one. */
export function partOf<Options extends { readonly onProgress?: (progress: TrainingProgress) => void }>(
  options: Options,
  from: number,
  to: number,
  name?: string,
): Options {
  const started = performance.now();
  let furthest = 0;
  function onProgress({ step, fraction, secondsLeft }: TrainingProgress) {
    furthest = Math.max(furthest, fraction);
    const done = from + (to - from) * furthest;
    const seconds = (performance.now() - started) / 1000;
    const partSeconds = secondsLeft === undefined ? seconds / furthest : secondsLeft / (1 - furthest);
    const left = (partSeconds * (1 - done)) / (to - from);
    options.onProgress?.({
      step: name ? `${name}: ${step[0].toLowerCase()}${step.slice(1)}` : step,
      fraction: done,
      secondsLeft: seconds > 1 && Number.isFinite(left) ? left : undefined,
    });
  }
  return { ...options, onProgress };
}

/** Does the same work for each item in turn, each with an equal part of the task's progress. */
export async function inTurn<Item, Result, Options extends Parameters<typeof partOf>[0]>(
  items: readonly Item[],
  options: Options,
  noun: string,
  work: (item: Item, part: Options, index: number) => Promise<Result>,
): Promise<Result[]> {
  const results: Result[] = [];
  const count = items.length;
  for (const [i, item] of items.entries()) {
    const name = count > 1 ? `${noun} ${i + 1} of ${count}` : undefined;
    results.push(await work(item, partOf(options, i / count, (i + 1) / count, name), i));
  }
  return results;
}
