import { checkOptions, demand } from "@svmface/checks";
import type { Executor, Expansion, Kernel, Solver, TaskOptions } from "@svmface/kernel";
import { type Example, hasBothClasses, toBatch } from "./examples.js";

export interface TrainingOptions<K extends Kernel> extends TaskOptions {
  /** Trains on one subset. */
  readonly solver: Solver<K>;
  /** Decides the shuffling and the random subsets. Default: 0. */
  readonly seed?: number;
}

/** @throws Error if there is no solver, or an option that is neither common to all schemes nor among `own`. */
export function checkTrainingOptions<K extends Kernel, Options extends TrainingOptions<K>>(
  options: Options,
  own: readonly (keyof Options & string)[],
): void {
  checkOptions(options, ["solver", ...own, "seed", "onProgress", "signal"]);
  demand(
    typeof options.solver === "function",
    "solver",
    options.solver,
    "a function, such as createSolver's",
  );
}

/** A classifier, and how its training went. */
export interface Training<K extends Kernel, Stop extends string> extends Expansion<K> {
  /** Why the training ended. */
  readonly stop: Stop;
  /** The number of calls to the solver. */
  readonly rounds: number;
}

export interface Fit<K extends Kernel> {
  readonly expansion: Expansion<K>;
  /** The support vectors, with their weights. */
  readonly support: Example[];
}

/** Calls the solver, starting it from the examples' weights. Its progress is reported as `step` and `fraction`. */
export async function fit<K extends Kernel>(
  examples: readonly Example[],
  { solver, signal, onProgress }: TrainingOptions<K>,
  step: string,
  fraction: number,
  executor?: Executor,
): Promise<Fit<K>> {
  if (!hasBothClasses(examples)) throw new RangeError("Training needs examples of both classes, +1 and −1.");
  const { kernel, vectors, weights, bias, scaler, support } = await solver(toBatch(examples), {
    signal,
    executor,
    onProgress: () => onProgress?.({ step, fraction }),
    warmStart: Float64Array.from(examples, ({ weight }) => weight),
  });
  return {
    expansion: { kernel, vectors, weights, bias, ...(scaler && { scaler }) },
    support: Array.from(support, (row, i) => ({ ...examples[row], weight: weights[i] })),
  };
}
