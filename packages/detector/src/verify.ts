import { evaluateWindows } from "@svmface/rsv-cascade/simd";
import { cascadeOf, type Frame, renderCells } from "./frame.js";
import { thin } from "./group.js";
import { type Pass, type Verifier, windowOf } from "./model.js";
import { type Candidate, refine, viewOfWindow } from "./pose.js";

const CANDIDATES_AT_ONCE = 256;

/** Runs a pass on each candidate where it stands, and returns those that it accepts, refined. */
export function rescore(
  frame: Frame,
  pass: Pass,
  candidates: readonly Candidate[],
  carry: number,
): Candidate[] {
  const window = windowOf(pass);
  const survivors: Candidate[] = [];
  for (let first = 0; first < candidates.length; first += CANDIDATES_AT_ONCE) {
    const batch = candidates.slice(first, first + CANDIDATES_AT_ONCE);
    frame.workspace.scoped(() => {
      const map = renderCells(
        frame,
        pass.features,
        batch.map((pose) => viewOfWindow(window, pose, 0)),
      );
      const { accepted, scores, readoutsOf } = evaluateWindows(
        frame.workspace,
        cascadeOf(frame, pass),
        map,
        1,
        window.shape.rows,
      );
      accepted.forEach((at, index) => {
        survivors.push(refine(batch[at], scores[at] + carry * batch[at].score, readoutsOf(index)));
      });
    });
  }
  return survivors;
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
