import { CELL_SLACK } from "@svmface/image/internal";
import { evaluateWindows } from "@svmface/rsv-cascade/internal";
import { cascadeOf, type Frame, type Verdicts } from "../frame.js";
import type { Pass } from "../model.js";
import { type Candidate, type Pose, refine } from "../pose.js";
import { type ScannedBand, type Search, scanWindows } from "../scan.js";

/** A window that one part's cascade accepted. As a candidate, it is the whole object that the part points to. */
export interface Hit extends Candidate {
  /** The number of the part's pass. */
  readonly part: number;
  readonly window: Pose;
}

/** This many windows stay in the cache while every part reads them. */
const WINDOWS_AT_ONCE = 256;

/** Runs further passes on the windows that a scan accepted. They read the scan's own cells, so nothing is resampled. */
export function judgeAccepted(
  frame: Frame,
  band: ScannedBand,
  passes: readonly Pass[],
  visit: (verdicts: Verdicts, pass: number) => void,
): void {
  const { workspace } = frame;
  const { columns, rows, channels } = band.search.scan.cascade.shape;
  const run = columns * channels * 2;
  const pitch = band.map.columns * channels * 2;
  const accepted = band.accepted.slice();
  for (let first = 0; first < accepted.length; first += WINDOWS_AT_ONCE) {
    const windows = accepted.subarray(first, first + WINDOWS_AT_ONCE);
    workspace.scoped(() => {
      const address = workspace.allocate(windows.length * rows * run + CELL_SLACK);
      const memory = workspace.view(Uint8Array, 0, workspace.size);
      let target = address;
      for (const window of windows) {
        const corner = Math.floor(window / band.across) * pitch + (window % band.across) * channels * 2;
        let source = band.map.address + corner * band.step;
        for (let row = 0; row < rows; row++, source += pitch, target += run)
          memory.copyWithin(target, source, source + run);
      }
      const map = { address, columns, rows: windows.length * rows };
      const poseOf = (at: number) => band.poseOf(windows[at]);
      passes.forEach((pass, index) => {
        workspace.scoped(() => {
          const scores = evaluateWindows(workspace, cascadeOf(frame, pass), map, rows);
          visit({ ...scores, map, step: rows, poseOf }, index);
        });
      });
    });
  }
}

/** Every hit on every part. A hit's score is its lead over its cascade's last threshold. */
export function findHits(frame: Frame, search: Search, passes: readonly Pass[], roll: number): Hit[] {
  const hits: Hit[] = [];
  function collect({ accepted, scores, readouts, readoutStride, poseOf }: Verdicts, part: number) {
    const { stages, readouts: outputs } = passes[part].cascade;
    const { threshold } = stages[stages.length - 1];
    for (let index = 0; index < accepted.length; index++) {
      const window = poseOf(accepted[index]);
      const lead = scores[accepted[index]] - threshold;
      hits.push(
        Object.assign(refine(window, lead, readouts, index * readoutStride, outputs.length), {
          part,
          window,
        }),
      );
    }
  }
  scanWindows(frame, [search], roll, (band) => judgeAccepted(frame, band, passes, collect));
  return hits;
}
