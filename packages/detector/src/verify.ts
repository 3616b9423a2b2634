import { evaluateWindows } from "@svmface/rsv-cascade/internal";
import { cascadeOf, type Frame, renderCells, type Verdicts } from "./frame.js";
import { thin } from "./group.js";
import { type Pass, type Verifier, windowOf } from "./model.js";
import { type Candidate, type Pose, refine, viewOfWindow } from "./pose.js";

const POSES_AT_ONCE = 256;

/** Runs a pass on a window at each pose, and shows `visit` the verdicts, batch by batch. */
export function judgePoses<Where extends Pose>(
  frame: Frame,
  pass: Pass,
  poses: readonly Where[],
  visit: (verdicts: Verdicts, batch: readonly Where[]) => void,
  viewOf = (pose: Where) => viewOfWindow(windowOf(pass), pose, 0),
): void {
  const step = pass.cascade.shape.rows;
  for (let first = 0; first < poses.length; first += POSES_AT_ONCE) {
    const batch = poses.slice(first, first + POSES_AT_ONCE);
    frame.workspace.scoped(() => {
      const map = renderCells(frame, pass.features, batch.map(viewOf));
      const scores = evaluateWindows(frame.workspace, cascadeOf(frame, pass), map, step);
      visit({ ...scores, map, step, poseOf: (at) => batch[at] }, batch);
    });
  }
}

/** Shows `visit` each candidate that a pass accepts, and what the pass makes of it. */
function refineAccepted(
  frame: Frame,
  pass: Pass,
  candidates: readonly Candidate[],
  carry: number,
  visit: (candidate: Candidate, refined: Candidate) => void,
): void {
  const count = pass.cascade.readouts.length;
  judgePoses(frame, pass, candidates, ({ accepted, scores, readouts, readoutStride }, batch) => {
    accepted.forEach((at, index) => {
      const score = scores[at] + carry * batch[at].score;
      visit(batch[at], refine(batch[at], score, readouts, index * readoutStride, count));
    });
  });
}

/** The candidates that a pass accepts, refined. The share `carry` of the old score is added to the new. */
export function rescore(
  frame: Frame,
  pass: Pass,
  candidates: readonly Candidate[],
  carry: number,
): Candidate[] {
  const survivors: Candidate[] = [];
  refineAccepted(frame, pass, candidates, carry, (_, refined) => survivors.push(refined));
  return survivors;
}

/** The candidates with the landmarks and the roll that a pass gives them. Those that it rejects stay as they are. */
export function locate(frame: Frame, pass: Pass, candidates: readonly Candidate[]): Candidate[] {
  const located = new Map<Candidate, Candidate>();
  refineAccepted(frame, pass, candidates, 0, (candidate, { landmarks, roll }) =>
    located.set(candidate, { ...candidate, landmarks, roll }),
  );
  return candidates.map((candidate) => located.get(candidate) ?? candidate);
}

/** Takes candidates through verifiers, one after the other. */
export function verify(
  frame: Frame,
  verifiers: readonly Verifier[],
  candidates: Candidate[],
  aspect: number,
): Candidate[] {
  let alive = candidates;
  for (const verifier of verifiers) {
    const { maxOverlap, carry, looks = 1 } = verifier;
    for (let look = 0; look < looks; look++)
      alive = rescore(frame, verifier, thin(alive, aspect, maxOverlap), carry);
  }
  return alive;
}
