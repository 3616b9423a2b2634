import { iou } from "@svmface/image/internal";
import { cluster } from "./cluster.js";
import { boxOf, type Candidate, wrapAngle } from "./pose.js";

/** The default of `Model.maxOverlap`. */
const MAX_OVERLAP = 0.3;
/**
 * Two candidates are also of one object if more of the smaller is covered than the IoU that they may have, plus `cover`. Above
 * that IoU plus `vote`, the weaker has a say in the object's place and score.
 */
const MARGINS = { cover: 0.4, vote: 0.1 };
/** A candidate that lost to a better one stays, with this much less of a score, if their IoU is at most this. */
const RUNNER_UP = { loss: 8, maxOverlap: 0.65 };
/** Candidates further apart in roll are different readings of a place, and neither stands for the other. */
const SAME_ROLL = Math.PI / 6;

/** The candidates, best first, without those whose IoU with a better one is above `maxOverlap`. */
export function thin<Kind extends Candidate>(
  candidates: readonly Kind[],
  aspect: number,
  maxOverlap: number,
): Kind[] {
  return cluster(candidates, aspect, { iou: maxOverlap, cover: Infinity, roll: SAME_ROLL }).map(
    (members) => members[0],
  );
}

/** The mean pose of some candidates, of which the first is the best, and the soft maximum of their scores. */
export function blend(voters: readonly Candidate[], softness: number): Candidate {
  const [best] = voters;
  if (voters.length < 2 || softness === 0) return best;
  const weights = voters.map(({ score }) => Math.exp((score - best.score) / softness));
  const total = weights.reduce((sum, weight) => sum + weight);
  const mean = (value: (voter: Candidate) => number) =>
    voters.reduce((sum, voter, i) => sum + weights[i] * value(voter), 0) / total;
  return {
    ...best,
    x: mean(({ x }) => x),
    y: mean(({ y }) => y),
    size: mean(({ size }) => size),
    roll: best.roll + mean(({ roll }) => wrapAngle(roll - best.roll)),
    stretch: mean(({ stretch }) => stretch),
    score: best.score + softness * Math.log(total),
    landmarks: best.landmarks.map((_, i) => ({
      x: mean(({ landmarks }) => landmarks[i].x),
      y: mean(({ landmarks }) => landmarks[i].y),
    })),
  };
}

/** One candidate for each object, best first. */
export function group(
  candidates: readonly Candidate[],
  aspect: number,
  softness = 0,
  maxOverlap = MAX_OVERLAP,
): Candidate[] {
  const nearness = { iou: maxOverlap, cover: maxOverlap + MARGINS.cover, roll: Infinity };
  return cluster(candidates, aspect, nearness).map(([best, ...others]) => {
    const box = boxOf(best, aspect);
    const agrees = (other: Candidate) =>
      iou(box, boxOf(other, aspect)) > maxOverlap + MARGINS.vote &&
      Math.abs(wrapAngle(best.roll - other.roll)) < SAME_ROLL;
    return blend([best, ...others.filter(agrees)], softness);
  });
}

/** The `winners` of some candidates, and with far lower scores those others that may be objects half behind them. */
export function withRunnersUp(
  winners: readonly Candidate[],
  candidates: readonly Candidate[],
  aspect: number,
): Candidate[] {
  const demoted = candidates.map((each) => ({ ...each, score: each.score - RUNNER_UP.loss }));
  return thin([...winners, ...demoted], aspect, RUNNER_UP.maxOverlap);
}
