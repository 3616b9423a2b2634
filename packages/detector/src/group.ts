import type { Box } from "@svmface/image/internal";
import { iou, sharedArea } from "@svmface/image/internal";
import { boxOf, type Candidate, wrapAngle } from "./pose.js";

/**
 * Two detections with a higher `iou`, or with more of the smaller one covered, are of the same object. Above `vote`,
 * the weaker also has a say in its place and score.
 */
const SAME_OBJECT = { iou: 0.3, cover: 0.7, vote: 0.4 };
/** Candidates further apart in roll are different readings of a place, and neither stands for the other. */
const SAME_ROLL = Math.PI / 6;

interface Entry {
  readonly candidate: Candidate;
  readonly box: Box;
  readonly left: number;
  readonly right: number;
  taken: boolean;
}

/**
 * Best first, each candidate that is still free takes the free ones that `belongs` gives it. Only boxes that share a short
 * band of the image are compared, which keeps a large image from costing the square of its candidates.
 */
function cluster(
  candidates: readonly Candidate[],
  aspect: number,
  belongs: (best: Entry, other: Entry) => boolean,
) {
  const entries = candidates.map((candidate): Entry => {
    const box = boxOf(candidate, aspect);
    return { candidate, box, left: box.x, right: box.x + box.width, taken: false };
  });
  entries.sort((a, b) => b.candidate.score - a.candidate.score);
  const bandHeight = entries.reduce((sum, { box }) => sum + box.height, 0) / entries.length;
  const bands = new Map<number, Entry[]>();
  const bandWidth = 16 * bandHeight;
  const forEachBand = ({ x, y, width, height }: Box, visit: (band: Entry[]) => void) => {
    for (let row = Math.floor(y / bandHeight); row * bandHeight <= y + height; row++) {
      for (
        let column = Math.floor(Math.max(0, x) / bandWidth);
        column * bandWidth <= Math.max(0, x + width);
        column++
      ) {
        const key = row * 4096 + column;
        const band = bands.get(key) ?? [];
        if (band.length === 0) bands.set(key, band);
        visit(band);
      }
    }
  };
  for (const entry of entries) forEachBand(entry.box, (band) => band.push(entry));

  const clusters: Entry[][] = [];
  for (const best of entries) {
    if (best.taken) continue;
    best.taken = true;
    const members = [best];
    const { x, width } = best.box;
    forEachBand(best.box, (band) => {
      for (const other of band) {
        if (other.left > x + width || other.right < x || other.taken || !belongs(best, other)) continue;
        other.taken = true;
        members.push(other);
      }
    });
    clusters.push(members);
  }
  return clusters;
}

const alike = (a: Entry, b: Entry, overlap: number) =>
  iou(a.box, b.box) > overlap && Math.abs(wrapAngle(a.candidate.roll - b.candidate.roll)) < SAME_ROLL;

/** The candidates, best first, without those whose IoU with a better one is above `maxOverlap`. */
export function thin(candidates: readonly Candidate[], aspect: number, maxOverlap: number): Candidate[] {
  return cluster(candidates, aspect, (best, other) => alike(best, other, maxOverlap)).map(
    ([best]) => best.candidate,
  );
}

function sameObject({ box: a }: Entry, { box: b }: Entry): boolean {
  const smaller = Math.min(a.width * a.height, b.width * b.height);
  return iou(a, b) > SAME_OBJECT.iou || sharedArea(a, b) > SAME_OBJECT.cover * smaller;
}

/** The mean pose of the members that agree with the best, and the soft maximum of their scores. */
function blend(members: readonly Entry[], softness: number): Candidate {
  const best = members[0].candidate;
  const voters = members
    .filter((member) => alike(members[0], member, SAME_OBJECT.vote))
    .map(({ candidate }) => candidate);
  if (voters.length < 2 || softness === 0) return best;
  const weights = voters.map(({ score }) => Math.exp((score - best.score) / softness));
  const total = weights.reduce((sum, weight) => sum + weight);
  const mean = (value: (voter: Candidate) => number) =>
    voters.reduce((sum, voter, i) => sum + weights[i] * value(voter), 0) / total;
  return {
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
export function group(candidates: readonly Candidate[], aspect: number, softness = 0): Candidate[] {
  return cluster(candidates, aspect, sameObject).map((members) => blend(members, softness));
}
