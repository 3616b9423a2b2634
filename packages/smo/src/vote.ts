// From the machines' decision values to a label.
import type { SumOf } from "@svmface/kernel/internal";
import { type Layout, pairIndex } from "./machines.js";
import type { Label, SvmModel } from "./model.js";

/** The position of the highest score. A tie goes to the one that comes first in `precedence`. */
export function highest(scoreOf: (position: number) => number, precedence: readonly number[]): number {
  let best = precedence[0];
  let most = -Infinity;
  for (const position of precedence) {
    const score = scoreOf(position);
    if (score <= most) continue;
    best = position;
    most = score;
  }
  return best;
}

/**
 * Finds the class that loses the fewest of its pairs, which is the one with the most votes. A knock-out gives a
 * favourite, and any other class is given up as soon as it has lost more often. That takes a few machines for each
 * class, and not all of them.
 */
function createTournament(precedence: readonly number[]): (sumOf: SumOf) => number {
  const count = precedence.length;
  const ranks = new Int32Array(count);
  for (const [rank, position] of precedence.entries()) ranks[position] = rank;
  // Whoever wins a pair moves to the front, so that a weak class meets the strong ones first.
  const opponents = Int32Array.from(precedence);

  const beats = (sumOf: SumOf, a: number, b: number) =>
    a > b ? sumOf(pairIndex(count, b, a)) > 0 : !(sumOf(pairIndex(count, a, b)) > 0);

  /** Counts up to `enough`. The class is known to beat those from `beaten` on. */
  function countLosses(sumOf: SumOf, own: number, enough: number, beaten: number): number {
    let losses = 0;
    for (let i = 0; i < count && losses < enough; i++) {
      const other = opponents[i];
      if (other === own || other >= beaten || beats(sumOf, own, other)) continue;
      for (let j = i; j > 0; j--) opponents[j] = opponents[j - 1];
      opponents[0] = other;
      losses++;
    }
    return losses;
  }

  return (sumOf) => {
    let favourite = 0;
    for (let other = 1; other < count; other++) if (beats(sumOf, other, favourite)) favourite = other;
    let best = favourite;
    let fewest = countLosses(sumOf, favourite, count, favourite);
    for (let other = 0; other < count && fewest > 0; other++) {
      if (other === favourite) continue;
      const enough = fewest + Number(ranks[other] < ranks[best]);
      const losses = countLosses(sumOf, other, enough, count);
      if (losses === enough) continue;
      best = other;
      fewest = losses;
    }
    return best;
  };
}

/** A function from a row's decision values to its class's position, or to its one decision value if there are no classes. */
export function createVoter(
  { classCount, againstAll }: Layout,
  precedence: readonly number[],
): (sumOf: SumOf) => number {
  if (classCount === 0) return (sumOf) => sumOf(0);
  if (classCount === 2) return (sumOf) => Number(sumOf(0) > 0);
  return againstAll ? (sumOf) => highest(sumOf, precedence) : createTournament(precedence);
}

/** The labels for what a voter gave. */
export function toLabels<L extends Label>(
  { type, classes }: Pick<SvmModel<L>, "type" | "classes">,
  votes: Float64Array,
): L[] {
  if (classes.length > 0) return Array.from(votes, (position) => classes[position]);
  return Array.from(votes, (value) => (type !== "one-class" ? value : value > 0 ? 1 : -1) as L);
}
