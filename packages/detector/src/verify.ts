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
): void {
  const window = windowOf(pass);
  const step = window.shape.rows;
  for (let first = 0; first < poses.length; first += POSES_AT_ONCE) {
    const batch = poses.slice(first, first + POSES_AT_ONCE);
    frame.workspace.scoped(() => {
      const map = renderCells(
        frame,
        pass.features,
        batch.map((pose) => viewOfWindow(window, pose, 0)),
      );
      const scores = evaluateWindows(frame.workspace, cascadeOf(frame, pass), map, step);
      visit({ ...scores, map, step, poseOf: (at) => batch[at] }, batch);
    });
  }
}

/** The candidates that a pass accepts, refined. The share `carry` of the old score is added to the new. */
export function rescore(
  frame: Frame,
  pass: Pass,
  candidates: readonly Candidate[],
  carry: number,
): Candidate[] {
  const survivors: Candidate[] = [];
  judgePoses(frame, pass, candidates, ({ accepted, scores, readouts, readoutStride }, batch) => {
    accepted.forEach((at, index) => {
      survivors.push(
        refine(
          batch[at],
          scores[at] + carry * batch[at].score,
          readouts,
          index * readoutStride,
          pass.cascade.readouts.length,
        ),
      );
    });
  });
  return survivors;
}

/** The candidates with the landmarks and the roll that a pass gives them. Those that it rejects stay as they are. */
export function locate(frame: Frame, pass: Pass, candidates: readonly Candidate[]): Candidate[] {
  return candidates.map((candidate) => {
    const [{ landmarks, roll } = candidate] = rescore(frame, pass, [candidate], 0);
    return { ...candidate, landmarks, roll };
  });
}

/** Takes candidates through verifiers, one after the other. */
export function verify(
  frame: Frame,
  verifiers: readonly Verifier[],
  candidates: Candidate[],
  aspect: number,
): Candidate[] {
  return verifiers.reduce(
    (alive, verifier) => rescore(frame, verifier, thin(alive, aspect, verifier.maxOverlap), verifier.carry),
    candidates,
  );
}
