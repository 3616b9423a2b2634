// The labeller sees each candidate's box stretched to a square. It says what the box holds, and moves each of its sides.
import { layoutOf, type Size, type View } from "@svmface/image/internal";
import { cluster } from "./cluster.js";
import type { Frame, Verdicts } from "./frame.js";
import { blend, group, thin, withRunnersUp } from "./group.js";
import type { Labeller, Model, RareSize } from "./model.js";
import { bounded, type Candidate, type Point } from "./pose.js";
import { judgePoses } from "./verify.js";

/** What a labeller's first read-outs mean, in its window's widths and heights. One for each label follows. */
export const SIDE_READOUTS = ["right", "down", "log of width", "log of height"] as const;

/** A box by its centre, turned clockwise by `roll` radians. */
export interface Oblong extends Point {
  readonly width: number;
  readonly height: number;
  readonly roll: number;
}

/** Labelled boxes are upright, so a window turns only as far as the scan that found it. */
const SCAN_TURN = Math.PI / 4;
/** Boxes with a higher IoU need no look each. */
const SAME_WINDOW = 0.8;
/** A label with longer odds against it than this is ruled out. */
const LONGEST_ODDS = 200;
/** Such candidates are one object, whatever their labels. */
const SAME_OBJECT = { iou: 0.7, cover: Infinity, roll: Infinity };
/** Under a label's rare size, the odds fall as this power of the size; but only so far, as users may come from further off. */
const SMALLNESS = { power: 3, most: 2 };

/** The square view of `side` pixels in which a box is `objectSize` pixels wide and high. */
export function viewOfOblong({ x, y, width, height, roll }: Oblong, objectSize: number, side: number): View {
  const [cos, sin] = [Math.cos(roll) / objectSize, Math.sin(roll) / objectSize];
  const [a, b, c, d] = [cos * width, sin * width, -sin * height, cos * height];
  const transform = [a, b, c, d, x - ((a + c) * side) / 2, y - ((b + d) * side) / 2] as const;
  return { width: side, height: side, transform };
}

function oblongOf({ x, y, size, roll, stretch }: Candidate, aspect: number): Oblong {
  const turn = SCAN_TURN * Math.round(roll / SCAN_TURN);
  const root = Math.exp(((Math.log(aspect) + stretch) * Math.cos(2 * (roll - turn))) / 2);
  return { x, y, width: size * root, height: size / root, roll: turn };
}

/** The candidate with the box that the first read-outs give. */
function fitSides(candidate: Candidate, aspect: number, readouts: Float32Array): Candidate {
  const { x, y, width, height, roll } = oblongOf(candidate, aspect);
  const [right, down] = [width * bounded(readouts[0]), height * bounded(readouts[1])];
  const [across, high] = [width * Math.exp(bounded(readouts[2])), height * Math.exp(bounded(readouts[3]))];
  return {
    ...candidate,
    x: x + Math.cos(roll) * right - Math.sin(roll) * down,
    y: y + Math.sin(roll) * right + Math.cos(roll) * down,
    size: Math.sqrt(across * high),
    stretch: Math.log(across / high) / Math.cos(2 * (candidate.roll - roll)) - Math.log(aspect),
  };
}

/** A candidate as the labeller has seen it. `carried` is its finder's share of the score. */
type Seen = Candidate & { readonly carried: number; readonly labelScores?: Float32Array };

/** The candidates that the labeller accepts, each with a better box. A score is the mean of this look's and the `earlier` ones'. */
function look(
  frame: Frame,
  labeller: Labeller,
  candidates: readonly Seen[],
  aspect: number,
  earlier: number,
): Seen[] {
  const { labels, objectSize, features } = labeller;
  const viewOf = (each: Seen) => viewOfOblong(oblongOf(each, aspect), objectSize, layoutOf(features).cell);
  const seen: Seen[] = [];
  function visit({ accepted, scores, readouts, readoutStride }: Verdicts, batch: readonly Seen[]) {
    accepted.forEach((at, index) => {
      const own = readouts.subarray(index * readoutStride);
      const { carried } = batch[at];
      const labelScores = own.slice(SIDE_READOUTS.length, SIDE_READOUTS.length + labels.length);
      const score = (scores[at] + carried + earlier * batch[at].score) / (earlier + 1);
      seen.push({ ...fitSides(batch[at], aspect, own), carried, labelScores, score });
    });
  }
  judgePoses(frame, labeller, candidates, visit, viewOf);
  return seen;
}

/** An object under each label that its candidates do not rule out. A score is then the log-odds of an object with that label. */
function elect(voters: readonly Seen[], labels: readonly string[], softness: number): Candidate[] {
  const object = blend(voters, softness);
  const means = labels.map(
    (_, i) => voters.reduce((sum, { labelScores }) => sum + (labelScores?.[i] ?? 0), 0) / voters.length,
  );
  return labels.flatMap((label, own) => {
    const against = means.reduce((sum, mean, i) => (i === own ? sum : sum + Math.exp(mean - means[own])), 0);
    const score = against === 0 ? object.score : -Math.log(against + (1 + against) * Math.exp(-object.score));
    return against < LONGEST_ODDS || means[own] === Math.max(...means) ? [{ ...object, score, label }] : [];
  });
}

/** The object with a lower score if it is unusually small. Small windows are many, so most mistakes are small. */
function doubtIfSmall(object: Candidate, { pixels, share }: RareSize, photo: Size): Candidate {
  const times = Math.min(pixels, share * Math.sqrt(photo.width * photo.height)) / object.size;
  const loss = SMALLNESS.power * Math.log(Math.min(SMALLNESS.most, Math.max(1, times)));
  return { ...object, score: object.score - loss };
}

/** The objects that the labeller accepts, with their labels. */
export function labelCandidates(
  frame: Frame,
  labeller: Labeller,
  candidates: Candidate[],
  { aspect, softness = 0, maxOverlap }: Pick<Model, "aspect" | "softness" | "maxOverlap">,
): Candidate[] {
  const { labels, carry, looks, rareSizes } = labeller;
  let alive: Seen[] = thin(candidates, aspect, labeller.maxOverlap).map((each) => ({
    ...each,
    carried: carry * each.score,
  }));
  for (let done = 0; done < looks; done++)
    alive = look(frame, labeller, done > 0 ? thin(alive, aspect, SAME_WINDOW) : alive, aspect, done);
  const objects = cluster(alive, aspect, SAME_OBJECT).flatMap((voters) => elect(voters, labels, softness));
  return labels.flatMap((name, i) => {
    const own = objects
      .filter(({ label }) => label === name)
      .map((each) => (rareSizes ? doubtIfSmall(each, rareSizes[i], frame) : each));
    return withRunnersUp(group(own, aspect, softness, maxOverlap), own, aspect);
  });
}
