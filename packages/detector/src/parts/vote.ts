// The thesis's majority vote (§7.3.6), with the check of geometry that §7.3.8 asks for: each hit says where the whole
// object is, and hits vote together only if they say the same.
import { type Candidate, type Pose, wrapAngle } from "../pose.js";
import type { Hit } from "./hits.js";
import type { Voting } from "./model.js";

/** An object, and the hit of each part that voted for it. Its score is the sum of theirs. */
export interface Election extends Candidate {
  readonly voters: readonly Hit[];
}

/** Hits that were found at rolls further apart are different readings of a place. */
const SAME_ROLL = Math.PI / 4;

function meanOf(voters: readonly Hit[]): Election {
  const score = voters.reduce((sum, voter) => sum + voter.score, 0);
  const mean = (value: (voter: Hit) => number) =>
    voters.reduce((sum, voter) => sum + (1 + voter.score) * value(voter), 0) / (voters.length + score);
  return {
    x: mean(({ x }) => x),
    y: mean(({ y }) => y),
    size: mean(({ size }) => size),
    roll: voters[0].roll + mean(({ roll }) => wrapAngle(roll - voters[0].roll)),
    stretch: mean(({ stretch }) => stretch),
    score,
    landmarks: [],
    voters,
  };
}

/** The objects that enough parts agree on, best first. A hit votes once, and several objects may overlap. */
export function vote(hits: readonly Hit[], { minVotes, maxShift, maxRatio }: Voting): Election[] {
  const byRow = hits.toSorted((a, b) => a.y - b.y);
  const spent = new Set<Hit>();

  function firstBelow(y: number): number {
    let [low, high] = [0, byRow.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (byRow[middle].y < y) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  function agreeing({ x, y, size, roll }: Pose): Hit[] {
    const reach = maxShift * size;
    const found: Hit[] = [];
    for (let at = firstBelow(y - reach); at < byRow.length && byRow[at].y <= y + reach; at++) {
      const hit = byRow[at];
      if ((hit.x - x) ** 2 + (hit.y - y) ** 2 > reach ** 2) continue;
      if (hit.size > size * maxRatio || size > hit.size * maxRatio) continue;
      if (Math.abs(wrapAngle(hit.roll - roll)) < SAME_ROLL && !spent.has(hit)) found.push(hit);
    }
    return found;
  }

  function bestOfEachPart(some: readonly Hit[]): Hit[] {
    const best: Hit[] = [];
    for (const hit of some) if (!(best[hit.part]?.score >= hit.score)) best[hit.part] = hit;
    return best.filter(Boolean);
  }

  const elections: Election[] = [];
  for (const seed of hits.toSorted((a, b) => b.score - a.score)) {
    if (spent.has(seed)) continue;
    // The seed may be at the edge of its crowd, so the vote is held around the mean of those near it.
    const near = bestOfEachPart(agreeing(seed));
    if (near.length < minVotes / 2) continue;
    const crowd = agreeing(meanOf(near));
    const voters = bestOfEachPart(crowd);
    if (voters.length < minVotes) continue;
    elections.push(meanOf(voters));
    for (const hit of crowd) spent.add(hit);
  }
  return elections.sort((a, b) => b.score - a.score);
}
