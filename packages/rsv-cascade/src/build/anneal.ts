import type { Random } from "@svmface/kernel";
import { leastBy } from "./algebra.js";

export interface Landscape<State extends { readonly energy: number }> {
  readonly start: State;
  /** A few random states near this one. */
  neighbours(state: State): readonly State[];
}

export interface Schedule {
  readonly steps: number;
  /** The first step's, in units of energy. It falls to a hundredth by the last. */
  readonly temperature: number;
}

/** Simulated annealing, which tries the best of a few neighbours at each step. Returns the best state that it visited. */
export function anneal<State extends { readonly energy: number }>(
  { start, neighbours }: Landscape<State>,
  { steps, temperature }: Schedule,
  random: Random,
): State {
  let [current, best] = [start, start];
  for (let step = 0; step < steps; step++) {
    const trial = leastBy(neighbours(current), ({ energy }) => energy);
    const allowance = -temperature * 0.01 ** (step / steps) * Math.log(random.uniform());
    if (trial.energy - current.energy <= allowance) current = trial;
    if (current.energy < best.energy) best = current;
  }
  return best;
}
